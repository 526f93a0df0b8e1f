"""Get at the content of a saved file: unpack it piece by piece, and find its binary numbers."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

PIECE_BYTES = 10_000_000
"""A file is read in pieces of this size, so that memory does not grow with it."""
_MOST_BYTES_OF_RESULTS = 1_000_000
"""A binary file up to this size is also searched for numbers of single precision."""
_UNPACKERS = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_MOST_LAYERS = 5
_TAR_MARK_END = 263
_DECIMAL = re.compile(rb"\d{0,15}\.\d{1,20}")
_ZLIB_HEADER = re.compile(rb"\x78[\x01\x5e\x9c\xda]")
_TOP_BYTES = {8: (0x3E, 0x42), 4: (0x30, 0x58)}
"""By a float's width, the range of its top byte for the sizes from about 5e-10 to 6e14."""


def pieces_of(path: Path) -> Iterator[bytes]:
    """Yield a file's content in pieces. A compressed file, as R and NumPy save, is unpacked.

    An archive's small members are joined, since a table may be saved as one for each column.
    """
    joined = bytearray()
    with path.open("rb") as file:
        for piece in _unpacked(file, _MOST_LAYERS):
            joined += piece
            if len(joined) >= PIECE_BYTES:
                yield bytes(joined)
                joined.clear()
    if joined:
        yield bytes(joined)


def _unpacked(file: IO[bytes], layers: int) -> Iterator[bytes]:
    """Yield the content of a file, or of the files that are packed in it."""
    start = file.read(_TAR_MARK_END)
    file.seek(0)
    if (members := _members(file, start)) is None:
        yield from iter(partial(file.read, PIECE_BYTES), b"")
        return
    if not layers:
        raise ValueError(f"it is packed more than {_MOST_LAYERS} times over")
    for member in members:
        with member:
            yield from _unpacked(member, layers - 1)


def _members(file: IO[bytes], start: bytes) -> Iterable[Any] | None:
    """Open in turn the files in a file that starts with these bytes. None if it is not packed."""
    if unpacker := next((u for magic, u in _UNPACKERS.items() if start.startswith(magic)), None):
        return [unpacker(file)]  # type: ignore[operator]
    if start.startswith(b"PK\3\4"):
        archive = zipfile.ZipFile(file)
        return map(archive.open, archive.infolist())
    if start.endswith((b"ustar\0", b"ustar ")):
        tape = tarfile.TarFile(fileobj=file)
        return (tape.extractfile(member) for member in tape if member.isfile())
    return None


def binary_numbers(content: bytes) -> Iterator[Floats]:
    """Yield the sizes of the numbers that some bytes hold, once for each way of reading them.

    Pickles and the files of R, Stata, MATLAB and NumPy all store plain floats. MATLAB, joblib and
    HDF5 may pack them with zlib. A table that was formatted before it was saved holds text.
    """
    widths = _TOP_BYTES if len(content) <= _MOST_BYTES_OF_RESULTS else [8]
    content += _zlib_parts(content)
    yield from (_floats(content, width) for width in widths)
    yield np.array(_DECIMAL.findall(content), dtype=np.float64)


def arrow_pieces(path: Path) -> Iterator[bytes]:
    """Yield the content of a Parquet or Feather file as CSV. Their columns are compressed."""
    try:
        from pyarrow import csv, dataset, types
    except ImportError:
        raise ValueError('it needs pyarrow: pip install "repro-harness[parquet]"') from None

    saved = dataset.dataset(path, format="parquet" if path.suffix.lower() == ".parquet" else "ipc")
    is_flat = not any(types.is_nested(field.type) for field in saved.schema)
    for batch in saved.to_batches(batch_size=max(PIECE_BYTES // 10 // (len(saved.schema) or 1), 1)):
        if is_flat:
            csv.write_csv(batch, text := io.BytesIO())
            yield text.getvalue()
        else:
            yield str(batch.to_pylist()).encode()


def _zlib_parts(content: bytes) -> bytes:
    unpacked = bytearray()
    for header in _ZLIB_HEADER.finditer(content):
        with suppress(zlib.error):  # Most such bytes start no stream.
            if (room := PIECE_BYTES - len(unpacked)) > 0:
                rest = memoryview(content)[header.start() :]
                unpacked += zlib.decompressobj().decompress(rest, room)
    return bytes(unpacked)


def _floats(content: bytes, width: int) -> Floats:
    """Return every run of `width` bytes that is a float of a plausible size, in either order."""
    raw = np.frombuffer(content, np.uint8)
    least, most = _TOP_BYTES[width]
    top = np.flatnonzero(((raw & 0x7F) >= least) & ((raw & 0x7F) <= most))
    found = []
    for order, starts in (">", top), ("<", top - width + 1):
        inside = starts[(starts >= 0) & (starts <= len(raw) - width)]
        if len(inside):
            words = np.lib.stride_tricks.sliding_window_view(raw, width)[inside]
            found.append(np.abs(words.view(f"{order}f{width}").ravel()).astype(np.float64))
    return np.concatenate(found) if found else np.empty(0)
