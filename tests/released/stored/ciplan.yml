version: 1
lines:
  new: {status: current, series: "2", vars: {kit_major: "2"}, where: {kit: "2*"}}
  old: {status: maintenance, series: "1.9", vars: {kit_major: "1"}}
  gone: {status: retired}
packages:
  base: {root: base, release: {tag: "base-v{version}", scheme: pep440, run: all}}
  lib:
    root: {new: lib, old: lib_1, gone: lib_0}
    depends: [base]
    shared: LICENSE
    release: {tag: "v{version}", notes: "{root}/notes/{version}.md", scheme: semver}
  app:
    root: app
    lines: [new, old]
    depends: {lib: build, base: runtime, data: test}
    vars: {debug: true, level: 3, python: 3.10}
    tasks: {build: {with: "build@*"}}
    release: {tag: "app-v{version}", by_line: false}
  data: {extra_paths: ["{samples,golden}/**/*.[ch]sv", "!samples/big/"], ignore_depends: base, tasks: {build: false}}
  site: {root: site}
tasks:
  build: {needs: build_deps:build, cost: 2.5}
  test: &test {needs: [build, "deps:build"], where: {kit: "${kit_major}.*"}}
  smoke: {<<: *test, inputs: [docs, "lib:api@new"], unless: [test]}
rules:
  - {inside: include/, packages: lib, as: [api, source]}
  - {inside: "**/*.md", skip_symlinks: true, as: docs}
  - {inside: tests/, as: tests}
  - {match: ci/mac/, run: ["build@old", "site:*"], where: {os: mac}}
  - {match: ci/, run: all}
  - {outside: "*.md", run: none}
unowned: ["data:test"]
symlinks: [site/]
matrices:
  build: {per: row, shards: 2, axes: {os: [linux, mac], cpu: [x64, arm]}, exclude: [{os: mac, cpu: x64}], jobs: [compile]}
  test: {per: line, rows: {file: rows.yml, key: linux.tests}}
  quick: {tasks: [smoke], per: task, rows: [{kit: "1.9"}, {kit: "2.1"}]}
overrides:
  - {label: full-ci, force: all}
  - {title: "[no app]", skip: "app:*"}
branches: [main, "stable/*"]
receipts: {max_age_days: 36500}
