"""The build backend (PEP 517) by which pip, uv and pre-commit install a checkout. It needs no package index."""

import re
import subprocess
import sys
import sysconfig
from pathlib import Path

from archives import File, save
from project import ROOT, PackagingError, Project, read_project
from released_wheel import NoRelease, download_wheel
from wheels import make_wheel


class UnsupportedOperation(Exception):
    """By this name, PEP 517 tells a frontend to build the wheel directly."""


def compile_wheel(project: Project, why_not_released: str) -> File:
    print(f"Building ciplan, since no released wheel fits: {why_not_released}", flush=True)
    try:
        subprocess.run(["make", "build", "BUILD=build"], cwd=ROOT, check=True)
        binary = File("ciplan", (ROOT / "build/ciplan").read_bytes())
    except (OSError, subprocess.CalledProcessError) as error:
        raise PackagingError(
            f"no released wheel fits: {why_not_released}.\n"
            f"'make build' failed too: {error}\n"
            "Install this system's wheel from a release, or give pip or pre-commit the https URL of ciplan's "
            "repository and a release's tag. To build it, use Debian or Ubuntu with make, or see docs/development.md."
        ) from error
    # The binary needs this system's libraries, so its tag promises no other.
    return make_wheel(project, re.sub(r"[-.]", "_", sysconfig.get_platform()), binary, notices=[])


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    try:
        project = read_project()
        try:
            wheel = download_wheel(project)
        except NoRelease as reason:
            wheel = compile_wheel(project, str(reason))
    except PackagingError as error:
        sys.exit(f"ciplan cannot be installed: {error}")
    save(wheel, Path(wheel_directory))
    return wheel.path


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("ciplan has no source distribution; build the wheel alone, as with --wheel")
