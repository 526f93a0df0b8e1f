"""Read the tables of a LaTeX source, with their numbers, labels, captions and notes."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from repro.documents.formats.captions import picture
from repro.documents.formats.latex.columns import read_columns, siunitx_types
from repro.documents.formats.latex.rows import PICTURE, tabular_rows
from repro.documents.formats.latex.siunitx import Settings
from repro.documents.formats.latex.source import (
    arguments,
    expand,
    group,
    line_at,
    line_breaks,
    newlines,
)
from repro.documents.formats.latex.text import plain
from repro.documents.tables.grid import Box, Grid, GridRow, joined
from repro.documents.tables.labels import label
from repro.readers.text import ReadError, with_unix_newlines

_TABULARS = {
    **dict.fromkeys(["tabular", "array", "longtable", "supertabular", "xtabular", "tabu"], "[{"),
    **dict.fromkeys(["tblr", "longtblr", "talltblr", "booktabs", "longtabu", "NiceTabular"], "[{"),
    **dict.fromkeys(["longtable*", "deluxetable", "deluxetable*", "mpsupertabular"], "[{"),
    **dict.fromkeys(["tabular*", "tabularx", "tabulary", "xltabular", "NiceTabular*"], "[{[{"),
}
"""The arguments of each environment. The last is its columns."""
_TABULAR = re.compile("|".join(map(re.escape, _TABULARS)))
_FLOAT = re.compile(r"(?:sideways|wrap|margin|SC)?table\*?|threeparttable|ThreePartTable")
_BOX = re.compile(r"figure\*?|minipage|center")
_CAPTION_OF = re.compile(r"\\captionof\s*\{table\}")
_ENVIRONMENT = re.compile(r"\\(begin|end)\s*\{([A-Za-z]+\*?)\}")
_CAPTION = re.compile(
    r"\\(?:(sub)?caption|captionof\s*\{table\}|tablecaption|subfloat)(\*?)(?![a-z])"
)
_COUNTER = re.compile(
    r"\\(?P<how>set|addto)counter\s*\{table\}\s*\{(?P<count>-?\d{1,4})\}"
    r"|\\thetable\s*\}?\s*\{(?P<form>(?:[^{}]|\{[^{}]*\})*)\}"
)
"""A command that sets the table counter, or the form in which it prints."""
_DEEPEST_ARRANGING = 3
"""So many levels of tabulars may do nothing but arrange others."""
_NUMBER_CELL = re.compile(r"&[^&a-z]*\d[^&a-z]*(&|\\\\)")
"""A cell that has digits and no words."""
_STRAY_CELL = re.compile(
    r"(?<!\\)&[^&a-z\d]{0,20}\d[^&a-z]{0,40}?(?=&|\\\\|\\(?:cr|NN|ML|LL|tabularnewline)\b)"
)
_ALIGNED = re.compile(
    rf"{_TABULAR.pattern}|(?:\w*(?:align|eqnarray|matrix|Matrix|cases)\w*|equation|split|tikz\w+)\*?"
)
"""The environments in which `&` is at home."""
_LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
_FEET = re.compile(r"\\end(firsthead|head|foot|lastfoot)\b")
"""Ends a head or a foot of a longtable."""
_LAYOUT = re.compile(
    r"\\(?:begin|end)\s*\{[\w*]+\}(?:\[[^\]]*\])*(?:\{[^{}]*\})*|\\(?:label|newcolumntype)\{[^{}]*\}"
)
"""The edge of an environment, or a command that only names something."""


@dataclass(frozen=True)
class _Environment:
    name: str
    start: int
    inside: int
    """Just after its `\\begin{name}`."""
    stop: int
    """At its `\\end{name}`."""
    end: int


@dataclass(frozen=True)
class _Caption:
    start: int
    end: int
    text: str
    counts: bool
    """Whether it steps the table counter."""
    inner: bool


@dataclass(frozen=True)
class _Document:
    """An expanded source, with what holds for all its tables."""

    text: str
    breaks: list[int]
    settings: Settings
    column_types: dict[str, str]

    def line(self, place: int) -> int:
        return line_at(self.breaks, place)


def latex_grids(source: str) -> list[Grid]:
    """Read every table of a document, a table's file or a bare run of rows.

    The tabulars under one caption are one table.
    """
    text = expand(with_unix_newlines(source))
    document = _Document(text, line_breaks(text), Settings(text), siunitx_types(text))
    tabulars = _tabulars(text, 0, len(text))
    regions = _regions(text, tabulars)
    is_fragment = r"\begin{document}" not in text
    if is_fragment and not tabulars and not (regions and PICTURE.search(text)):
        return [Grid(tabular_rows(text, 1), lines=(1, len(document.breaks) + 1))]
    starts = [tabular.start for tabular in tabulars]
    grids, counter, at = [], _Counter(), 0
    for region in regions:
        counter.follow(text[at : region.end])
        at = region.end
        held = tabulars[
            bisect_right(starts, region.start - 1) : bisect_right(starts, region.end - 1)
        ]
        for grid, counts in _float_grids(document, region, held):
            grids.append(replace(grid, number=counter.step() if counts else ""))
    if is_fragment and len(regions) == 1:  # What follows a lone table is its notes.
        return [replace(g, notes=f"{g.notes} {_prose(text[at:])}".strip()) for g in grids]
    return grids


def stray_rows(text: str, start: int) -> Iterator[int]:
    r"""Yield where each run of rows with numbers starts that is in no tabular and no formula.

    `\ctable`, `\halign` and a document's own environments leave such rows in its expanded source.
    """
    known = list(_outermost(text, start, len(text), _ALIGNED))
    if not known and r"\begin{document}" not in text:
        return  # The text is a bare run of rows, which is read.
    edges = [start, *(edge for each in known for edge in (each.start, each.end)), len(text)]
    for left, right in zip(edges[::2], edges[1::2], strict=True):
        places = [found.start() for found in _STRAY_CELL.finditer(text, left, right)]
        if len(places) > 1:
            yield places[0]


def _regions(text: str, tabulars: list[_Environment]) -> list[_Environment]:
    r"""List in order the floats, the boxes that have `\captionof{table}`, and loose tabulars."""
    regions = list(_outermost(text, 0, len(text), _FLOAT))
    boxes = _outermost(text, 0, len(text), _BOX) if _CAPTION_OF.search(text) else ()
    captioned = [box for box in boxes if _CAPTION_OF.search(text, box.start, box.end)]
    for more in (captioned, tabulars):
        edges = sorted(edge for each in regions for edge in (each.start, each.end))
        regions += [
            each
            for each in more
            if (before := bisect_right(edges, each.start)) % 2 == 0
            and before == bisect_right(edges, each.end - 1)
        ]
    return sorted(regions, key=lambda each: each.start)


@dataclass
class _Counter:
    """LaTeX's counter of tables."""

    count: int = 0
    form: str = r"\arabic{table}"

    def follow(self, source: str) -> None:
        """Obey the commands in a stretch of source that change the count or its form."""
        for change in _COUNTER.finditer(source):
            self.form = change["form"] or self.form
            if change["how"]:
                self.count = int(change["count"]) + (self.count if change["how"] == "addto" else 0)
        self.count -= r"\ContinuedFloat" in source

    def step(self) -> str:
        """Count one more table, and return its number as it prints."""
        self.count += 1
        return _number(self.form, self.count)


def _outermost(text: str, start: int, end: int, names: re.Pattern[str]) -> Iterator[_Environment]:
    """Yield the environments with these names that no other of them holds.

    One left open runs on.
    """
    depth, opening = 0, None
    for found in _ENVIRONMENT.finditer(text, start, end):
        if not names.fullmatch(found[2]):
            continue
        if found[1] == "begin":
            depth, opening = depth + 1, opening or found
        elif opening and (depth := depth - 1) == 0:
            yield _Environment(opening[2], opening.start(), opening.end(), *found.span())
            opening = None
    if opening:
        yield _Environment(opening[2], opening.start(), opening.end(), end, end)


def _tabulars(text: str, start: int, end: int, depth: int = 0) -> list[_Environment]:
    """Find the tabulars in a stretch. One that only arranges others gives way to them."""
    found = []
    for outer in _outermost(text, start, end, _TABULAR):
        inner = list(_outermost(text, outer.inside, outer.stop, _TABULAR))
        tables = [each for each in inner if text.count("&", each.start, each.end) > 3]
        edges = [outer.inside, *(edge for each in tables for edge in (each.start, each.end))]
        own = "".join(
            text[a:b] for a, b in zip(edges[::2], [*edges[1::2], outer.stop], strict=True)
        )
        if tables and depth < _DEEPEST_ARRANGING and not _NUMBER_CELL.search(own):
            found += _tabulars(text, outer.inside, outer.stop, depth + 1)
        else:
            found.append(outer)
    return found


def _captions(text: str, region: _Environment) -> list[_Caption]:
    """Find the captions of a float, and tell those of its panels from its own."""
    parts = list(_outermost(text, region.inside, region.stop, re.compile("subtable|subfigure")))
    found: list[_Caption] = []
    for command in _CAPTION.finditer(text, region.start, region.end):
        subfloat = "subfloat" in command[0]
        values, end = arguments(text, command.end(), "[" if subfloat else "[{")
        inner = subfloat or bool(command[1]) or any(p.start < end < p.end for p in parts)
        repeated = found and region.name in _TABULARS
        if _BOX.fullmatch(region.name) and not inner and "captionof" not in command[0]:
            continue  # It is a figure's.
        counts = not (inner or command[2] or repeated)
        found.append(_Caption(command.start(), end, values[-1], counts, inner))
    return found


def _float_grids(
    document: _Document, region: _Environment, tabulars: list[_Environment]
) -> Iterator[tuple[Grid, bool]]:
    """Yield the float's tables, one for each caption, and whether each has a number."""
    captions = _captions(document.text, region)
    cuts = _cuts([caption for caption in captions if caption.counts], tabulars)
    for start, end in pairwise([region.start, *cuts, region.end]):
        held = [tabular for tabular in tabulars if start <= tabular.start < end]
        own = [caption for caption in captions if start <= caption.start < end]
        main = min((c for c in own if not c.inner), key=lambda c: not c.counts, default=None)
        if held or main:
            parts = _parts(document, start, held, own)
            if not held or (
                not _BOX.fullmatch(region.name) and _has_picture(document.text, start, end, held)
            ):
                parts.append(_unread(document, start, end))
            grid = _with_words(document, joined(parts), start, end, held, own, main)
            yield grid, main.counts if main else bool(grid.caption)


def _cuts(captions: list[_Caption], tabulars: list[_Environment]) -> list[int]:
    """List where each table of a float with several captions starts, but for the first."""
    if not tabulars or not captions or captions[0].start < tabulars[0].end:
        return [caption.start for caption in captions[1:]]
    return [  # The captions are below their tables.
        min([after.start, *(t.start for t in tabulars if t.start >= caption.end)])
        for caption, after in pairwise(captions)
    ]


def _parts(
    document: _Document, start: int, tabulars: list[_Environment], captions: list[_Caption]
) -> list[Grid]:
    """Read the tabulars of one table. The title of each is its subcaption or the text above."""
    inner = [caption.text for caption in captions if caption.inner]
    parts = []
    for index, tabular in enumerate(tabulars):
        title = _prose(inner[index]) if len(inner) == len(tabulars) else ""
        if len(inner) != len(tabulars) > 1:
            title = _prose(_without(document.text, start, tabular.start, captions))[-200:]
        grid = _tabular_grid(document, tabular, captions)
        heading = (GridRow((Box(title, 0),), document.line(tabular.start)),) if title else ()
        parts.append(replace(grid, rows=heading + grid.rows))
        start = tabular.end
    return parts


def _has_picture(text: str, start: int, end: int, tabulars: list[_Environment]) -> bool:
    """Say whether a stretch has a picture outside its tabulars."""
    edges = [start, *(edge for each in tabulars for edge in (each.start, each.end)), end]
    return any(PICTURE.search(text, a, b) for a, b in zip(edges[::2], edges[1::2], strict=True))


def _unread(document: _Document, start: int, end: int) -> Grid:
    """Return what stands for the part of a table that is no tabular."""
    grid = picture(document.line(start))
    if PICTURE.search(document.text, start, end):
        return grid
    return replace(grid, unreadable="it has no tabular; give the PDF, or the file that it includes")


def _with_words(
    document: _Document,
    grid: Grid,
    start: int,
    end: int,
    tabulars: list[_Environment],
    captions: list[_Caption],
    main: _Caption | None,
) -> Grid:
    """Give a table its lines, its main caption, its label, and the text after it as notes."""
    text = document.text
    after = tabulars[-1].end if tabulars else start
    notes = [grid.notes, _prose(_without(text, after, end, captions))]
    notes += [_prose(each.text) for each in captions if each is not main and not each.inner]
    named = _LABEL.search(text, main.start if main else start, end) or _LABEL.search(
        text, start, end
    )
    return replace(
        grid,
        caption=_prose(main.text) if main else grid.caption,
        label=named[1] if named else grid.label,
        notes=" ".join(filter(None, notes)),
        lines=(document.line(start), document.line(end)),
    )


def _without(text: str, start: int, end: int, captions: list[_Caption]) -> str:
    """Return the source between two places, with its captions taken out."""
    kept = []
    for caption in captions:
        if start <= caption.start < end:
            kept += [text[start : caption.start], newlines(text[caption.start : caption.end])]
            start = caption.end
    return "".join(kept) + text[start:end]


def _prose(source: str) -> str:
    """Return the words of source whose groups and environments may open or close outside it."""
    source = re.sub(r"\\(?:resize|scale|adjust)box\*?(\{[^{}]*\}){1,2}", "", source[:20_000])
    source = re.sub(r"\\newcolumntype.*", "", source)
    return label(plain(_LAYOUT.sub(" ", source)))


def _tabular_grid(document: _Document, tabular: _Environment, captions: list[_Caption]) -> Grid:
    """Read one tabular, with the caption, label and notes that stand inside it."""
    text = document.text
    width = re.compile(r"\s*(to|spread)\s*[^{]*").match(text, tabular.inside)
    values, at = arguments(text, width.end() if width else tabular.inside, _TABULARS[tabular.name])
    body = _without(text, at, tabular.stop, captions)
    body, notes = _without_repeats(_deluxe(body) if "deluxe" in tabular.name else body)
    line = document.line(at)
    try:
        columns = read_columns(values[-1], document.column_types, document.settings.at(at))
        rows = tabular_rows(body, line, values[-1], columns)
    except ReadError as error:
        raise ReadError(f"{error}, in the table that starts here", line) from None
    keys = {}
    for key in re.finditer(r"\b(caption|label|note\{[^{}]*\})\s*=", values[0]):
        keys[key[1]] = group(values[0], key.end())[0] or ""
    notes += "".join(f" {value}" for key, value in keys.items() if key.startswith("note"))
    caption = _prose(keys.get("caption", ""))
    return Grid(rows, "", keys.get("label", ""), caption, _prose(notes))


def _without_repeats(body: str) -> tuple[str, str]:
    """Return a longtable's rows without the head that pages repeat, and its feet's text."""
    *pieces, rows = _FEET.split(body)
    kinds = pieces[1::2]
    head, notes = "", ""
    for piece, kind in zip(pieces[::2], kinds, strict=True):
        is_head = kind == ("firsthead" if "firsthead" in kinds else "head")
        has_results = "foot" in kind and re.search(r"&[^&a-z]*\d", piece)
        head += piece if is_head or has_results else newlines(piece)
        notes += piece if "foot" in kind else ""
    return head + rows, notes


def _deluxe(body: str) -> str:
    r"""Rewrite the body of an AASTeX table as plain rows.

    Its header is in `\tablehead`, and its rows follow `\startdata`.
    """
    before, _, rest = body.partition(r"\startdata")
    start = before.find(r"\tablehead")
    head = group(before, start + len(r"\tablehead"))[0] or "" if start >= 0 else ""
    lost = "\n" * (before.count("\n") - head.count("\n"))
    return rf"{head}\\{lost}\hline " + rest.partition(r"\enddata")[0]


def _number(form: str, count: int) -> str:
    r"""Print a table's count in the form that `\thetable` has, such as `A\arabic{table}`."""
    tens, units = divmod(max(count, 0) % 40, 10)
    roman = "X" * tens + ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"][units]
    styles = {"arabic": str(count), "Roman": roman, "Alph": chr(ord("A") + (count - 1) % 26)}
    form = re.sub(r"\\(arabic|Roman|Alph)\s*\{table\}", lambda style: styles[style[1]], form)
    return plain(re.sub(r"\\(thesection|Alph\s*\{section\})", "A", form))
