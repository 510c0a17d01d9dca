"""The npm packages: a launcher, and one optional package for each system. npm picks by `os` and `cpu`, so no install
script is needed."""

import json
from pathlib import Path

from archives import File, tarball_of
from project import TARGETS, Project, Target


def package_name(target: Target) -> str:
    return f"ciplan-{target.npm_os}-{target.npm_cpu}"


def make_package(project: Project, name: str, fields: dict[str, object], files: list[File]) -> File:
    manifest: dict[str, object] = {"name": name, "version": project.version, "description": project.description}
    manifest.update(fields)
    files = [File("package.json", f"{json.dumps(manifest, indent=2)}\n".encode()), *files]
    tarball = tarball_of([file._replace(path=f"package/{file.path}") for file in files])
    return File(f"{name}-{project.version}.tgz", tarball)


def make_launcher_package(project: Project) -> File:
    fields: dict[str, object] = {
        "bin": {"ciplan": "bin/ciplan.js"},
        "engines": {"node": ">=16"},
        "optionalDependencies": {package_name(target): project.version for target in TARGETS.values()},
    }
    launcher = Path(__file__).with_name("launcher.js").read_bytes()
    return make_package(project, "ciplan", fields, [File("bin/ciplan.js", launcher, 0o755)])


def make_binary_package(project: Project, target: Target, binary: File, notices: list[File]) -> File:
    # Without preferUnplugged, Yarn may keep the binary in a zip, where it cannot be run.
    fields: dict[str, object] = {"os": [target.npm_os], "cpu": [target.npm_cpu], "preferUnplugged": True}
    files = [File(f"bin/{binary.path}", binary.data, 0o755)]
    files += [File(f"notices/{notice.path}", notice.data) for notice in notices]
    return make_package(project, package_name(target), fields, files)
