"""Read the numbers that stand in a file which a run read, leaving out comments and sentences."""

import json
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from repro.documents.reading import read_grids
from repro.paper.saved_files import Floats, arrow_pieces, binary_numbers, pieces_of
from repro.readers.text import ReadError

READ_ERRORS = (
    *(OSError, ValueError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile),
    tarfile.TarError,
    RuntimeError,  # An archive is encrypted, or packed in a way that Python lacks.
)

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
_ARROW_FORMATS = (".parquet", ".feather", ".arrow")
RESULT_FORMATS = (*SCRIPTS, *DOCUMENTS, ".json", ".yaml", ".yml", ".toml", ".log", ".out")
"""The files that seldom hold raw data."""
_CHUNK = re.compile(
    r"^[ \t]*(?:```+ ?\{|<<.*>>=).*\n([\s\S]*?)^[ \t]*(?:```+|@)[ \t]*$", re.MULTILINE
)
_HTML_COMMENT = re.compile(r"<!--[\s\S]*?-->")
_LATEX_COMMENT = re.compile(r"(?<!\\)%.*")
_NUMBER = re.compile(r"(?<![\w.])(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?")
_FORTRAN_EXPONENT = re.compile(r"D(?<=\dD)(?=[-+]\d)")
_PRINTS_DOCSTRING = re.compile(r"\b(?:print|write\w*)\(.*__doc__")
_WITH_COMMAS = re.compile(r"(?<![\d.,])\d{1,3}(?:(?:,|\{,\})\d{3})+(?:\.\d+)?(?![\d,])")
_DECIMAL_COMMA = re.compile(r"(?<![\d.,])\d+,\d+(?![\d.,])")
_UTF_16 = (b"\xff\xfe", b"\xfe\xff")


def numbers_in(path: Path, notebook_parts: Collection[str]) -> Iterator[Floats]:
    """Yield the sizes of a file's numbers in their order, piece by piece. Raises `READ_ERRORS`.

    Args:
        path: A script, a document, a table, or a binary file such as a saved fit.
        notebook_parts: What counts of a notebook: any of `code`, `markdown` and `outputs`.
    """
    suffix = path.suffix.lower()
    if suffix in _TABLE_FORMATS:
        with suppress(ReadError):  # A workbook that is too large is then searched as XML.
            boxes = (box for grid in read_grids(path) for row in grid.rows for box in row.boxes)
            yield numbers_of_text("\n".join(box.text for box in boxes))
            return
    if suffix in LITERATE + MARKUP or suffix in _CODE:
        yield numbers_of_text(_what_counts(_as_text(path.read_bytes()), suffix, notebook_parts))
    elif suffix in _ARROW_FORMATS:
        yield from (numbers_of_text(_as_text(piece)) for piece in arrow_pieces(path))
    elif suffix != ".pdf":  # One with no table is a figure.
        is_utf_16 = False
        for piece in pieces_of(path):
            is_utf_16 = is_utf_16 or piece.startswith(_UTF_16)
            is_binary = b"\0" in piece and not is_utf_16
            yield from binary_numbers(piece) if is_binary else [numbers_of_text(_as_text(piece))]


def _as_text(content: bytes) -> str:
    return content.replace(b"\0", b"").decode(errors="replace")  # Digits are ASCII, even in UTF-16.


def _what_counts(text: str, suffix: str, notebook_parts: Collection[str]) -> str:
    """Return a script or a document without its comments and sentences."""
    if suffix == ".ipynb":
        return "\n".join(_notebook_texts(text, notebook_parts))
    if suffix in _CODE:
        return _without_comments(text, suffix)
    parts = _CHUNK.split(text)
    if suffix in (".tex", ".rnw"):
        parts[::2] = (_LATEX_COMMENT.sub("", part) for part in parts[::2])
    parts[::2] = map(_without_sentences, parts[::2])
    parts[1::2] = (_without_comments(chunk, ".r") for chunk in parts[1::2])
    return "\n".join(parts)


def all_numbers_in(path: Path) -> Floats:
    """Return the sizes of all the numbers of a text file, with those of its sentences."""
    return numbers_of_text(path.read_text(errors="replace"))


def numbers_of_text(text: str) -> Floats:
    """Return the sizes of a text's numbers. A comma is read both as parting two and inside one."""
    found = _NUMBER.findall(_FORTRAN_EXPONENT.sub("e", text))
    found += [re.sub(r"[,{}]", "", digits) for digits in _WITH_COMMAS.findall(text)]
    if ";" in text[:1000] or "\t" in text[:1000]:
        found += [digits.replace(",", ".") for digits in _DECIMAL_COMMA.findall(text)]
    return np.array(found, dtype=np.float64)


def _without_comments(code: str, suffix: str) -> str:
    if suffix == ".py" and _PRINTS_DOCSTRING.search(code):
        suffix = ".sh"  # Only what follows a hash is then a comment.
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
