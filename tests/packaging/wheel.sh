# shellcheck shell=bash
# This system's wheel, under pip and uvx.
# shellcheck disable=SC2154

quietly venv/bin/pip install --find-links "$dist" "ciplan==$version"
check_binary "the wheel" venv/bin/ciplan
quietly venv/bin/pip uninstall --yes ciplan
expect "pip removes the binary" "exit 1." "$(outcome test -e venv/bin/ciplan)"

check_plan "the wheel under uvx" uvx --quiet --no-index --from "$wheel" ciplan
