"""Archives whose bytes depend on their files alone, not on the clock, the user or the system."""

import gzip
import io
import stat
import tarfile
import zipfile
from pathlib import Path
from typing import NamedTuple

EARLIEST_ZIP_TIME = (1980, 1, 1, 0, 0, 0)
EARLIEST_ZIP_SECONDS = 315532800
MADE_ON_UNIX = 3  # Only then are a zip entry's permissions read.


class File(NamedTuple):
    path: str
    data: bytes
    mode: int = 0o644


def zip_of(files: list[File]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in files:
            entry = zipfile.ZipInfo(file.path, EARLIEST_ZIP_TIME)
            entry.create_system = MADE_ON_UNIX
            entry.external_attr = (stat.S_IFREG | file.mode) << 16
            archive.writestr(entry, file.data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def tarball_of(files: list[File]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for file in files:
            entry = tarfile.TarInfo(file.path)
            entry.size, entry.mode, entry.mtime = len(file.data), file.mode, EARLIEST_ZIP_SECONDS
            archive.addfile(entry, io.BytesIO(file.data))
    return gzip.compress(buffer.getvalue(), compresslevel=6, mtime=EARLIEST_ZIP_SECONDS)


def save(file: File, directory: Path) -> None:
    """Writes the whole file, or nothing."""
    directory.mkdir(parents=True, exist_ok=True)
    partial = directory / f".{file.path}.part"
    try:
        partial.write_bytes(file.data)
        partial.replace(directory / file.path)
    finally:
        partial.unlink(missing_ok=True)
