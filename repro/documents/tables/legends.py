"""Read what a table's notes and labels say that its brackets and stars mean."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from repro.documents.numbers import read
from repro.documents.tables.table import Role

_LEVEL = r"(\d{1,2}(?:\.\d)? ?%|0?[.,]\d+)"
STAR_LEGEND = re.compile(
    rf"(?<![*+†])([*+†]{{1,4}})\W{{0,4}}"
    rf"(?:p(?:-?value)? ?[<≤¡]=?|:|significant at\D{{1,20}}?) ?{_LEVEL}",
    re.I,
)
"""Stars and then their level: `** p<0.05`, or `** significant at 5%`."""
_R_LEGEND = re.compile(r"['‘](\*+)['’] (0\.\d+)")
"""One level as R prints it: `'**' 0.01`."""
_LISTED_LEGEND = re.compile(
    r"(?<!\*)(\*{1,3})[^\w*]+(\*{1,3})[^\w*]+(?:and )?(\*{1,3})(?!\*)\D{0,80}"
    r"([\d.]*\d)\D{1,16}?([\d.]*\d)\D{1,16}?([\d.]*\d) ?(%|percent)?"
)
"""Three runs of stars and then three levels: `*, ** and *** denote 10%, 5% and 1%`."""
_MEANINGS = {
    "standard_error": r"(?:standard|std\.?)[ -]?err|\bs\.?e\.?s?\b",
    "t_statistic": r"\b[tz][ -]{0,2}(?:stat|value|ratio|score)",
    "p_value": r"\bp[ -]{0,2}val",
    "interval": r"(?:confidence|credible) interval|\bCIs?\b",
    "sd": r"(?:standard|std\.?)[ -]?dev|\bs\.?d\.?s?\b",
}
"""The words for each thing that brackets may hold."""
_ENCLOSURE = re.compile(r"(parenthes|round bracket)|(curly|braces)|(bracket)|(±)", re.IGNORECASE)
"""The words for brackets and ±, with a group for each of `_ENCLOSURES`."""
_ENCLOSURES = (Role.ROUND, Role.CURLY, Role.SQUARE, Role.PLUS_MINUS)
_IMPOSSIBLE = dict.fromkeys(["standard_error", "sd"], re.compile("-"))
_IMPOSSIBLE["p_value"] = re.compile(r"-|(?!.*[eE]-)([2-9]|1\d|1\.0*[1-9])")
"""The digits that each statistic cannot start with."""
_BARE_P_VALUES = re.compile(
    r"\bp[ -]{0,2}values?\b(?:(?!parenthes|bracket|err)[^.;]){0,40}\b(below|under|beneath|italic)"
    r"(?![^.;]{0,60}(parenthes|bracket))",
    re.IGNORECASE,
)
_BASIS = re.compile(r"\b(based on|using|computed|calculated|from|with|adjusted)\b.*", re.I)
"""Starts a clause that says how a statistic was computed, and not what it is."""


def bracket_meanings(notes: str) -> dict[Role, str]:
    """Read notes such as "standard errors in parentheses".

    A kind of bracket that is given two meanings is left out.
    """
    said: dict[Role, set[str]] = {}
    for sentence in re.split(r"(?<=[a-z)]{3})[.;]\s|\n", notes):
        found = list(_ENCLOSURE.finditer(sentence))
        edges = [0, *(mention.end() for mention in found), len(sentence)]
        clauses = [_meanings(sentence[a:b]) for a, b in pairwise(edges)]
        # "Errors are in parentheses", or else "In parentheses are errors".
        for mention, meanings in zip(found, clauses if clauses[0] else clauses[1:], strict=False):
            said.setdefault(_ENCLOSURES[(mention.lastindex or 1) - 1], set()).update(meanings)
    return {role: min(meanings) for role, meanings in said.items() if len(meanings) == 1}


def without_contradicted(meanings: dict[Role, str], texts: Iterable[str]) -> dict[Role, str]:
    """Drop what notes say of a kind of bracket if a quarter of the numbers in it cannot be that.

    No standard error is negative, and no p-value is above 1.
    """
    counts: Counter[Role] = Counter()
    against: Counter[Role] = Counter()
    for contents in filter(None, map(read, texts)):
        for number in contents.numbers:
            counts[number.role] += 1
            impossible = _IMPOSSIBLE.get(meanings.get(number.role, ""))
            against[number.role] += bool(
                impossible and not number.upper and impossible.match(number.digits)
            )
    return {
        role: said for role, said in meanings.items() if 4 * against[role] < max(counts[role], 1)
    }


def announces_p_values(notes: str) -> bool:
    """Say whether notes put p-values under the estimates, and in no brackets."""
    return bool(_BARE_P_VALUES.search(notes))


def names_interval(label: str) -> bool:
    """Say whether a label such as `Range` or `95% CI` heads intervals."""
    return bool(re.search(_MEANINGS["interval"] + r"|\brange\b|\bIQR\b|min.{1,5}max", label, re.I))


def label_meanings(label: str) -> dict[Role, str]:
    """Read what a label such as `Mean (SD)` says of the brackets in its row or column."""
    if not re.search(r"[(\[±]", label):
        return {}
    patterns = {Role.ROUND: r"\(([^()]+)\)", Role.SQUARE: r"\[([^][]+)\]", Role.PLUS_MINUS: "±(.+)"}
    said = {role: _meanings(" ".join(re.findall(p, label))) for role, p in patterns.items()}
    return {role: min(meanings) for role, meanings in said.items() if len(meanings) == 1}


def _meanings(clause: str) -> set[str]:
    """Return the statistics that a clause names.

    In "t-statistics based on robust standard errors", only the first counts.
    """
    for text in (_BASIS.sub("", clause), clause):
        if found := {name for name, p in _MEANINGS.items() if re.search(p, text, re.IGNORECASE)}:
            return found
    return set()


def star_levels(notes: str) -> tuple[float, ...]:
    """Read the levels of one star, two stars and so on, if the notes give them all."""
    notes = with_plain_stars(notes)
    pairs = STAR_LEGEND.findall(notes) or _R_LEGEND.findall(notes)
    if listed := _LISTED_LEGEND.search(notes):
        pairs = [(listed[n], listed[n + 3] + ("%" if listed[7] else "")) for n in (1, 2, 3)]
    try:
        levels = {len(stars): _fraction(level) for stars, level in pairs if set(stars) == {"*"}}
    except ValueError:
        return ()
    ordered = tuple(levels.get(count, 1.0) for count in range(1, len(levels) + 1))
    return ordered if all(a > b for a, b in zip((1.0, *ordered), ordered, strict=False)) else ()


def _fraction(level: str) -> float:
    number = float(level.rstrip("% ").replace(",", "."))
    return number / 100 if "%" in level else number


def with_plain_stars(text: str) -> str:
    """Drop the markup of superscripts, and spell every star `*`."""
    return re.sub(r"[\^{}]", "", text).replace("∗", "*")
