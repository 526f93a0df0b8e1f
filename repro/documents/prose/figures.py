"""Read the numbers in running text, each whole: with its sign, its separators and its unit."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from repro.documents import numbers

UNSPACED = "\u2e80-\ud7af"
"""Chinese, Japanese and Korean letters, which need no space before a number."""
_UNNAMED = re.compile("[\0-\x08\x0e-\x1f\ue002-\uf8ff\ufffd]")
"""A character of a font of its own, which may well be a minus."""
_SPACED_THOUSANDS = re.compile(
    r"(?:[$€£¥₹]\d{1,3}|(?<![\d.,])\d{1,3}(?=, 0\d\d))(?:, \d{3})+(?!\d)"
)
"""LaTeX prints `12,000` as `12, 000` in mathematics."""
_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹]|USD|EUR|GBP)"
_MINUS = re.compile(
    rf"(?:(?<![\w)\]%}}'’”×°–-])[-–]|(?<![\d%)])(?<![\d%)] )− ?|(?<=[\d%)] )−|(?<=[\d%][-–])[-–]"
    rf"|(?<=[{UNSPACED}])[-–]"
    r"|(?:(?<=[=(\[<>])|(?<=[=<>] )|(?<=\b(?:is|of|to|by|at) )|(?<=\b(?:was|are) ))[-–] )"
    rf"(?:{_CURRENCY} ?)?$"
)
"""A dash just before a number that is its minus, and not a hyphen or the middle of a range."""
_BOUND = re.compile(rf"(?:(?<![-=<>])[<>]=?|[≤≥]) ?\+?(?:{_CURRENCY} ?)?$")
"""A `<` or `>` just before a number, other than the head of an arrow."""
_UNIT = re.compile(
    r"\**(?:[ -]?(?P<percent>%|per ?cent(?:age[ -]points?)?\b|pct\b|pp\b|p\.p\.)"
    r"|[ -](?P<word>thousand|million|billion|trillion|mn|bn)s?\b"
    r"|(?-i:(?P<letter>[kKMBGT]|[mb]n))\b)",
    re.IGNORECASE,
)
"""What follows a number and scales it: a percent, a word such as `million`, or a letter."""
_RANGE = re.compile(rf" ?(?:[-–±/]|to|and|or|vs\.?) ?\+?{_CURRENCY}?")
"""What stands between two numbers that share a unit."""
YEAR = re.compile(r"1[6-9]\d\d|20\d\d|2100")
_NAME = re.compile(rf"(?:[^\W\d{UNSPACED}][-_]?|[A-Z]\.)$")
"""The end of a name that digits may follow."""
_LONGEST = 100


class Mention(NamedTuple):
    """One number, as the text prints it."""

    start: int
    unit: int
    end: int
    """Its places in the text: of its sign, of what follows its digits, and of its unit's end."""
    digits: str
    """With its separators, and with no sign."""
    is_negative: bool = False
    exponent: int = 0
    """Of scientific notation."""
    bound: str = ""
    """`<` or `>` where the text gives only a bound."""
    is_percent: bool = False
    magnitude: int = 0
    """6 where `million` follows it."""
    is_part: bool = False
    """Whether it is not the whole of a number: it has a power, or a sign that cannot be read."""

    @property
    def has_unit(self) -> bool:
        """Whether it has a unit of its own, as the start of `10 to 20%` has not."""
        return self.end > self.unit

    def readings(self) -> dict[str, str]:
        """Return it as plain decimal text, by each decimal mark that it can be read with."""
        if self.is_part or len(self.digits) > _LONGEST:
            return {}
        sign = "-" if self.is_negative else ""
        exponent = f"e{self.exponent}" if self.exponent else ""
        readings = numbers.readings(self.digits).items()
        return {mark: f"{sign}{digits}{exponent}" for mark, digits in readings}


def tidy(text: str) -> str:
    """Put text on one line, with one spelling for ligatures, spaces, superscripts and signs."""
    text = numbers.plain_typography(text)
    if not text.isascii():
        text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞₀-₉])", "_", text)
        text = unicodedata.normalize("NFKC", text.replace("∆", "Δ")).replace("⁄", "/")
    text = re.sub(r"(?<=\w[-–])\n\s*|(?<=\s-)\n(?=\d)", "", _UNNAMED.sub("\ufffd", text))
    text = re.sub(r"\^([-−]?\d+)", r"^{\1}", text)
    return _SPACED_THOUSANDS.sub(lambda found: found[0].replace(" ", ""), " ".join(text.split()))


def find_figures(text: str) -> list[Mention]:
    """List the numbers of tidy text in order. Those in a range share its unit: `10 to 20%`."""
    figures = [figure for found in numbers.numerals(text) for figure in _figures(text, found)]
    for index in range(len(figures) - 2, -1, -1):
        first, second = figures[index : index + 2]
        if first.has_unit or YEAR.fullmatch(first.digits):
            continue
        if _RANGE.fullmatch(text, first.end, second.start):
            figures[index] = first._replace(
                is_percent=second.is_percent, magnitude=second.magnitude
            )
    return figures


def ends_a_name(text: str, start: int) -> bool:
    """Say whether the digits at this place belong to a name, such as `F1`, `H-1B` or `A.2`."""
    return bool(_NAME.search(text, max(start - 2, 0), start))


def usual_decimal_mark(figures: list[Mention]) -> str:
    """Return `comma` if more numbers can only be read with a decimal comma than with a point."""
    only = [tuple(figure.readings()) for figure in figures if not figure.digits.isdecimal()]
    return "comma" if only.count(("comma",)) > only.count(("point",)) else "point"


def _figures(text: str, found: numbers.Numeral) -> Iterator[Mention]:
    """Yield the number that was found, or each of a list with no spaces: `[0.1,0.3]`."""
    start, digits = found.start, found.digits
    if "," in digits and _is_list(digits, text[max(start - 2, 0) : start]):
        *firsts, digits = digits.split(",")
        for each in firsts:
            yield _with_sign(text, Mention(start, start + len(each), start + len(each), each))
            start += len(each) + 1
    is_part = found.has_power and digits.isdecimal() and not YEAR.fullmatch(digits)
    figure = Mention(start, found.end, found.end, digits, exponent=found.exponent, is_part=is_part)
    unit = _UNIT.match(text, figure.end)
    if unit and (unit["percent"] or not ends_a_name(text, start)):
        magnitude = numbers.MAGNITUDES.get((unit["word"] or unit["letter"] or "").lower(), 0)
        figure = figure._replace(end=unit.end(), is_percent=not magnitude, magnitude=magnitude)
    yield _with_sign(text, figure)


def _is_list(digits: str, before: str) -> bool:
    """Say whether the commas among these digits part several numbers."""
    if before == "F(":  # The two degrees of freedom of a test.
        return True
    marks = numbers.readings(digits)
    return "point" not in marks and (before.endswith(("[", "{")) or "comma" not in marks)


def _with_sign(text: str, figure: Mention) -> Mention:
    """Give a number the minus and the bound that stand before it.

    A hyphen or a dash that is joined to what stands before it is no minus: `10-20`, `top-5`.
    """
    if text[max(figure.start - 1, 0) : figure.start] == "\ufffd":
        return figure._replace(start=figure.start - 1, is_part=True)
    if minus := _MINUS.search(text, max(figure.start - 7, 0), figure.start):
        figure = figure._replace(start=minus.start(), is_negative=True)
    if bound := _BOUND.search(text, max(figure.start - 8, 0), figure.start):
        return figure._replace(bound="<" if bound[0][0] in "<≤" else ">")
    return figure
