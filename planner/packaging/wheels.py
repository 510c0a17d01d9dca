"""The wheel. Installers copy the binary itself onto PATH, so no Python starts when it runs."""

import base64
import hashlib

from archives import File, zip_of
from project import Project


def wheel_name(project: Project, platform: str) -> str:
    return f"ciplan-{project.version}-py3-none-{platform}.whl"


def record_line(file: File) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(file.data).digest()).rstrip(b"=").decode()
    return f"{file.path},sha256={digest},{len(file.data)}"


def text_file(path: str, lines: list[str]) -> File:
    return File(path, "".join(f"{line}\n" for line in lines).encode())


def make_wheel(project: Project, platform: str, binary: File, notices: list[File]) -> File:
    info = f"ciplan-{project.version}.dist-info"
    metadata = ["Name: ciplan", f"Version: {project.version}", f"Summary: {project.description}"]
    tags = [f"Tag: py3-none-{tag}" for tag in platform.split(".")]
    files = [
        File(f"ciplan-{project.version}.data/scripts/{binary.path}", binary.data, 0o755),
        *(File(f"{info}/notices/{notice.path}", notice.data) for notice in notices),
        text_file(f"{info}/METADATA", ["Metadata-Version: 2.1", *metadata]),
        text_file(f"{info}/WHEEL", ["Wheel-Version: 1.0", "Generator: ciplan", "Root-Is-Purelib: false", *tags]),
    ]
    record = text_file(f"{info}/RECORD", [*map(record_line, files), f"{info}/RECORD,,"])
    return File(wheel_name(project, platform), zip_of([*files, record]))
