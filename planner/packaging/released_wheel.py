"""Takes the wheel of a release, for a checkout that is exactly that release's source."""

import hashlib
import http.client
import os
import platform
import re
import subprocess
import urllib.request

from archives import File
from project import ROOT, TARGETS, PackagingError, Project, Target
from wheels import wheel_name

TIMEOUT_SECONDS = 60
# pre-commit installs hooks during `git commit`, when these point at the user's repository.
OTHER_REPOSITORY = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}


class NoRelease(Exception):
    """Says why no released wheel can stand for this checkout."""


def this_target() -> Target:
    system, processor = platform.system().lower(), platform.machine().lower()
    system = {"darwin": "macos"}.get(system, system)
    processor = {"amd64": "x86_64", "arm64": "aarch64"}.get(processor, processor)
    if target := TARGETS.get(f"{system}-{processor}"):
        return target
    raise NoRelease(f"there is none for {system}-{processor}")


def git(*arguments: str, on_failure: str) -> str:
    """What git says of a failure is dropped, since it can quote a URL with credentials."""
    environment = {name: value for name, value in os.environ.items() if name not in OTHER_REPOSITORY}
    environment.update(GIT_TERMINAL_PROMPT="0", GCM_INTERACTIVE="never")
    # With --git-dir, a copy of the source inside another repository is not taken for a checkout.
    command = ["git", "--git-dir=.git", *arguments]
    try:
        done = subprocess.run(
            command, cwd=ROOT, env=environment, capture_output=True, check=True, timeout=TIMEOUT_SECONDS
        )
    except (OSError, subprocess.SubprocessError):
        raise NoRelease(on_failure) from None
    return done.stdout.decode(errors="replace").strip()


def release_url(tag: str) -> str:
    """The folder of the release's files, without the credentials that origin may have."""
    head = git("rev-parse", "HEAD", on_failure="this is not a git checkout")
    origin = git("config", "remote.origin.url", on_failure="this checkout has no origin")
    parts = re.fullmatch(r"(https?://)(?:.*@)?(.+?)(?:\.git)?/*", origin)
    if not parts:
        raise NoRelease("this checkout's origin is not an http(s) URL")
    repository = parts[1] + parts[2]
    if git("status", "--porcelain", "--untracked-files=no", on_failure="git cannot read this checkout"):
        raise NoRelease("this checkout has uncommitted changes")
    # Origin is asked, since pre-commit's clones have no tags. The second name is the commit of an annotated tag.
    names = (f"refs/tags/{tag}", f"refs/tags/{tag}^{{}}")
    if head not in git("ls-remote", "origin", *names, on_failure=f"the tags of {repository} cannot be listed").split():
        raise NoRelease(f"this commit is not the tag {tag} of {repository}")
    return f"{repository}/releases/download/{tag}"


def download(url: str) -> bytes:
    try:
        with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as reply:
            return bytes(reply.read())
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise NoRelease(f"{url} cannot be read ({error})") from None


def download_wheel(project: Project) -> File:
    """Raises NoRelease if there is none to take, and PackagingError if it is damaged."""
    name = wheel_name(project, this_target().wheel_platform)
    url = f"{release_url(f'v{project.version}')}/{name}"
    sum_line, wheel = download(f"{url}.sha256"), download(url)
    if not sum_line.startswith(hashlib.sha256(wheel).hexdigest().encode()):
        raise PackagingError(f"{url} does not match its SHA-256 sum; try again, or tell the owner of that release")
    return File(name, wheel)
