"""What every package says of ciplan, and the systems that it is released for."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]


class PackagingError(Exception):
    """Its text is for the user, and gives the way out."""


class Project(NamedTuple):
    version: str
    description: str


class Target(NamedTuple):
    name: str
    binary: str
    wheel_platform: str  # One tag, or several with dots between.
    npm_os: str
    npm_cpu: str


def linux_tags(processor: str) -> str:
    """The binary is static, so it suits both C libraries."""
    return ".".join(f"{libc}_{processor}" for libc in ("manylinux2014", "manylinux_2_17", "musllinux_1_1"))


TARGETS = {
    target.name: target
    for target in (
        Target("linux-x86_64", "ciplan", linux_tags("x86_64"), "linux", "x64"),
        Target("linux-aarch64", "ciplan", linux_tags("aarch64"), "linux", "arm64"),
        Target("windows-x86_64", "ciplan.exe", "win_amd64", "win32", "x64"),
        # The binary needs 13.3, but installers match only tags whose minor version is 0.
        Target("macos-aarch64", "ciplan", "macosx_13_0_arm64", "darwin", "arm64"),
    )
}


def read_project() -> Project:
    text = (ROOT / "CMakeLists.txt").read_text(encoding="utf-8")
    found = re.search(r'^project\(ciplan VERSION ([0-9.]+)[^)]*DESCRIPTION "([^"]*)"', text, re.MULTILINE)
    if not found:
        raise PackagingError('CMakeLists.txt must have the line: project(ciplan VERSION X.Y.Z ... DESCRIPTION "...")')
    return Project(found[1], found[2])
