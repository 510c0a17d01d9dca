#!/usr/bin/env bash
# Fills a folder with the sources and the notices of the libraries in a released binary, as Debian has them. It leaves
# the system's own lists of packages alone, and needs no root.
set -euo pipefail

wanted=$(realpath -m "${1:?usage: fetch-sources.sh FOLDER}")
if [ "$wanted/notices" -nt "$0" ]; then exit 0; fi
if ! grep -qsx VERSION_CODENAME=bookworm /etc/os-release; then
  if [ -d "$wanted/notices" ]; then exit 0; fi
  echo "The libraries' sources come from Debian 12. Run 'make sources' there, and copy its folder to $wanted." >&2
  exit 1
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p lists/partial sources/include sources/notices/common-licenses
# shellcheck disable=SC2016 # The variables are apt's.
apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Identifier: Packages' |
  grep -E ' bookworm(-security)? ' | sort -u >sources.list
apt=(apt-get -qq -o Dir::Etc::sourcelist="$work/sources.list" -o Dir::Etc::sourceparts=- -o Dir::Cache="$work/cache"
  -o Dir::State::lists="$work/lists" -o APT::Sandbox::User="$(id -un)")
"${apt[@]}" update

for name in http-parser libgit2 libyaml mbedtls mimalloc pcre2 pugixml utf8proc yaml-cpp zlib; do
  mkdir "$name" && cd "$name"
  # A mirror can list a security update before it has the update's source.
  if ! "${apt[@]}" source --only-source "$name" >/dev/null 2>&1; then
    echo "The newest source of $name cannot be had, so that of Debian 12's last point release is taken." >&2
    "${apt[@]}" source --only-source "$name/bookworm" >/dev/null
  fi
  mv ./*/ "../sources/$name"
  cd ..
  cp "sources/$name/debian/copyright" "sources/notices/$name.txt"
done

# These are only headers, so the installed ones serve every system.
cp -rL /usr/include/{CLI,doctest,nlohmann,toml++} sources/include/
for package in libcli11 libtomlplusplus nlohmann-json3; do
  cp "/usr/share/doc/$package-dev/copyright" "sources/notices/$package.txt"
done
# Debian's notices refer to these by name.
cp /usr/share/common-licenses/{Apache-2.0,GPL-2} sources/notices/common-licenses/

rm -rf "$wanted"
mv sources "$wanted"
