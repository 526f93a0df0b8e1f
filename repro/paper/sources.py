"""Read the numbers that stand in a file which a run read, leaving out comments and sentences."""

import bz2
import gzip
import io
import json
import lzma
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from repro.documents.reading import read_grids

Floats = NDArray[np.float64]

MOST_BYTES = 10_000_000
"""A larger file is taken for raw data, and is not searched. So is the rest of one that unpacks."""
READ_ERRORS = (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)

_STRING = r"""\"\"\"[\s\S]*?\"\"\"|'''[\s\S]*?'''|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\\n])*'"""
_DOCSTRING = (
    r"""(?:\A|(?<=[^\s(\[,=+\\]))\s*\n[ \t]*(?:\"\"\"[\s\S]*?\"\"\"|'''[\s\S]*?''')[ \t]*$"""
)
_HASH = r"(?<![$\\])#.*"
_COMMENTS = {
    ".py": rf"{_DOCSTRING}|{_HASH}",
    ".r .jl .sh .bash .mk .smk .yaml .yml .toml": _HASH,
    ".do .ado .sas .sps": r"/\*[\s\S]*?\*/|(?<!\S)//.*|^[ \t]*\*.*",
    ".c .cpp .h .stan .js .java .rs .go": r"/\*[\s\S]*?\*/|//.*",
    ".m": r"%.*",
}
_CODE = {
    suffix: re.compile(rf"{comment}|({_STRING})", re.MULTILINE)
    for suffixes, comment in _COMMENTS.items()
    for suffix in suffixes.split()
}
"""By suffix, what matches a comment, or else a string in its one group."""
LITERATE = (".rmd", ".qmd", ".rnw", ".ipynb")
MARKUP = (".md", ".markdown", ".tex", ".html", ".htm")
SCRIPTS = (*(suffix for suffix in _CODE if suffix not in (".yaml", ".yml", ".toml")), *LITERATE)
DOCUMENTS = (*MARKUP, ".pdf", ".docx", ".rtf")
_TABLE_FORMATS = (".pdf", ".docx", ".xlsx", ".xlsm")
RESULT_FORMATS = (*SCRIPTS, *DOCUMENTS, ".json", ".yaml", ".yml", ".toml", ".log", ".out")
"""The files that seldom hold raw data."""
_CHUNK = re.compile(
    r"^[ \t]*(?:```+ ?\{|<<.*>>=).*\n([\s\S]*?)^[ \t]*(?:```+|@)[ \t]*$", re.MULTILINE
)
_HTML_COMMENT = re.compile(r"<!--[\s\S]*?-->")
_LATEX_COMMENT = re.compile(r"(?<!\\)%.*")
_NUMBER = re.compile(r"(?<![\w.])(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?")
_WITH_COMMAS = re.compile(r"(?<![\d.,])\d{1,3}(?:(?:,|\{,\})\d{3})+(?:\.\d+)?(?![\d,])")
_DECIMAL_COMMA = re.compile(r"(?<![\d.,])\d+,\d+(?![\d.,])")
_UNPACKERS = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}


def numbers_in(path: Path, notebook_parts: Collection[str]) -> Floats:
    """Return the sizes of a file's numbers, in the order of the file. Raises `READ_ERRORS`.

    Args:
        path: A script, a document, a table, or a binary file such as a saved fit.
        notebook_parts: What counts of a notebook: any of `code`, `markdown` and `outputs`.
    """
    suffix = path.suffix.lower()
    if suffix in _TABLE_FORMATS:
        boxes = (box for grid in read_grids(path) for row in grid.rows for box in row.boxes)
        return _numbers_of("\n".join(box.text for box in boxes))
    content = _unpacked(path.read_bytes())
    if b"\0" in content[:4096] and not content.startswith((b"\xff\xfe", b"\xfe\xff")):
        return _doubles(content)
    text = content.replace(b"\0", b"").decode(errors="replace")  # Digits are ASCII, even in UTF-16.
    if suffix == ".ipynb":
        text = "\n".join(_notebook_texts(text, notebook_parts))
    elif suffix in LITERATE + MARKUP:
        parts = _CHUNK.split(text)
        if suffix in (".tex", ".rnw"):
            parts[::2] = (_LATEX_COMMENT.sub("", part) for part in parts[::2])
        parts[::2] = map(_without_sentences, parts[::2])
        parts[1::2] = (_without_comments(chunk, ".r") for chunk in parts[1::2])
        text = "\n".join(parts)
    elif suffix in _CODE:
        text = _without_comments(text, suffix)
    return _numbers_of(text)


def all_numbers_in(path: Path) -> Floats:
    """Return the sizes of all the numbers of a text file, with those of its sentences."""
    return _numbers_of(path.read_text(errors="replace"))


def _numbers_of(text: str) -> Floats:
    """A comma may part two numbers or stand inside one, so both readings are listed."""
    found = _NUMBER.findall(text)
    found += [re.sub(r"[,{}]", "", digits) for digits in _WITH_COMMAS.findall(text)]
    if ";" in text[:1000] or "\t" in text[:1000]:
        found += [digits.replace(",", ".") for digits in _DECIMAL_COMMA.findall(text)]
    return np.array(found, dtype=np.float64)


def _without_comments(code: str, suffix: str) -> str:
    return _CODE[suffix].sub(
        lambda found: found[1] or "", "#\n" + code if suffix == ".py" else code
    )


def _without_sentences(markup: str) -> str:
    """Drop the lines of prose. They restate results, and cannot become a table of an output."""

    def is_prose(line: str) -> bool:
        words = len(re.findall(r"(?<![\w\\<])[^\W\d]{2,}", line))
        is_row = re.search(r"\||&(?!\w+;)|<t[dh]|\t", line)
        return not is_row and words >= max(8, 2 * len(_NUMBER.findall(line)))

    return "\n".join(
        line for line in _HTML_COMMENT.sub("", markup).split("\n") if not is_prose(line)
    )


def _notebook_texts(text: str, parts: Collection[str]) -> Iterator[str]:
    try:
        for cell in json.loads(text)["cells"]:
            source = "".join(cell.get("source", ""))
            if cell.get("cell_type") == "code":
                yield _without_comments(source, ".py")
            elif "markdown" in parts:
                yield _without_sentences(source)
            for output in cell.get("outputs", ()) if "outputs" in parts else ():
                shown = output.get("data", {})
                yield "".join(output.get("text", ""))
                yield from ("".join(shown[kind]) for kind in shown if kind.startswith("text/"))
    except (KeyError, TypeError, AttributeError):
        raise ValueError("it is no notebook") from None


def _unpacked(content: bytes) -> bytes:
    """Unpack a compressed file, as R and NumPy save theirs, up to the limit."""
    for start, unpacker in _UNPACKERS.items():
        if content.startswith(start):
            with unpacker(io.BytesIO(content)) as stream:  # type: ignore[operator]
                return bytes(stream.read(MOST_BYTES))
    if not content.startswith(b"PK\3\4"):
        return content
    unpacked = bytearray()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for member in archive.infolist():
            if len(unpacked) < MOST_BYTES and not member.flag_bits & 1:  # It is not encrypted.
                with archive.open(member) as stream:
                    unpacked += stream.read(MOST_BYTES - len(unpacked))
    return bytes(unpacked)


def _doubles(content: bytes) -> Floats:
    """Return every run of eight bytes that is a double of a plausible size, in either byte order.

    Pickles, R's files, Stata's, MATLAB's and NumPy's all store their numbers so.
    """
    raw = np.frombuffer(content, np.uint8)
    # The top byte holds the sign and most of the exponent: these are sizes from 5e-10 to 6e14.
    top = np.flatnonzero(((raw & 0x7F) >= 0x3E) & ((raw & 0x7F) <= 0x42))
    found = []
    for order, starts in (">", top), ("<", top - 7):
        inside = starts[(starts >= 0) & (starts <= len(raw) - 8)]
        if len(inside):
            words = np.lib.stride_tricks.sliding_window_view(raw, 8)[inside]
            found.append(np.abs(words.view(f"{order}f8").ravel()).astype(np.float64))
    return np.concatenate(found) if found else np.empty(0)
