# shellcheck shell=bash
# Takes the binary from a release in the action's own repository, $CIPLAN_ACTION_REPOSITORY.

released_binary=bin/ciplan
if is_windows; then released_binary=bin/ciplan.exe; fi

# Sends no credentials.
download() {
  curl --fail --silent --show-error --location --proto-redir =https --retry 2 --connect-timeout 15 --max-time 120 "$@"
}

no_release() {
  [ "$RUNNER_OS" = Linux ] || fail "there is no released ciplan to use: $1; the action builds it only on Debian and \
Ubuntu, so use the action at a release's tag, or install ciplan and set the input 'ciplan'"
  annotate notice "ciplan is built from the action's source, or that build is taken from the cache: $1"
}

# download_release VERSION SOURCE-DIGEST DIRECTORY leaves DIRECTORY/$released_binary, or says why not and fails.
# A version number is not enough: every commit up to the next release has the same one.
download_release() {
  local url=$GITHUB_SERVER_URL/$CIPLAN_ACTION_REPOSITORY/releases/download/v$1 archive name reply target
  if ! target=$(release_target); then
    no_release "releases have no binary for $RUNNER_OS on $RUNNER_ARCH"
    return 1
  fi
  name=ciplan-$1-$target
  archive=$3/$name.tar.gz
  mkdir -p "$3"
  if [ -z "$CIPLAN_ACTION_REPOSITORY" ]; then
    no_release "a local action has no releases"
  elif ! reply=$(download "$url/source-digest.txt" 2>&1); then
    no_release "the release v$1 of $CIPLAN_ACTION_REPOSITORY cannot be read ($reply)"
  elif [ "${reply##*$'\n'}" != "$2" ]; then # A retry leaves its complaint on a line before.
    no_release "this source differs from that of the release v$1"
  elif ! reply=$(download -o "$archive" "$url/$name.tar.gz" 2>&1 &&
    download -o "$archive.sha256" "$url/$name.tar.gz.sha256" 2>&1); then
    no_release "$name.tar.gz cannot be had from the release v$1 ($reply)"
  else
    [ "$(sha256 <"$archive")" = "$(cut -c 1-64 "$archive.sha256")" ] ||
      fail "$url/$name.tar.gz does not match its SHA-256 sum; re-run the job, or set the input 'ciplan'"
    # GNU tar would take a drive letter for the name of a host.
    (cd "$3" && tar -xzf "$name.tar.gz" --strip-components 1 "$name/$released_binary") ||
      fail "$url/$name.tar.gz cannot be unpacked; re-run the job, or set the input 'ciplan'"
    return 0
  fi
  return 1
}
