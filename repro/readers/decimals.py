"""Tell whether numbers have a decimal point or a decimal comma, and drop their separators."""

import re
from collections import Counter
from collections.abc import Iterable

from repro.readers.text import ReadError

_PLAIN = re.compile(r"-?\d+(\.\d+)?", re.ASCII)
_DIGITS = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(,\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?"),
}
"""The digits that are a number under each decimal mark.

Commas may also group lakhs: `12,34,567`.
"""


def possible_marks(number: str) -> list[str]:
    """List the decimal marks with which this is a number."""
    digits = re.sub(r"^-|[eE].*", "", number)
    return [mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(digits)]


def decimal_mark(numbers: Iterable[tuple[str, int]], delimiter: str, advice: str = "") -> str:
    """Return the decimal mark that most of these (number, line) pairs can only be read with.

    If none decides, the mark is a point. But `1,234` then raises `ReadError` with `advice`, unless
    `delimiter` is a comma, and so does `1.234` if it is a semicolon.
    """
    foreign = {",": "", ";": ".,"}.get(delimiter, ",")
    votes: Counter[str] = Counter()
    doubtful = None
    for number, line in numbers:
        marks = possible_marks(number)
        if len(marks) == 1:
            votes[marks[0]] += 1
        elif marks and not doubtful and any(mark in number for mark in foreign):
            doubtful = ReadError(
                f"{number!r} is ambiguous: its mark may set off decimals or thousands{advice}",
                line,
            )
    if doubtful and not votes:
        raise doubtful
    return votes.most_common(1)[0][0] if votes else "."


def plain(number: str, mark: str) -> str:
    """Write a number with a decimal point and no separators. Raises `ValueError`."""
    if mark == "." and _PLAIN.fullmatch(number):
        return number
    if mark not in possible_marks(number):
        name = "point" if mark == "." else "comma"
        raise ValueError(f"{number!r} is not a number with a decimal {name}")
    return number.replace("," if mark == "." else ".", "").replace(mark, ".")
