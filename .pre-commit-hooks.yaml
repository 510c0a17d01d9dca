# The hooks of this repository, for pre-commit, which installs ciplan through pyproject.toml.
- id: ciplan-check
  name: ciplan check
  description: Fails when the map lacks a dependency of the manifests, or has a root that does not exist.
  entry: ciplan check
  language: python
  # A deleted or moved file can break the map too, and pre-commit does not pass those.
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
