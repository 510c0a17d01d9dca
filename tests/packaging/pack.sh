# shellcheck shell=bash
# What pack.py wrote for each target that is present, and what it refuses.
# shellcheck disable=SC2154

pack() { "$project/planner/packaging/pack.py" "$@"; }

# check_packages TARGET BINARY WHEEL-PLATFORM NPM-OS NPM-CPU
check_packages() {
  local name=ciplan-$version-$1 binary=$2 platform=$3 os=$4 cpu=$5 top=$scratch/unpacked/$1
  local wheel=$dist/ciplan-$version-py3-none-$platform.whl package=$dist/ciplan-$os-$cpu-$version.tgz
  local info=$top/ciplan-$version.dist-info
  [ -f "$dist/$name.tar.gz" ] || return 0
  mkdir -p "$top"
  tar -xzf "$dist/$name.tar.gz" -C "$top"
  tar -xzf "$package" -C "$top"
  unzip -q "$wheel" -d "$top"

  for copy in "$top/ciplan-$version.data/scripts/$binary" "$top/package/bin/$binary"; do
    expect "$1: the binary is the tarball's" "exit 0." "$(outcome cmp "$top/$name/bin/$binary" "$copy")"
    expect "$1: the binary is executable" "-rwx" "$(stat -c %A "$copy")"
  done
  for copy in "$info/notices" "$top/package/notices"; do
    expect "$1: the notices are the tarball's" "exit 0." "$(outcome diff -r "$top/$name/share/doc/ciplan/notices" "$copy")"
  done
  expect "$1: the wheel's tags" "[$platform]" "[$(sed -n 's/^Tag: py3-none-//p' "$info/WHEEL" | paste -sd .)]"
  expect "$1: the wheel's record lists its files" "exit 0." \
    "$(outcome diff <(cut -d , -f 1 "$info/RECORD") <(unzip -Z1 "$wheel"))"
  expect "$1: the wheel's record has the binary's sum" \
    "$binary,sha256=$(sha256sum <"$top/$name/bin/$binary" | cut -c 1-64 | tr a-f A-F | basenc -d --base16 |
      basenc --base64url | tr -d =)," "$(<"$info/RECORD")"
  expect "$1: the npm package's system" "[\"ciplan-$os-$cpu\",\"$version\",[\"$os\"],[\"$cpu\"],null]" \
    "$(jq -c '[.name, .version, .os, .cpu, .scripts]' "$top/package/package.json")"
  expect "$1: the launcher asks for that package" "[\"$version\",null]" \
    "$(tar -xzOf "$dist/ciplan-$version.tgz" package/package.json | jq -c "[.optionalDependencies[\"ciplan-$os-$cpu\"], .scripts]")"
  expect "$1: each has its sum" "exit 0." "$(outcome ls "$wheel.sha256" "$package.sha256" "$dist/ciplan-$version.tgz.sha256")"
}

check_packages linux-x86_64 ciplan manylinux2014_x86_64.manylinux_2_17_x86_64.musllinux_1_1_x86_64 linux x64
check_packages linux-aarch64 ciplan manylinux2014_aarch64.manylinux_2_17_aarch64.musllinux_1_1_aarch64 linux arm64
check_packages windows-x86_64 ciplan.exe win_amd64 win32 x64
check_packages macos-aarch64 ciplan macosx_13_0_arm64 darwin arm64

TZ=UTC-9 quietly pack "$target" "$tarball" again
for file in again/*; do expect "packing again gives the same $file" "exit 0." "$(outcome cmp "$file" "$dist/${file##*/}")"; done

head -c 100000 "$tarball" >cut.tar.gz
tar -czf bare.tar.gz -C "unpacked/$target" "ciplan-$version-$target/bin"
expect "a cut tarball" "pack.py: cut.tar.gz cannot be read" "$(outcome pack "$target" cut.tar.gz refused)"
expect "a tarball without notices" "has no notices of the linked libraries" "$(outcome pack "$target" bare.tar.gz refused)"
expect "another target's tarball" "has no ciplan-$version-windows-x86_64/bin/ciplan.exe; give the tarball that" \
  "$(outcome pack windows-x86_64 "$tarball" refused)"
expect "a refusal writes nothing" "exit 1." "$(outcome test -e refused)"
