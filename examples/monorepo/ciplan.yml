version: 1

packages:
  greeting: {root: libs/greeting}
  hello: {root: apps/hello, depends: [greeting]}

rules:
  - match: "**/*.md"
    run: none
  - inside: tests/
    as: tests

overrides:
  - {label: full-ci, force: all}
