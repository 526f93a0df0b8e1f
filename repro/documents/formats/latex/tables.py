"""Read the tables of a LaTeX source, with their numbers, labels, captions and notes."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace

from repro.documents.formats.latex.rows import tabular_rows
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


def latex_grids(source: str) -> list[Grid]:
    """Read every table of a document, a table's file or a bare run of rows.

    The tabulars under one caption are one table.
    """
    text = expand(with_unix_newlines(source))
    breaks = line_breaks(text)
    tabulars = _tabulars(text, 0, len(text))
    if not tabulars and r"\begin{document}" not in text:
        return [Grid(tabular_rows(text, 1), lines=(1, len(breaks) + 1))]
    starts = [tabular.start for tabular in tabulars]
    floats = list(_outermost(text, 0, len(text), _FLOAT))
    edges = [edge for each in floats for edge in (each.start, each.end)]
    loose = [each for each in tabulars if bisect_right(edges, each.start) % 2 == 0]
    grids, counter, form, at = [], 0, r"\arabic{table}", 0
    regions = sorted(floats + loose, key=lambda each: each.start)
    for region in regions:
        for change in _COUNTER.finditer(text, at, region.end):
            form = change["form"] or form
            if change["how"]:
                counter = int(change["count"]) + (counter if change["how"] == "addto" else 0)
        at = region.end
        held = tabulars[bisect_right(starts, region.start - 1) : bisect_right(starts, region.end)]
        if r"\ContinuedFloat" in text[region.start : region.end]:
            counter -= 1
        for grid, counts in _float_grids(text, region, held, breaks):
            counter += 1 if counts else 0
            if len(regions) == 1 and r"\begin{document}" not in text:
                grid = replace(grid, notes=f"{grid.notes} {_prose(text[region.end :])}".strip())
            grids.append(replace(grid, number=_number(form, counter) if counts else ""))
    return grids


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
        counts = not (inner or command[2] or repeated)
        found.append(_Caption(command.start(), end, values[-1], counts, inner))
    return found


def _float_grids(
    text: str, region: _Environment, tabulars: list[_Environment], breaks: list[int]
) -> Iterator[tuple[Grid, bool]]:
    """Yield the float's tables, one for each caption, and whether each has a number."""
    captions = _captions(text, region)
    mains = [caption for caption in captions if caption.counts]
    cuts = [caption.start for caption in mains[1:]]
    if tabulars and mains and mains[0].start > tabulars[0].end:  # The captions are below.
        cuts = [
            max([t.start for t in tabulars if c.end < t.start][:1] or [c.end]) for c in mains[:-1]
        ]
    for start, end in zip([region.start, *cuts], [*cuts, region.end], strict=True):
        held = [tabular for tabular in tabulars if start <= tabular.start < end]
        own = [caption for caption in captions if start <= caption.start < end]
        outer = [c for c in own if c.counts] or [c for c in own if not c.inner]
        main = outer[0] if outer else None
        inner = [caption for caption in own if caption.inner]
        if not held and main is None:
            continue
        parts, before = [], start
        for index, tabular in enumerate(held):
            line = line_at(breaks, tabular.start)
            between = _prose(_without(text, before, tabular.start, own)) if len(held) > 1 else ""
            title = _prose(inner[index].text) if len(inner) == len(held) else between[-200:]
            grid = _tabular_grid(text, tabular, own, breaks)
            heading = (GridRow((Box(title, 0),), line),) if title else ()
            parts.append(replace(grid, rows=heading + grid.rows))
            before = tabular.end
        grid = joined(parts) if parts else Grid(())
        notes = [grid.notes, _prose(_without(text, before, end, own))]
        notes += [_prose(c.text) for c in own if c is not main and not c.inner]
        named = _LABEL.search(text, main.start if main else start, end)
        named = named or _LABEL.search(text, start, end)
        lines = (line_at(breaks, start), line_at(breaks, end))
        grid = replace(grid, notes=" ".join(filter(None, notes)), lines=lines)
        grid = replace(grid, label=named[1] if named else grid.label)
        counts = main.counts if main else bool(grid.caption)
        yield replace(grid, caption=_prose(main.text) if main else grid.caption), counts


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


def _tabular_grid(
    text: str, tabular: _Environment, captions: list[_Caption], breaks: list[int]
) -> Grid:
    """Read one tabular, with the caption, label and notes that stand inside it."""
    width = re.compile(r"\s*(to|spread)\s*[^{]*").match(text, tabular.inside)
    values, at = arguments(text, width.end() if width else tabular.inside, _TABULARS[tabular.name])
    body = _without(text, at, tabular.stop, captions)
    body, notes = _without_repeats(_deluxe(body) if "deluxe" in tabular.name else body)
    line = line_at(breaks, at)
    try:
        rows = tabular_rows(body, line, values[-1])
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
