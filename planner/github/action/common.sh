# shellcheck shell=bash
# Shared by the action's scripts. Inputs reach them as CIPLAN_* variables, never as script text.

# shellcheck source=system.sh
. "$(dirname "$0")/system.sh"

# Prints text so that the runner finds no workflow command in it.
as_text() {
  printf '%s' "$1" | LC_ALL=C tr '[:cntrl:]' ' ' | LC_ALL=C sed -e 's/%/%25/g' -e 's/##\[/\\x23#[/g'
}

annotate() { printf '::%s title=ciplan::%s\n' "$1" "$(as_text "$2")" >&2; }

fail() {
  annotate error "$1"
  exit 2
}

output() { printf '%s=%s\n' "$1" "$2" >>"$GITHUB_OUTPUT"; }

# is_on INPUT VALUE. A misspelt value is an error, never a silent "no".
is_on() {
  case $2 in
    true) return 0 ;;
    false | "") return 1 ;;
    *) fail "the input '$1' must be true or false, not '$2'" ;;
  esac
}

# git_in CHECKOUT ARGUMENT... In a container, the checkout belongs to another user.
git_in() { git -c safe.directory="$(native_path "$(realpath -- "$1")")" -C "$@"; }

arguments=()

# add_each OPTION TEXT gives the option once for each line that is not blank. On Windows, lines may end in CRLF.
add_each() {
  local line
  while read -r line; do
    if [ -n "$line" ]; then arguments+=("$1=$line"); fi
  done <<<"${2//$'\r'/}"
}
