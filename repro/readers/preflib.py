"""Read PrefLib's ordinal files (soc, soi, toc and toi) in the format of September 2022."""

import re
from collections import Counter
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from repro.readers.text import ReadError, decode, with_unix_newlines

Label = str | int
Ranking = list[Label | frozenset[Label]]

_KINDS = ("soc", "soi", "toc", "toi")
_NAME = re.compile(r"ALTERNATIVE NAME (\d+)")
_TIER = r"\s*(?:\d+|\{\s*(?:\d+\s*(?:,\s*\d+\s*)*)?\})\s*"
_ORDER = re.compile(rf"(\d+)\s*:({_TIER}(?:,{_TIER})*|\s*)")
_TIERS = re.compile(r"\d+|\{.*?\}")
_NUMBER = re.compile(r"\d+")


@dataclass(frozen=True)
class PrefLib:
    """The contents of a PrefLib file. Use as `combine(data.rankings, counts=data.counts)`."""

    rankings: list[Ranking]
    """Best first, with a frozenset for tied alternatives."""
    counts: list[int]
    alternatives: dict[int, str]
    """Each alternative's name by its number, whether or not anyone ranked it."""
    metadata: dict[str, str]
    """The other header fields, such as TITLE."""


def read_preflib(path: str | PathLike[str], *, names: bool = True) -> PrefLib:
    """Read a PrefLib file of rankings, and refuse one that contradicts its own header.

    Args:
        path: A soc, soi, toc or toi file.
        names: Label the alternatives by name, and not by number.

    Returns:
        The `rankings` and their `counts`, with the `alternatives` and the `metadata`.
    """
    try:
        return _parse(decode(Path(path).read_bytes()), names)
    except ReadError as error:
        raise ReadError(error.located(path), error.line) from None


def _parse(text: str, names: bool) -> PrefLib:
    lines = [(at, line.strip()) for at, line in enumerate(with_unix_newlines(text).split("\n"), 1)]
    alternatives, metadata = _header([(at, line) for at, line in lines if line.startswith("#")])
    labels: dict[str, Label] = {str(n): name if names else n for n, name in alternatives.items()}
    if len(set(labels.values())) < len(labels):
        raise ReadError("two alternatives share a name; pass names=False to label them by number")
    kind = metadata.get("DATA TYPE", "toi").lower()
    if kind not in _KINDS:
        raise ReadError(f"the data type is {kind!r}; only {', '.join(_KINDS)} hold rankings")
    orders = [_order(line, at, labels, kind) for at, line in lines if line and line[0] != "#"]
    if not orders:
        raise ReadError("the file holds no order")
    counts = [count for count, _ in orders]
    _check_total(metadata, "NUMBER ALTERNATIVES", len(alternatives))
    _check_total(metadata, "NUMBER VOTERS", sum(counts))
    return PrefLib([ranking for _, ranking in orders], counts, alternatives, metadata)


def _header(lines: list[tuple[int, str]]) -> tuple[dict[int, str], dict[str, str]]:
    """Return the alternatives' names by number, and the other fields."""
    alternatives, metadata = {}, {}
    for at, line in lines:
        field, colon, value = line[1:].partition(":")
        key = " ".join(field.upper().split())
        if match := _NAME.fullmatch(key):
            if int(match[1]) in alternatives:
                raise ReadError(f"alternative {match[1]} is named twice", at)
            alternatives[int(match[1])] = value.strip()
        elif colon:
            metadata[key] = value.strip()
    if not alternatives:
        raise ReadError(
            "no line starts with '# ALTERNATIVE NAME'; this is not a PrefLib file, "
            "or it is in the format from before September 2022"
        )
    return alternatives, metadata


def _order(line: str, at: int, labels: dict[str, Label], kind: str) -> tuple[int, Ranking]:
    """Read one line's count and ranking, and check it against the file's data type."""
    strict, complete = kind.startswith("s"), kind.endswith("c")
    if not (match := _ORDER.fullmatch(line)):
        raise ReadError(f"expected 'count: order', such as '3: 1,{{2,4}},3', not {line[:60]!r}", at)
    numbers = _NUMBER.findall(match[2])
    try:
        ranking: Ranking = [labels[number] for number in numbers]
    except KeyError as error:
        raise ReadError(f"the header names no alternative {error.args[0]}", at) from None
    if len(set(numbers)) < len(numbers):
        [(repeated, _)] = Counter(numbers).most_common(1)
        raise ReadError(f"alternative {repeated} is ranked twice", at)
    if complete and len(numbers) < len(labels):
        raise ReadError(f"a {kind} order ranks all {len(labels)}, not {len(numbers)}", at)
    if "{" in line:
        tiers = [[labels[n] for n in _NUMBER.findall(tier)] for tier in _TIERS.findall(match[2])]
        ranking = [frozenset(tier) if len(tier) > 1 else tier[0] for tier in tiers if tier]
    if strict and len(ranking) < len(numbers):
        raise ReadError(f"a {kind} order may not hold a tie", at)
    return int(match[1]), ranking


def _check_total(metadata: dict[str, str], key: str, found: int) -> None:
    if metadata.get(key, str(found)) != str(found):
        raise ReadError(f"{key} is {metadata[key]}, but the file holds {found}; is it cut short?")
