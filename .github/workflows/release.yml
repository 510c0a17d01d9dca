name: Release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"] # Not a floating tag, such as v0.
permissions:
  contents: read
jobs:
  package:
    runs-on: ubuntu-latest
    # The static link needs Debian 12's libgit2.
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git make ca-certificates
      - uses: actions/checkout@v4
      - run: |
          chown -R "$(id -u)" .
          mkdir dist
          planner/github/action/source-digest.sh >dist/source-digest.txt # The action looks for this.
          make test dist
      - name: Check that the tag is the binary's version
        run: test "$(build/ciplan --version)" = "ciplan ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist/
          if-no-files-found: error
  publish:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
