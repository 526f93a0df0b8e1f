"""Read the tables of an RTF document, as Word, esttab, outreg2 and SAS write it."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field, replace

from repro.documents.formats.captions import picture, with_captions
from repro.documents.formats.equations import subscript, superscript
from repro.documents.formats.symbol_font import from_symbol_font
from repro.documents.tables.grid import Box, Grid, GridRow, with_picture
from repro.readers.text import ReadError

_TOKEN = re.compile(
    r"\\(?P<word>[A-Za-z]{1,32})(?P<value>-?\d{1,10})? ?|(?P<bytes>(?:\\'[0-9A-Fa-f]{2})+)"
    r"|\\(?P<symbol>.)|(?P<brace>[{}])|(?P<text>[^\\{}\n]+)|\n",
    re.DOTALL,
)
_SYMBOL_FONT = re.compile(r"\\f(\d{1,9})(?!\d)(?:\\[a-z]+\d* ?|\{\\\*[^{}]*\})*\s*Symbol;")
_CHARACTERS = {
    **{sign: sign for sign in "\\{}"},
    **dict.fromkeys(["~", "tab", "emspace", "enspace", "qmspace", "nestcell"], " "),
    **dict.fromkeys(["line", "nestrow"], "\n"),
    "_": "-",
    "endash": "–",
    "emdash": "—",
    "bullet": "•",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
}
_UNPRINTED = frozenset(
    {"*", "fonttbl", "colortbl", "stylesheet", "info", "footnote", "fldinst", "listtext", "pntext"}
    | {"nonshppict", "nonesttables"}
    | {edge + pages for edge in ("header", "footer") for pages in ("", "l", "r", "f")}
)
"""Groups whose text is no part of the body."""
_PICTURES = ("pict", "shppict", "object", "mmath")
_CELL_WORDS = ("clmrg", "clvmrg", "clbrdrt")
"""A cell that is merged with the one to its left, or the one above, or that has a rule above."""
_PICTURE_MARK = "\ufffc"


@dataclass(frozen=True)
class _Style:
    """What holds for the text of a group."""

    is_printed: bool = True
    is_hidden: bool = False
    script: str = ""
    in_symbol_font: bool = False
    stand_ins: int = 1
    r"""How many characters follow each `\uN`, for programs that do not know Unicode."""


@dataclass
class _Row:
    line: int = 1
    texts: list[str] = field(default_factory=list)
    edges: list[tuple[int, set[str]]] = field(default_factory=list)
    """The right edge of each cell, and which of `_CELL_WORDS` it has."""


def rtf_grids(source: str) -> list[Grid]:
    """Read each table, with its caption and notes. Raises `ReadError` if the file is cut short."""
    return with_captions(_Reader(source).read())


class _Reader:
    """Turns the control words of a document into its paragraphs, tables and pictures."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.symbol_fonts = {int(number) for number in _SYMBOL_FONT.findall(source)}
        self.code_page = "cp1252"
        self.styles = [_Style()]
        self.line = 1
        self.to_skip = 0
        self.in_table = False
        self.pieces: list[str] = []
        self.cell_words: set[str] = set()
        self.row = _Row()
        self.rows: list[_Row] = []
        self.blocks: list[Grid | str] = []

    def read(self) -> list[Grid | str]:
        at = 0
        while token := _TOKEN.search(self.source, at):
            at = token.end()
            self.line += token[0].endswith("\n")
            if token["word"] == "bin":
                at += max(int(token["value"] or 0), 0)
            elif token["brace"] == "{":
                self.styles.append(self.styles[-1])
            elif token["brace"]:
                self.styles.pop()
                self.to_skip = 0
            else:
                self._take(token)
            if len(self.styles) <= 1 and token["brace"]:
                self._end_paragraph()
                if not self.source.startswith(r"{\rtf", at := self._after_space(at)):
                    return self.blocks
        raise ReadError("this RTF document is cut short: a { is never closed", self.line)

    def _after_space(self, at: int) -> int:
        """Skip to the next document, since a program that appends tables may repeat the opening."""
        following = self.source.find(r"{\rtf", at)
        self.line += self.source.count("\n", at, max(following, at))
        return max(following, at)

    def _take(self, token: re.Match[str]) -> None:
        word = token["word"] or token["symbol"]
        if word == "*" and re.compile(r"\\(shppict|moMath)").match(self.source, token.end()):
            word = "pict"
        if not self.styles[-1].is_printed:
            return
        if word in _UNPRINTED or word in _PICTURES:
            self._write(_PICTURE_MARK if word in _PICTURES else "")
            self._restyle(is_printed=False)
        elif word in _CHARACTERS:
            self._write(_CHARACTERS[word])
        elif word:
            value = int(token["value"] or 1)
            self._set_style(word, value)
            self._lay_out(word, value)
        elif token["bytes"]:
            self._write_bytes(bytes.fromhex(token["bytes"].replace("\\'", "")))
        elif token["text"]:
            self._write(token["text"][self.to_skip :])
            self.to_skip = max(self.to_skip - len(token["text"]), 0)

    def _write_bytes(self, content: bytes) -> None:
        content, self.to_skip = content[self.to_skip :], max(self.to_skip - len(content), 0)
        try:
            code_page = "latin-1" if self.styles[-1].in_symbol_font else self.code_page
            self._write(content.decode(code_page, "replace"))
        except LookupError:
            raise ReadError(f"its code page {self.code_page} is not known", self.line) from None

    def _write(self, text: str) -> None:
        style = self.styles[-1]
        if style.is_hidden or not text:
            return
        text = from_symbol_font(text, style.in_symbol_font)
        if style.script == "super":
            text = superscript(text)
        elif style.script == "sub":
            text = subscript(text, "".join(self.pieces[-1:]))
        self.pieces.append(text)

    def _restyle(self, **changes: object) -> None:
        self.styles[-1] = replace(self.styles[-1], **changes)  # type: ignore[arg-type]

    def _set_style(self, word: str, value: int) -> None:
        match word:
            case "u":
                self._write("\ufffd" if 0xD800 <= value % 65_536 < 0xE000 else chr(value % 65_536))
                self.to_skip = self.styles[-1].stand_ins
            case "uc":
                self._restyle(stand_ins=max(value, 0))
            case "ansicpg":
                self.code_page = "mac-roman" if value == 10_000 else f"cp{value or 1252}"
            case "f":
                self._restyle(in_symbol_font=value in self.symbol_fonts)
            case "super" | "sub" | "nosupersub":
                self._restyle(script=word if value else "")
            case "up" if value:
                self._restyle(script="super")
            case "v" | "deleted":
                self._restyle(is_hidden=bool(value))
            case "plain":
                self.styles[-1] = _Style(stand_ins=self.styles[-1].stand_ins)

    def _lay_out(self, word: str, value: int) -> None:
        match word:
            case "pard" | "intbl":
                self.in_table = word == "intbl"
            case "par" | "\n" if self.in_table:
                self.pieces.append("\n")
            case "par" | "\n" | "page" | "sect":
                self._end_paragraph()
            case "trowd":
                self.row.edges, self.cell_words = [], set()
            case "cellx":
                self.row.edges.append((value, self.cell_words))
                self.cell_words = set()
            case "cell":
                self.row.line = self.row.line if self.row.texts else self.line
                self.row.texts.append(self._take_text())
            case "row":
                self.rows.append(self.row)
                self.row, self.in_table = _Row(edges=list(self.row.edges)), False
            case _ if word in _CELL_WORDS:
                self.cell_words.add(word)

    def _take_text(self) -> str:
        text, self.pieces = "".join(self.pieces).replace("}^{", ""), []
        return "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))

    def _end_paragraph(self) -> None:
        if self.row.texts:  # A row that was never ended.
            self._lay_out("row", 0)
        if self.rows:
            self.blocks.append(_grid(self.rows))
            self.rows = []
        first, *after_pictures = self._take_text().split(_PICTURE_MARK)
        self.blocks.append(first)
        for text in after_pictures:
            self.blocks += [picture(self.line), text]


def _grid(rows: list[_Row]) -> Grid:
    """Place the cells of each row in the columns of the row that has the most."""
    widest = max(rows, key=lambda row: len(row.texts))
    edges = sorted(edge for edge, _ in widest.edges)
    placed: list[list[Box]] = []
    tops: dict[int, tuple[int, int]] = {}  # By column: where the box is that a merged cell joins.
    for index, row in enumerate(rows):
        boxes: list[Box] = []
        column = 0
        for place, text in enumerate(row.texts):
            edge, words = row.edges[place] if place < len(row.edges) else (None, set())
            spans = edge is not None and edges and len(row.texts) < len(widest.texts)
            width = max(_nearest(edges, edge or 0) + 1 - column, 1) if spans else 1
            if "clmrg" in words and boxes and not text:
                boxes[-1] = replace(boxes[-1], width=boxes[-1].width + width)
            elif "clvmrg" in words and column in tops and not text:
                top, at = tops[column]
                placed[top][at] = replace(placed[top][at], height=index - top + 1)
            else:
                tops[column] = (index, len(boxes))
                box = Box(text.replace(_PICTURE_MARK, "").strip(), column, width)
                boxes.append(with_picture(box) if _PICTURE_MARK in text else box)
            column += width
        placed.append(boxes)
    laid_out = (
        GridRow(tuple(boxes), row.line, _is_ruled(row))
        for row, boxes in zip(rows, placed, strict=True)
    )
    return Grid(tuple(laid_out), lines=(rows[0].line, rows[-1].line))


def _nearest(edges: list[int], edge: int) -> int:
    after = min(bisect_left(edges, edge), len(edges) - 1)
    return min(after, max(after - 1, 0), key=lambda index: abs(edges[index] - edge))


def _is_ruled(row: _Row) -> bool:
    return bool(row.edges) and all("clbrdrt" in words for _, words in row.edges)
