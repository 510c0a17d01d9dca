#!/usr/bin/env python3
"""Repacks a target's tarball as a wheel and npm packages, each with its SHA-256 sum."""

import argparse
import hashlib
import sys
import tarfile
import zlib
from pathlib import Path

from archives import File, save
from npm_packages import make_binary_package, make_launcher_package
from project import TARGETS, PackagingError, Target, read_project
from wheels import make_wheel


def read_tarball(path: Path) -> dict[str, bytes]:
    try:
        with tarfile.open(path, "r:gz") as archive:
            streams = ((entry.name, archive.extractfile(entry)) for entry in archive)
            return {name: stream.read() for name, stream in streams if stream}
    except (OSError, EOFError, KeyError, tarfile.TarError, zlib.error) as error:
        raise PackagingError(f"{path} cannot be read ({error}); 'make dist' writes it") from error


def pack(target: Target, tarball: Path, directory: Path) -> None:
    project = read_project()
    contents = read_tarball(tarball)
    top = f"ciplan-{project.version}-{target.name}"
    binary_path, notices_folder = f"{top}/bin/{target.binary}", f"{top}/share/doc/ciplan/notices/"
    way_out = f"give the tarball that 'make dist TARGET={target.name}' writes"

    if binary_path not in contents:
        raise PackagingError(f"{tarball} has no {binary_path}; {way_out}")
    binary = File(target.binary, contents[binary_path])
    notices = [
        File(path.removeprefix(notices_folder), data)
        for path, data in sorted(contents.items())
        if path.startswith(notices_folder)
    ]
    if not notices:
        raise PackagingError(f"{tarball} has no notices of the linked libraries in {notices_folder}; {way_out}")

    for package in (
        make_wheel(project, target.wheel_platform, binary, notices),
        make_binary_package(project, target, binary, notices),
        make_launcher_package(project),
    ):
        sum_line = f"{hashlib.sha256(package.data).hexdigest()}  {package.path}\n"
        save(package, directory)
        save(File(f"{package.path}.sha256", sum_line.encode()), directory)
        print(directory / package.path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("tarball", type=Path)
    parser.add_argument("out_dir", type=Path)
    arguments = parser.parse_args()
    try:
        pack(TARGETS[arguments.target], arguments.tarball, arguments.out_dir)
    except PackagingError as error:
        sys.exit(f"pack.py: {error}")
    except OSError as error:
        sys.exit(f"pack.py: the packages cannot be written ({error}); give a writable folder that has room")


if __name__ == "__main__":
    main()
