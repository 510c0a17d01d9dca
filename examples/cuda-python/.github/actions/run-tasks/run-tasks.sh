#!/usr/bin/env bash
# Fills wheels/ with the wheels that this run does not build, then runs $TASKS. New wheels also go to built/.
set -euo pipefail

# core:build@cu12 and core:test@cu12 both have the wheel core@cu12.whl. Compiled tests travel as core-tests@cu12.whl.
wheel_of() { sed -E 's/:compile-tests/-tests/; s/:[^@]*//; s/$/.whl/' <<<"$1"; }

mkdir -p wheels built
while read -r task source; do
  # A line that this job does not work on may have no wheels for this platform. `docs` and `nightly` take all.
  if [[ $task == *@* && $TASKS == *:* && "$TASKS " != *"@${task#*@} "* ]]; then continue; fi
  wheel=$(wheel_of "$task")
  if [ "$source" = published ]; then
    echo "the package index" >"wheels/$wheel" # Here: pip download.
  else
    # An earlier run's artifact may also hold wheels that are out of date, so only this one is taken.
    name=$ARTIFACT
    if [ "$task" = pathfinder:build ]; then name=wheels-pure; fi
    [ -d "earlier/$source/$name" ] || gh run download "$source" --name "$name" --dir "earlier/$source/$name"
    cp "earlier/$source/$name/$wheel" wheels/
  fi
  echo "took $wheel from $(<"wheels/$wheel")"
done < <(jq -r 'to_entries[] | "\(.key) \(.value)"' <<<"$SOURCES" | tr -d '\r')

for task in $TASKS; do
  wheel=$(wheel_of "$task")
  case $task in
    # Here: pip wheel, or the tests' build script.
    *:build* | *:compile-tests*) echo "run $GITHUB_RUN_ID" | tee "built/$wheel" >"wheels/$wheel" ;;
    # Here: install the wheels, and use them.
    *:test* | *:abi-check*) test -s "wheels/$wheel" ;;
    docs | nightly) test -s wheels/core@cu13.whl ;;
  esac
  echo "ran $task"
done
