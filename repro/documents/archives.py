"""What xlsx and docx files share: each is a zip archive, which must not unpack to too much."""

import zipfile
from pathlib import Path

from repro.readers.text import ReadError

MAX_UNPACKED_BYTES = 100_000_000


def open_archive(path: Path) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(path)
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        archive.close()
        raise ReadError(f"the file unpacks to over {MAX_UNPACKED_BYTES:,} bytes")
    return archive
