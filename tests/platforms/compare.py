#!/usr/bin/env python3
"""Checks that a target's binary prints the same bytes, and writes the same files, as this system's own build."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

PROJECT = Path(__file__).resolve().parents[2]
SEALED = {"GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_NOSYSTEM": "1", "COLUMNS": "100", "CI": "false"} | {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "Test"), ("EMAIL", "test@ciplan.invalid"), ("DATE", "1700000000 +0000"))
}


class Outcome(NamedTuple):
    status: int
    out: bytes
    err: bytes


def run(program: str, arguments: list[str], folder: Path, given: str = "", **variables: str) -> Outcome:
    environment = {**os.environ, **SEALED, **variables}
    done = subprocess.run(
        [program, *arguments], cwd=folder, input=given.encode(), capture_output=True, env=environment, timeout=120
    )
    return Outcome(done.returncode, done.stdout, done.stderr)


def git(folder: Path, *arguments: str) -> None:
    outcome = run("git", list(arguments), folder)
    if outcome.status != 0:
        sys.exit(f"git {' '.join(arguments)}: {outcome.err.decode()}")


def write(top: Path, files: dict[str, str]) -> None:
    for path, text in files.items():
        (top / path).parent.mkdir(parents=True, exist_ok=True)
        (top / path).write_bytes(text.encode())


def commit(top: Path) -> None:
    git(top, "add", "--all")
    git(top, "commit", "--quiet", "--message", "Change")


def write_links_as_files(top: Path) -> None:
    """As git does on Windows. Wine cannot show a symlink of this system as a link."""
    git(top, "config", "core.symlinks", "false")
    for path in [path for path in top.rglob("*") if path.is_symlink()]:
        path.unlink()
    git(top, "checkout", ".")


def on_drive(path: Path) -> str:
    """As Wine shows a path of this system."""
    return "Z:" + str(path).replace("/", "\\")


class Comparison:
    def __init__(self, reference: str, binary: str, is_windows: bool) -> None:
        self.reference = reference
        self.binary = binary
        self.is_windows = is_windows
        self.passed = 0
        self.failed = 0

    def equal(self, what: str, got: object, wanted: object) -> None:
        if got == wanted:
            self.passed += 1
        else:
            self.failed += 1
            print(f"FAILED: {what}\n  got:    {got!r:.3000}\n  wanted: {wanted!r:.3000}")

    def expected(self, command: str, folder: Path, status: int = 0, given: str = "", **variables: str) -> Outcome:
        """What the reference does. Its status is checked, so that two equal failures cannot pass."""
        outcome = run(self.reference, command.split(), folder, given, **variables)
        if outcome.status != status:
            sys.exit(f"the reference ends '{command}' with {outcome.status}: {outcome.err.decode()}")
        return outcome

    def same(self, command: str, folder: Path, status: int = 0, given: str = "", **variables: str) -> None:
        wanted = self.expected(command, folder, status, given, **variables)
        self.equal(command, run(self.binary, command.split(), folder, given, **variables), wanted)


def make_workspace(top: Path) -> None:
    """An npm workspace, in which the map, a manifest and a source file are symlinks."""
    write(top, {
        "package.json": '{\n"private": true,\n"workspaces": ["packages/*"]\n}\n',
        ".gitignore": "*.log\n",
        "ci/map.yml": "version: 1\ndiscover: true\n",
        "ci/app.json": '{\n"name": "app",\n"dependencies": {"lib": "*"},\n"scripts": {"test": "node ."}\n}\n',
        "ci/main.js": 'import "bücher";\n',
        "packages/lib/package.json": '{"name": "lib", "scripts": {"test": "node ."}}\n',
        "packages/lib/index.js": "1\n",
        "packages/bücher/package.json": '{"name": "bücher"}\n',
        "packages/bücher/目录.js": "1\n",
        "packages/tool/package.json": '{"name": "tool"}\n',
        "packages/app/index.js": "1\n",
    })  # fmt: skip
    (top / "ciplan.yml").symlink_to("ci/map.yml")
    (top / "packages/app/package.json").symlink_to("../../ci/app.json")
    (top / "packages/tool/main.js").symlink_to("../../ci/main.js")
    git(top, "init", "--quiet", "--initial-branch=main")
    commit(top)


def check_release_lines(check: Comparison, top: Path) -> None:
    run(str(PROJECT / "examples/cuda-python/make-repo.sh"), [str(top)], top.parent)
    if check.is_windows:
        write_links_as_files(top)
    git(top, "checkout", "--quiet", "-b", "topic")
    write(top, {"cuda_bindings_12/cuda/bindings/__init__.py": "NAME = 12\n", "cuda_bindings_12/logo.png": "\0\r\n\x1a"})
    commit(top)
    git(top, "tag", "v12.9.6")
    for command in ("plan --base main --baseline-run 1 --fingerprints", "plan --all", "plan --tag v12.9.6", "preview",
                    "explain core:test@cu12", "graph", "lines", "affected --base main", "replay HEAD^..",
                    "preview README.md", "--help"):  # fmt: skip
        check.same(command, top)
    check.same("drift --base main --patch", top)
    check.same("plan --base nowhere", top, status=2)
    check.same("plan --paths-from -", top, given="cuda_core/a.py\r\ncuda_pathfinder/é.py\r\n")
    check.same("plan --config -", top, status=2, given="version: 1\r\npackagez: {}\r\n")


def check_work_tree(check: Comparison, top: Path) -> None:
    write(top, {"packages/bücher/目录.js": "2\n", "packages/lib/new.log": "", "packages/lib/new.tmp": ""})
    for command in ("preview --long", "check", "explain tool:test", "run --all --dry-run", "preview packages/bücher"):
        check.same(command, top)
    check.same("preview index.js ../lib/index.js", top / "packages/app")
    write(top.parent, {"ignored": "*.tmp\n"})
    setting = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.excludesFile", "GIT_CONFIG_VALUE_0": "../ignored"}
    check.same("preview --long", top, 0, "", **setting)
    git(top, "config", "core.longpaths", "true")
    write(top, {f"packages/tool/{'deep/' * 60}new.js": 'import "lib";\n'})
    check.same("graph", top)
    check.same("affected --print files", top)
    git(top, "add", "packages/bücher")
    check.same("affected --staged", top)
    git(top, "reset", "--quiet", "--hard")
    git(top, "clean", "--quiet", "--force", "-dx")


def check_windows_checkout(check: Comparison, top: Path) -> None:
    """With CRLF, and symlinks as plain files, the results are those of a clean checkout."""
    clean, copy = top.parent / "clean", top.parent / "as on Windows é"
    git(top, "clone", "--quiet", ".", str(clean))
    git(top, "clone", "--quiet", "-c", "core.autocrlf=true", "-c", "core.symlinks=false", ".", str(copy))
    check.equal("the copy has CRLF", (copy / "packages/lib/index.js").read_bytes(), b"1\r\n")
    check.equal("the copy has no links", (copy / "ciplan.yml").is_symlink(), False)

    def compare(*commands: str) -> None:
        for command in commands:
            wanted = check.expected(command, clean)
            check.equal(f"{command}, in the copy", run(check.binary, command.split(), copy), wanted)

    compare("preview", "graph", "check", "preview packages/tool/main.js", "preview ci/app.json")
    write(clean, {"packages/bücher/目录.js": "2\n"})
    write(copy, {"packages/bücher/目录.js": "2\r\n", "packages/lib/index.js": "1\r\n"})
    compare("preview --long", "explain tool:test")
    (clean / "packages/tool/main.js").unlink()
    (clean / "packages/tool/main.js").symlink_to("../lib/index.js")
    write(copy, {"packages/tool/main.js": "../lib/index.js"})
    compare("preview --long", "graph")


def check_written_files(check: Comparison, top: Path) -> None:
    written = []
    for program in (check.reference, check.binary):
        copy = top.parent / "written"
        shutil.copytree(top, copy, symlinks=True)
        git(copy, "rm", "--quiet", "--force", "ciplan.yml")
        outcomes = [run(program, ["init", "--workflow"], copy)]
        commit(copy)
        write(copy, {"needs.json": json.dumps({"plan": {"result": "success"}, "ci": {"result": "success"}})})
        (copy / "plan.json").write_bytes(run(program, ["plan", "--all", "--fingerprints"], copy).out)
        gate = "gate --plan plan.json --needs needs.json --receipts kept/receipts.json --run-id 1".split()
        outcomes += [run(program, gate, copy), run(program, gate, copy)]  # The second replaces the file.
        check.equal("init and gate pass", [outcome for outcome in outcomes if outcome.status != 0], [])
        files = [(copy / name).read_bytes() for name in ("ciplan.yml", ".github/workflows/ciplan.yml", "plan.json")]
        after = run(check.reference, "plan --all --receipts kept/receipts.json".split(), copy)
        written.append((outcomes, files, after, os.listdir(copy / "kept")))
        shutil.rmtree(copy)
    check.equal("what init and gate write", written[1], written[0])


def check_windows_paths(check: Comparison, top: Path) -> None:
    file, drive = "packages/lib/index.js", on_drive(top)
    wanted = check.expected(f"preview {file}", top)
    for path in ("packages\\lib\\index.js", ".\\packages\\lib\\index.js", f"{drive}\\{file}", f"z{drive[1:]}\\{file}"):
        check.equal(path, run(check.binary, ["preview", path], top), wanted)
    check.equal("--repo", run(check.binary, ["preview", "--repo", drive + "\\", file], top.parent), wanted)
    wanted = check.expected("preview packages/lib/", top)
    check.equal("a folder", run(check.binary, ["preview", "packages\\lib\\"], top), wanted)
    wanted = check.expected("plan --paths-from -", top, given=file)
    for path in ("packages\\lib\\index.js", f"{drive}\\packages\\lib\\index.js", f"z{drive[1:]}\\{file}"):
        check.equal(f"{path} in a list", run(check.binary, ["plan", "--paths-from", "-"], top, path + "\r\n"), wanted)
    check.equal("another drive", run(check.binary, ["plan", "--paths-from", "-"], top, f"C:\\{file}").status, 2)


def check_windows_programs(check: Comparison, top: Path, windows_binary: Path) -> None:
    """Wine has no npm and no sh. A copy of ciplan stands in for each, and shows by its error what it was given."""
    tools = top.parent / "my tools"
    tools.mkdir()

    def tests_with_tools() -> str:
        outcome = run(check.binary, ["run", "--all", "--install"], top, WINEPATH=on_drive(tools))
        check.equal("a failed task fails the run", outcome.status, 1)
        return (outcome.out + outcome.err).decode()

    write(tools, {"npm.cmd": "exit 0\r\n"})
    check.equal("no .cmd is started", "'npm' is not installed" in tests_with_tools(), True)
    write(tools, {"npm": "#!/bin/sh\n"})
    check.equal("a script needs Git", "'Git for Windows' is not installed" in tests_with_tools(), True)
    shutil.copy(windows_binary, tools / "sh.exe")
    check.equal("a script goes to sh", "failed: exit 2" in tests_with_tools(), True)
    (tools / "sh.exe").rename(tools / "npm.exe")
    check.equal("an .exe is started", "failed: exit 2" in tests_with_tools(), True)
    trace = run(check.binary, ["run", "--all", "--trace"], top)
    check.equal("--trace is refused", (trace.status, b"needs Linux" in trace.err), (3, True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path, help="this system's own build")
    parser.add_argument("binary", type=Path, help="a program that starts the target's ciplan")
    parser.add_argument("--windows", type=Path, metavar="EXE", help="the ciplan.exe that it starts under Wine")
    arguments = parser.parse_args()
    check = Comparison(str(arguments.reference.resolve()), str(arguments.binary.resolve()), bool(arguments.windows))
    with tempfile.TemporaryDirectory() as scratch:
        check_release_lines(check, Path(scratch, "lines"))
        workspace = Path(scratch, "workspace").resolve()
        make_workspace(workspace)
        if check.is_windows:
            write_links_as_files(workspace)
        check_work_tree(check, workspace)
        check_windows_checkout(check, workspace)
        check_written_files(check, workspace)
        if arguments.windows:
            check_windows_paths(check, workspace)
            check_windows_programs(check, workspace, arguments.windows)
    print(f"platforms: {check.passed} passed, {check.failed} failed")
    sys.exit(1 if check.failed else 0)


if __name__ == "__main__":
    main()
