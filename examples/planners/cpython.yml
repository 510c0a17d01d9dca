# CPython has no packages. Each task is one output of its workflow's first job.
version: 1
repo_tasks:
  docs:
    paths: [Doc/, Misc/, "**/*.{rst,md}", .github/workflows/reusable-docs.yml, "!.github/workflows/*.md"]
  windows-msi:
    paths: [Tools/msi/, .github/workflows/reusable-windows-msi.yml]
  ci-fuzz:
    paths: ["**/*.{c,h,cpp}", configure, Modules/_xxtestfuzz/, &fuzzing ".github/workflows/{build,reusable-cifuzz}.yml"]
  ci-fuzz-stdlib: # What parses untrusted input.
    paths:
      - *fuzzing
      - "{configure,Python/ast.c}"
      - "Lib/{ast,configparser,csv,difflib,_markupbase,http/client,plistlib,tarfile}.py"
      - "Lib/{encodings,email,html,json,re,xml,zipfile}/"
      - "Modules/{_csv,_codecsmodule,_json,pyexpat}.c"
      - "Modules/{cjkcodecs,_sre,expat}/"
  # The rules and `unowned` select these.
  tests:
  ubuntu:
  macos:
  ios:
  android:
  wasi:
  windows-tests:
rules:
  - match: [Doc/, Misc/, "**/*.{rst,md}"]
    run: none
  - match: [.github/CODEOWNERS, .pre-commit-config.yaml, .ruff.toml, mypy.ini, Tools/check-c-api-docs/ignored_c_api.txt]
    run: none
  # Files of one platform.
  - {match: [Mac/, .github/workflows/reusable-macos.yml], run: [tests, macos]}
  - {match: [Platforms/WASI/, .github/workflows/reusable-wasi.yml], run: [tests, wasi]}
  - {match: [Apple/, iOS/], run: [tests, ios]}
  - {match: Android/, run: [tests, android]}
  # Windows has a build of its own.
  - match:
      - *fuzzing
      - "{aclocal.m4,config.guess,config.sub,configure,configure.ac,install-sh,Makefile.pre.in}"
      - "Modules/{makesetup,Setup,Setup.bootstrap.in,Setup.stdlib.in}"
      - Tools/build/regen-configure.sh
    run: [tests, ubuntu, macos, ios, android, wasi]
  - {match: ".github/workflows/*", run: none}
unowned: [tests, ubuntu, macos, ios, android, wasi, windows-tests]
