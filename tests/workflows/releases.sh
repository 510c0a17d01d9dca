# shellcheck shell=bash
# Releasing by hand, with the steps that the manual gives.
# shellcheck disable=SC2154

ln -s "$ciplan" "$services/bin/ciplan"
git init -q -b main "$services/origin"
change lib/a.c
origin tag lib-v0.9.0
change app/a.c
change ciplan.yml 'version: 1
packages:
  app: {root: app, depends: lib, release: {tag: "app-v{version}"}}
  lib: {root: lib, release: {tag: "lib-v{version}"}}'
change .github/workflows/ci.yml "$(
  cat <<'EOF'
on: {workflow_dispatch: {inputs: {tag: {type: string}}}}
jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with: {ref: "${{ inputs.tag && format('refs/tags/{0}', inputs.tag) || '' }}"}
      - id: ciplan
        uses: OWNER/ciplan@v0
        with:
          all-tags: ${{ github.event_name == 'workflow_dispatch' && github.ref_type == 'tag' }}
          tag: ${{ inputs.tag }}
          map-from: ${{ github.sha }}
      - env: {RELEASES: "${{ steps.ciplan.outputs.releases }}"}
        run: jq -r '"would publish " + (map("\(.tag) (latest is \(.latest))") | join(", "))' <<<"$RELEASES"
EOF
)"
origin tag app-v2.0.0
origin tag lib-v1.0.0

# by_hand SCENARIO REF TAG RELEASES
by_hand() {
  run_workflow workflow_dispatch "$2" "$(origin rev-parse main)" \
    "$(jq -n --arg tag "$3" '{inputs: {tag: $tag}, repository: {default_branch: "main"}}')"
  same "$1" "$verdict: $(printed '^would publish.*')" "passes: would publish $4"
  echo "ok: $1"
}

by_hand "releases: a manual run on one tag plans all of its commit" refs/tags/app-v2.0.0 "" \
  "lib-v1.0.0 (latest is true), app-v2.0.0 (latest is true)"
by_hand "releases: a tag that is older than the map" refs/heads/main lib-v0.9.0 "lib-v0.9.0 (latest is false)"
