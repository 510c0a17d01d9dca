#!/usr/bin/env bash
# Fills wheels/ with the wheels that this run does not build, then runs $TASKS. New wheels also go to built/.
set -euo pipefail

# core:build@cu12 and core:test@cu12 both have the wheel core@cu12.whl.
wheel_of() { sed -E 's/:[^@]*//; s/$/.whl/' <<<"$1"; }

mkdir -p wheels built
while read -r task source; do
  # A line that this job does not work on may have no wheels for this platform.
  if [[ $task == *@* && "$TASKS " != *"@${task#*@} "* ]]; then continue; fi
  wheel=$(wheel_of "$task")
  if [ "$source" = published ]; then
    echo "the package index" >"wheels/$wheel" # Here: pip download.
  else
    # An earlier run's artifact may also hold wheels that are out of date, so only this one is taken.
    [ -d "earlier/$source" ] || gh run download "$source" --name "$ARTIFACT" --dir "earlier/$source"
    cp "earlier/$source/$wheel" wheels/
  fi
  echo "took $wheel from $(<"wheels/$wheel")"
done < <(jq -r 'to_entries[] | "\(.key) \(.value)"' <<<"$SOURCES" | tr -d '\r')

for task in $TASKS; do
  wheel=$(wheel_of "$task")
  case $task in
    *:build*) echo "run $GITHUB_RUN_ID" | tee "built/$wheel" >"wheels/$wheel" ;; # Here: pip wheel.
    *:test* | *:abi-check*) test -s "wheels/$wheel" ;;                           # Here: install it, and test it.
  esac
  echo "ran $task"
done
