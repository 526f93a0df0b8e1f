"""Read results from the files that a run writes: JSON, tables and logs."""

import json
import os
import re
from typing import Any, NamedTuple

from repro.harness import limits
from repro.harness.errors import ResultError
from repro.harness.results.flatten import flatten
from repro.harness.results.values import Other, Printed, Results, Value, printed

_LEFT_OFF_BEFORE = re.compile(r"((?<![\w%)-])[-−]\.?|-?[\d.]*\d\.?)\Z")
_LEFT_OFF_AFTER = re.compile(r"(\.?\d+|\.?[eE][-+]?\d+)+")
_LEFT_OFF_THOUSANDS = re.compile(r"(,\d{3})+(?!\d)")


class Output(NamedTuple):
    """One entry of a spec's `outputs`."""

    name: str
    file: str
    """Relative to the working folder. Empty for what a command prints."""
    pattern: str = ""
    table: str = "{}"
    """The keys that say how to read it as a table, as JSON."""
    is_read: bool = True
    """False for a file or a folder that only a paper's ledger searches."""

    @property
    def key(self) -> str:
        """Tells it from the outputs of other cases that share the run."""
        return json.dumps(self)

    @property
    def is_table(self) -> bool:
        return not self.pattern and not self.file.lower().endswith((".json", ".jsonl"))


def read_output(output: Output, path: str, start: int = 0) -> Results:
    """Read a file's results, under the output's name. A log is read from the byte `start` on."""
    if output.is_table:
        from repro.harness.results.tables import read_table_output

        return flatten({output.name: read_table_output(path, json.loads(output.table))})
    if os.path.getsize(path) - start > limits.OUTPUT_FILE_BYTES:
        raise ResultError(f"it is over the limit of {limits.OUTPUT_FILE_BYTES:,} bytes")
    with open(path, "rb") as file:
        file.seek(start)
        content = file.read()
    if output.pattern:
        return match_log(output, content)
    try:
        if output.file.lower().endswith(".jsonl"):
            parsed = [parse_json(line) for line in content.splitlines() if line.strip()]
        else:
            parsed = parse_json(content)
    except (ValueError, RecursionError) as error:
        raise ResultError(f"it is not JSON ({error})") from None
    results = flatten({output.name: parsed})
    return results._replace(values={name: _unquoted(v) for name, v in results.values.items()})


def _unquoted(value: Value) -> Value:
    """Read a plain number in quotes, such as a formatted p-value, as a rounded number."""
    if isinstance(value, Other) and value.kind == "text":
        number = _printed(value.text)
        if isinstance(number, Printed) and number.digits == value.text:
            return number
    return value


def parse_json(content: bytes) -> Any:
    """Parse JSON, and refuse an object that gives one name twice."""
    return json.loads(content, object_pairs_hook=_without_repeats)


def match_log(output: Output, content: bytes) -> Results:
    """Find the one match of the pattern. Several groups give `name[group]`, and one `name`."""
    from repro.documents.decoding import decode

    text = decode(content).replace("\r\n", "\n")
    matches = re.finditer(output.pattern, text, re.MULTILINE)
    first, second = next(matches, None), next(matches, None)
    if first is None:
        raise ResultError(f"nothing in it matches the pattern {output.pattern}")
    if second:
        lines = " and ".join(str(text.count("\n", 0, m.start()) + 1) for m in (first, second))
        raise ResultError(f"the pattern must match once, and matches on the lines {lines}")
    _require_whole_numbers(first)
    groups: dict[Any, str | None] = dict(first.groupdict() or enumerate(first.groups()))
    if not first.groupdict() and len(groups) < 2:
        return flatten({output.name: _printed(first[len(groups)])})
    return flatten({output.name: {label: _printed(piece) for label, piece in groups.items()}})


def _require_whole_numbers(match: re.Match[str]) -> None:
    """Refuse a group that leaves off a number's sign, its exponent or some of its digits."""
    from repro.documents.numbers import lone_number

    for group in match.re.groupindex or range(1, match.re.groups + 1) or [0]:
        if not lone_number(piece := match[group] or "") or piece != piece.strip():
            continue
        start, end = match.span(group)
        before = match.string[max(0, start - limits.NUMBER_LENGTH) : start]
        after = match.string[end : end + limits.NUMBER_LENGTH]
        head = _LEFT_OFF_BEFORE.search(before) if piece[0] not in "+-<>" else None
        tail = _LEFT_OFF_AFTER.match(after) if piece[-1] != "%" else None
        if not tail and piece.isdecimal() and not before.endswith(","):
            tail = _LEFT_OFF_THOUSANDS.match(after)
        if head or tail:
            whole = (head[0] if head else "") + piece + (tail[0] if tail else "")
            raise ResultError(rf"the pattern takes {piece}, only a part of {whole}; try (\S+)")


def _printed(piece: str | None) -> Printed | float | str | None:
    """Read a piece of a log as a rounded number, if it is one. `12.5%` is 0.125."""
    from decimal import Decimal

    from repro.documents.numbers import lone_number

    if piece is None:
        return None
    text = piece.strip()
    if text.lower() in ("nan", "na"):
        return float("nan")
    number = lone_number(text) or lone_number(text.removesuffix("."))
    if number is None or abs(float(number.digits)) == float("inf"):
        return text
    digits = str(Decimal(number.digits).scaleb(-2)) if number.unit else number.digits
    return printed(digits, bound=number.bound)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for name, value in pairs:
        if name in entries:
            raise ResultError(f"two results have the name {name!r}")
        entries[name] = value
    return entries
