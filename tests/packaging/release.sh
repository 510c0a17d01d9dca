# shellcheck shell=bash
# Installs from a server that has a release, on a system that cannot build. Follows clone.sh.
# shellcheck disable=SC2154

tag=v$version
assets=$scratch/served/owner/ciplan/releases/download/$tag
mkdir -p "$assets"
cp "$wheel" "$wheel.sha256" "$assets"
git clone -q --bare clone served/owner/ciplan.git 2>/dev/null
served() { git -C "$scratch/served/owner/ciplan.git" "$@"; }
quietly served tag --force --annotate --message Release "$tag" "$commit"
served branch later "$(served commit-tree -p "$commit" -m "A later commit" "$commit^{tree}")"

coproc server { exec python3 "$here/release_server.py" "$scratch/served"; }
read -r address <&"${server[0]}"
repository=http://$address/owner/ciplan

program broken/make "exit 2"
PATH=$scratch/broken:$PATH

quietly venv/bin/pip install "git+$repository.git@$tag"
check_binary "pip's download of a release" venv/bin/ciplan
check_hook "the hook from a release" "$repository.git" "$tag"

git clone -q --branch "$tag" "http://user:pa55word@$address/owner/ciplan.git" tagged 2>/dev/null
quietly venv/bin/pip wheel --wheel-dir downloaded ./tagged
expect "an origin with credentials gives the release's wheel" "exit 0." "$(outcome cmp downloaded/*.whl "$wheel")"

# check_refusal WHAT MESSAGE
check_refusal() {
  said=$(outcome venv/bin/pip wheel --wheel-dir refused ./tagged)
  expect "$1" "ciplan cannot be installed: $2" "$said"
  expect "$1 fails" "exit 1." "$said"
  expect_no "$1 shows no credentials" pa55word "$said"
}

url=$repository/releases/download/$tag/${wheel##*/}
echo >>"$assets/${wheel##*/}"
check_refusal "a damaged wheel" "$url does not match its SHA-256 sum"
rm "$assets/${wheel##*/}"
check_refusal "a release without the wheel" "no released wheel fits: $url cannot be read (HTTP Error 404"
expect "a refusal gives the way out" "Install this system's wheel from a release" "$said"

echo >>tagged/Makefile
check_refusal "an edited checkout" "no released wheel fits: this checkout has uncommitted changes"
git -C tagged checkout -q --force later
git -C tagged tag --force "$tag" >/dev/null
check_refusal "a commit that only a local tag names" "no released wheel fits: this commit is not the tag $tag of $repository."
rm -rf served/owner
check_refusal "an origin that is gone" "no released wheel fits: the tags of $repository cannot be listed"
