# shellcheck shell=sh
greeting() { printf 'Hello, %s!\n' "$1"; }
