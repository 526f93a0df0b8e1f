"""Open the zip archive that an xlsx or a docx file is."""

import zipfile
import zlib
from pathlib import Path

from repro.readers.text import ReadError

MAX_UNPACKED_BYTES = 100_000_000
DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError)
"""What `zipfile` raises for an archive that is damaged or encrypted."""


def open_archive(path: Path) -> zipfile.ZipFile:
    """Open a zip archive, or raise `ReadError` if it would unpack to too much."""
    archive = zipfile.ZipFile(path)
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        archive.close()
        raise ReadError(f"the file unpacks to over {MAX_UNPACKED_BYTES:,} bytes")
    return archive
