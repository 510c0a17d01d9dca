# RAPIDS cuDF. Each task is a job of its workflow, and takes all files but those that cannot affect it.
version: 1
unowned: none
repo_tasks:
  docs-build:
    paths:
      - "**"
      - &chores "!{**/REVIEW_GUIDELINES.md,.coderabbit.yaml,.devcontainer/**,.pre-commit-config.yaml,.yamllint.yaml,SECURITY.md}"
      - &checks "!ci/{release/update-version,validate_wheel}.sh"
      - &bots "!.github/{ISSUE_TEMPLATE/**,CODEOWNERS,PULL_REQUEST_TEMPLATE.md,{copy-pr-bot,ops-bot}.yaml,{labeler,release}.yml}"
      - &triage "!.github/workflows/{auto-assign,issue-release-scheduled,labeler,pr_issue_status_automation}.yml"
      - &nightly "!.github/workflows/{build,test,trigger-breaking-change-alert}.yaml"
      - "!{.clang-format,codecov.yml}"
      - "!ci/{build_wheel*,check_style,discover_libcudf_tests,run_*,test_*}.sh"
  conda-cpp-tests:
    paths: ["**", *chores, *checks, *bots, *triage, *nightly, &prose "!{CONTRIBUTING,README}.md",
      &pages "!{docs,img,notebooks}/", "!{java,python,ci/cudf_pandas_scripts}/",
      "!ci/{build_docs,build_python*,build_wheel*,check_style,test_python*,test_wheel*}.sh"]
  conda-java-tests: &java
    paths: ["**", *chores, *checks, *bots, *triage, *nightly, *prose, *pages, "!{.clang-format,codecov.yml}",
      "!{python,ci/cudf_pandas_scripts}/", "!ci/{build_docs,build_wheel*,check_style,test_wheel*}.sh"]
  spark-rapids-jni: *java
  conda-notebook-tests:
    paths: ["**", *chores, *checks, *bots, *triage, *nightly, *prose, "!{.clang-format,codecov.yml}",
      "!{java,ci/cudf_pandas_scripts}/", "!ci/{build,test}_wheel*.sh"]

  # Python, from conda packages. `if_changed` asks for a second change, beyond the libraries that a job does not use.
  conda-python-other-tests: &conda
    paths: ["**", *chores, *checks, *bots, *triage, *nightly, *prose, *pages, "!.clang-format",
      "!{java,ci/cudf_pandas_scripts}/", "!ci/{build_docs,build_wheel*,check_style,test_java,test_wheel*}.sh"]
  conda-python-cudf-tests: &conda-cudf
    <<: *conda
    if_changed: &for-cudf [["**", "!python/{cudf_polars,dask_cudf}/"]]
  cuml-compat-tests: *conda-cudf
  narwhals-tests: &conda-python
    <<: *conda
    if_changed: &for-python [["**", "!cpp/", "!python/{cudf_polars,dask_cudf}/"]]
  third-party-integration-tests-cudf-pandas: *conda-python

  # Python, from wheels.
  wheel-tests-cudf-streaming: &wheels
    paths: ["**", *chores, *checks, *bots, *triage, *nightly, *prose, *pages, "!{.clang-format,codecov.yml}",
      "!{conda,java,ci/cudf_pandas_scripts}/", "!ci/{build_cpp,build_docs,build_python,build_python_noarch,check-style}.sh",
      "!ci/test_{cpp,cpp_common,cpp_memcheck,java,notebooks,python_common,python_cudf,python_other}.sh"]
  wheel-tests-cudf: {<<: *wheels, if_changed: *for-cudf}
  pandas-tests: {<<: *wheels, if_changed: *for-python}
  wheel-tests-cudf-polars: &polars {<<: *wheels, if_changed: [["**", "!python/{cudf,dask_cudf}/"]]}
  cudf-polars-polars-tests: *polars
  wheel-tests-dask-cudf: {<<: *wheels, if_changed: [["**", "!python/cudf_polars/"]]}
  unit-tests-cudf-pandas:
    paths: ["**", *chores, *checks, *bots, *triage, *nightly, *prose, *pages, "!.clang-format", "!java/", "!ci/test_java.sh"]
    if_changed: *for-cudf
