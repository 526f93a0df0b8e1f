"""Carry the files that a run left to another machine, as one zip archive."""

import io
import os
import zipfile

from repro.harness import limits


def pack(folder: str) -> bytes:
    """Return a folder's files. Those too large to be searched for results are left out."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for parent, _, names in os.walk(folder):
            for path in (os.path.join(parent, name) for name in sorted(names)):
                if os.path.getsize(path) <= limits.OUTPUT_FILE_BYTES:
                    archive.write(path, os.path.relpath(path, folder))
    return packed.getvalue()


def unpack(packed: bytes, folder: str) -> None:
    """Undo `pack`."""
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        archive.extractall(folder)
