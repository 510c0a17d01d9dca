# shellcheck shell=bash
# What differs between runners. The scripts also run in Git Bash on Windows, and on macOS with BSD's tools and bash 3.2,
# where `set -u` makes an empty array an error.

if command -v sha256sum >/dev/null; then sha256_command=(sha256sum); else sha256_command=(shasum -a 256); fi

# The sum of the standard input.
sha256() { "${sha256_command[@]}" | cut -c 1-64; }

# Prints the name that releases have for this runner's system, or fails if they have none.
release_target() {
  case $RUNNER_OS-$RUNNER_ARCH in
    Linux-X64) echo linux-x86_64 ;;
    Linux-ARM64) echo linux-aarch64 ;;
    Windows-X64) echo windows-x86_64 ;;
    macOS-ARM64) echo macos-aarch64 ;;
    *) return 1 ;;
  esac
}

is_windows() { [ "${RUNNER_OS:-}" = Windows ]; }

# Prints an absolute path that both bash and other programs understand: on Windows D:/a/b, not /d/a/b or D:\a\b.
native_path() {
  if is_windows; then
    cygpath --mixed --absolute -- "$1"
  elif [[ $1 == /* ]]; then
    printf '%s\n' "$1"
  else
    printf '%s\n' "$PWD/${1#./}"
  fi
}

# Git Bash rewrites each argument that looks like a POSIX path, such as --set=prefix=/usr, for a Windows program.
keep_arguments_literal() { export MSYS2_ARG_CONV_EXCL='*'; }
