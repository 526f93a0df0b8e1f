"""The `quotes` key: the numbers in a manuscript's sentences become published numbers."""

import os
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import cached_property, partial
from pathlib import Path
from textwrap import shorten
from typing import NamedTuple

from repro.documents.prose.figures import Mention, usual_decimal_mark
from repro.documents.prose.finding import QuotedPassage, Searcher, placeholders
from repro.documents.prose.reading import read_prose
from repro.harness.errors import nearest
from repro.harness.results.tables import unscaled
from repro.harness.spec import values
from repro.harness.spec.bands import parse_number
from repro.harness.spec.case import Number, Quote
from repro.harness.spec.nodes import Invalid, Node
from repro.harness.spec.numbers import WIDTH_KEYS, make_number, with_dispute
from repro.harness.spec.scaling import unscaled_number
from repro.harness.spec.values import Source
from repro.readers.text import ReadError

QUOTE_KEYS = ("file", "text", "band", "bands", "scale", "percent", "decimal")
OWN_BAND_KEYS = (*WIDTH_KEYS, "disputed", "ours")
"""The keys of an entry of a quote's `bands`."""
_NAMED_BY = 60
"""So many characters of a passage stand in the names of its numbers."""
Keys = Mapping[str, Node]


class Quoted(NamedTuple):
    """The checks that one entry of `quotes` makes."""

    numbers: list[Number]
    files: list[Path]
    """The manuscript, and the included files that the passage takes anything from."""


class _Manuscript:
    """A manuscript that is read once for all the quotes of a spec."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.searcher = Searcher(read_prose(path))
        self._without: dict[tuple[Path, ...], Searcher] = {}

    @cached_property
    def decimal_mark(self) -> str:
        return usual_decimal_mark(self.searcher.prose.figures)

    def sources(self, passage: str, found: QuotedPassage) -> list[Path]:
        """List the included files without which a passage would read otherwise."""
        included = self.searcher.prose.files[1:]
        if not included:
            return []
        from repro.documents.formats.latex.includes import needed_files

        return needed_files(included, partial(self._is_same_without, passage, found))

    def _is_same_without(self, passage: str, found: QuotedPassage, files: tuple[Path, ...]) -> bool:
        try:
            if files not in self._without:
                self._without[files] = Searcher(read_prose(self.path, frozenset(files)))
            return _as_printed(self._without[files].find(passage)) == _as_printed(found)
        except ReadError:
            return False


def _as_printed(found: QuotedPassage) -> list[Mention]:
    """Return a passage's numbers without their places, which other text may move."""
    return [figure._replace(start=0, unit=0, end=0) for figure in found.figures]


def read_quotes(node: Node, source: Source) -> tuple[Quoted, ...]:
    """Find each passage in its manuscript, and read the numbers at its placeholders."""
    read = (source.attempt("quote", _read_quote, item, source) for item in values.items(node))
    return tuple(quote for quote in read if quote)


def _read_quote(node: Node, source: Source) -> Quoted:
    keys = source.keys(node, QUOTE_KEYS)
    if "file" not in keys or "text" not in keys:
        raise Invalid("give the manuscript's `file`, and the `text` of a passage")
    passage = values.text(keys["text"], "a passage, in quotes if it starts with {")
    if not placeholders(passage):
        raise Invalid("write {name} where the number stands in the passage", keys["text"].line)
    path = values.file_beside(keys["file"], source)
    try:
        manuscript = source.once(_Manuscript, path)
        found = manuscript.searcher.find(passage)
    except ReadError as error:
        line = f", line {error.line}" if error.line else ""
        raise Invalid(f"{keys['file'].value}{line}: {error}", keys["text"].line) from None
    numbers = list(_numbers(keys, passage, found, manuscript, source))
    return Quoted(numbers, [path, *manuscript.sources(passage, found)])


def _numbers(
    keys: Keys, passage: str, found: QuotedPassage, manuscript: _Manuscript, source: Source
) -> Iterator[Number]:
    """Yield a check for the number at each placeholder, in the result's units."""
    prose, place = manuscript.searcher.prose, source.place(keys["text"].line)
    file = Path(os.path.normpath(values.text(keys["file"]))).as_posix()
    names = placeholders(passage)
    results = [name.lstrip("-− ") for name in names]
    bands = _bands(keys, results, source)
    for name, result, figure in zip(names, results, found.figures, strict=True):
        words = " ".join(prose.text[found.start : found.end].split())
        printed = prose.text[figure.start : figure.end]
        quote = Quote(result, file, manuscript.path, passage, prose.where(figure.start), words)
        factor, hint = _factor(keys, figure, printed)
        digits = _digits(keys, figure, manuscript, printed)
        value = parse_number(digits) if "scale" in keys else unscaled(parse_number(digits), factor)
        band = dict(bands[result]) | {"value": Node(str(value))}
        if figure.bound:
            band = {"value": band["value"], "max" if figure.bound == "<" else "min": band["value"]}
            band["why"] = Node("the manuscript gives a bound")
        label = f'{quote.label}"{shorten(passage, _NAMED_BY, placeholder="…")}"'
        number = make_number(label, band, place, pasted=True)
        later = (factor if "scale" in keys else Decimal(1)) * (1 if name == result else -1)
        number = with_dispute(unscaled_number(number, later), bands[result], source)
        yield number._replace(pasted=False, hint=hint, quote=quote)


def _bands(keys: Keys, results: list[str], source: Source) -> dict[str, Keys]:
    """Return the keys that set the band of each result."""
    shared = source.keys(keys["band"], WIDTH_KEYS) if "band" in keys else {}
    bands: dict[str, Keys] = dict.fromkeys(results, shared)
    for name, node in values.mapping(keys["bands"]).items() if "bands" in keys else ():
        if name not in bands:
            hint = nearest(name, results)
            raise Invalid(f"`bands` names no placeholder {name!r}{hint}", node.line)
        bands[name] = source.keys(node, OWN_BAND_KEYS)
    return bands


def _factor(keys: Keys, figure: Mention, printed: str) -> tuple[Decimal, str]:
    """Return what the result is multiplied by to give the digits, and advice in case of a miss."""
    percent = values.choice(keys["percent"], ("fraction", "points")) if "percent" in keys else ""
    if "scale" in keys:
        if not (scale := values.number(keys["scale"])):
            raise Invalid("`scale` cannot be zero", keys["scale"].line)
        return scale, ""
    if figure.is_percent and percent != "points":
        return Decimal(100), "a percent is a fraction unless the quote says `percent: points`"
    if figure.magnitude:
        hint = f"{printed} is read in full; `scale: 1` holds the digits alone"
        return Decimal(1).scaleb(-figure.magnitude), hint
    return Decimal(1), ""


def _digits(keys: Keys, figure: Mention, manuscript: _Manuscript, printed: str) -> str:
    """Read a number. `1,234` is ambiguous in a manuscript that mostly has decimal commas."""
    readings = figure.readings()
    if "decimal" in keys:
        mark = values.choice(keys["decimal"], ("point", "comma"))
        readings = {mark: readings[mark]} if mark in readings else {}
    if not readings:
        raise Invalid(f"{printed[:80]!r} cannot be read as one number", keys["text"].line)
    if len(set(readings.values())) > 1 and manuscript.decimal_mark == "comma":
        raise Invalid(f"{printed!r} is ambiguous; set `decimal:` to point or comma")
    return next(iter(readings.values()))
