# ESPHome compiles the components that a change touches, and all that are built on them.
# graph.json is committed, and holds {component: {needs: [...]}}.
version: 1
discover:
  folders:
    - {root: "esphome/components/*", marker: __init__.py, extra_paths: "tests/components/{name}/"}
  depends:
    - {file: graph.json, key: "*.needs"}
tasks:
  build: false
  test: {inputs: [source, "deps:source"]}
rules:
  - {match: tests/test_build_components/, run: all} # Every component's test is built from these.
unowned: none
matrices:
  test: {per: row, shards: 30}
