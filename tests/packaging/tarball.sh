# shellcheck shell=bash
# This system's tarball and .deb.
# shellcheck disable=SC2154

check_release() {
  local what=$1 prefix=$2
  check_installation "$what" "$prefix"
  expect "$what is static" "statically linked" "$(file "$prefix/bin/ciplan")"
  expect "$what has the notices" "libgit2" "$(cat "$prefix"/share/doc/ciplan/notices/libgit2*)"
}

mkdir "$scratch/tarball"
tar -xzf "$tarball" -C "$scratch/tarball" --strip-components 1
check_release "the tarball" "$scratch/tarball"

dpkg-deb --extract "$dist/ciplan_${version}_$(dpkg --print-architecture).deb" "$scratch/deb"
check_release "the .deb" "$scratch/deb/usr"

share=$scratch/tarball/share
expect "the manual page" "--baseline-run ID" "$(groff -man -ww -Tascii -P-cbou "$share/man/man1/ciplan.1" 2>"$scratch/groff")"
expect "the manual page has no faults" "[]" "[$(cat "$scratch/groff")]"
expect "bash completes" "--base --baseline-run" "$(bash -c '
  source "$0"; COMP_WORDS=(ciplan plan --bas); COMP_CWORD=2; _ciplan; echo "${COMPREPLY[*]}"' "$share/bash-completion/completions/ciplan")"
# shellcheck disable=SC2016 # The variables are fish's and zsh's.
{
  expect "fish completes" "--pending" "$(HOME=$scratch fish -c 'source $argv[1]; complete -C "ciplan release --pe"' \
    "$share/fish/vendor_completions.d/ciplan.fish")"
  expect "zsh is given the options" "--html[" "$(zsh -fc '_arguments() { print -r -- "$@" }; words=(ciplan replay -); CURRENT=3
    source $0' "$share/zsh/vendor-completions/_ciplan")"
}
