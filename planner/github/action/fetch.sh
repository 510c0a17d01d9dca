# shellcheck shell=bash
# Fetches what `ciplan plan --lacking` asks for, from origin, into the clone at $CIPLAN_REPO.

deepen_by=32
git_options=(-c http.lowSpeedLimit=1 -c http.lowSpeedTime=120 -c maintenance.auto=false -c gc.auto=0)

# Git reads the token from its environment, through a helper that answers only for this GitHub server. The empty
# values set aside the checkout's own header, and other helpers, which might store the token.
if [ -n "${CIPLAN_TOKEN:-}" ]; then
  # shellcheck disable=SC2016 # Expanded here, the token would be on a command line.
  git_options+=(-c "http.$GITHUB_SERVER_URL/.extraheader=" -c "credential.$GITHUB_SERVER_URL.helper="
    -c "credential.$GITHUB_SERVER_URL.helper="'!printf "username=x-access-token\npassword=%s\n" "$CIPLAN_TOKEN" #')
fi

# Never asks for a password, and gives up on a stalled connection.
quiet_git() {
  GIT_TERMINAL_PROMPT=0 GIT_ASKPASS='' SSH_ASKPASS_REQUIRE=never GCM_INTERACTIVE=never \
    git_in "$CIPLAN_REPO" "${git_options[@]}" "$@"
}

fetch() { quiet_git fetch --quiet --no-tags --no-recurse-submodules "$@"; }

# One commit, without its history. A depth would make a complete clone shallow.
fetch_tip() {
  if [ "$(quiet_git rev-parse --is-shallow-repository)" = true ]; then
    fetch --depth=1 origin "$1"
  else
    fetch origin "$1"
  fi
}

deepen() {
  if [ "$deepen_by" -gt 8192 ]; then
    fetch --unshallow origin "$@"
  else
    fetch --deepen="$deepen_by" origin "$@"
  fi
}

# Trees and blobs of a partial clone, in one request, as git itself asks for them.
fetch_objects() {
  printf '%s\n' "$@" | quiet_git -c fetch.negotiationAlgorithm=noop fetch --quiet --no-tags --no-recurse-submodules \
    --no-write-fetch-head --filter=blob:none --stdin origin
}

# look_up NUMBER FILE. A failure leaves the file empty, and the plan then runs everything.
look_up() {
  local said
  said=$(ask_api "pulls/$1" "$2") || annotate warning "pull request $1 could not be looked up: $said" 2>&4
}

# fetch_lacking LIST TAGS-FILE PULL-REQUEST-FILE. Stops at the first failure.
fetch_lacking() {
  local kind first second objects=()
  while read -r -u 3 kind first second; do
    case $kind in
      commit) fetch_tip "$first" || return ;;
      branch)
        git check-ref-format "refs/heads/$first" || return
        fetch_tip "+refs/heads/$first:refs/remotes/origin/$first" || return
        ;;
      history)
        deepen "$first" "$second" || return
        deepen_by=$((deepen_by * 4))
        ;;
      object) objects+=("$first") ;;
      # Only the names and ids matter, so no tagged commit is fetched.
      tags) quiet_git ls-remote --tags origin >"$2.part" && mv "$2.part" "$2" || return ;;
      pull-request) look_up "$first" "$3" ;;
      *) return 1 ;;
    esac
  done 3<"$1"
  if [ ${#objects[@]} -gt 0 ]; then fetch_objects "${objects[@]}"; fi
}
