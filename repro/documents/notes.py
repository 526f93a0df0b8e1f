"""The words in and around a table: which are notes, which may hide a result, and what they say."""

import re
from itertools import pairwise

from repro.documents.grid import CAPTION
from repro.documents.printed import is_blank, is_number, is_setting, is_value
from repro.documents.table import Role

PANEL = re.compile(r"(?i:panel|part) ([A-Za-z]\d?|\d+|[IVX]+)\b|\(?[A-H][.)] \w|\([a-h]\) \w")
_NOTE = re.compile(r"\W{0,2}(notes?|sources?|signif\w*\.?( codes| levels?)?)\W{0,2}[:.]", re.I)
_MARKED = re.compile(r"[*†‡]+\s*([A-Za-z,/]|$)|p ?< ?0?\.\d+[,;]")
_LEVEL = r"(\d{1,2}(?:\.\d)? ?%|0?[.,]\d+)"
_LEGEND = re.compile(
    rf"(?<![*+†])([*+†]{{1,4}})\W{{0,4}}"
    rf"(?:p(?:-?value)? ?[<≤¡]=?|:|significant at\D{{1,20}}?) ?{_LEVEL}",
    re.I,
)
_R_LEGEND = re.compile(r"['‘](\*+)['’] (0\.\d+)")
_LISTED_LEGEND = re.compile(
    r"(?<!\*)(\*{1,3})[^\w*]+(\*{1,3})[^\w*]+(?:and )?(\*{1,3})(?!\*)\D{0,80}"
    r"([\d.]*\d)\D{1,16}?([\d.]*\d)\D{1,16}?([\d.]*\d) ?(%|percent)?"
)
_FREE_NUMBER = re.compile(r"(?<![^\W\d])(?<![^\W\d][-_@^])(?<![\d^])(?<!\^\{)\d|\d[.,]\d")
_PERIOD = re.compile(r"\b(1[6-9]|20)\d\d([-–/:.]{1,2}\d\d?\b|[qQmM]\d\d?){0,2}\b(?![.,]\d)")
_NOT_FINITE = re.compile(r"[-+]?(nan|inf|infinity|∞)|#[A-Z/0]+[!?]?", re.IGNORECASE)
_DEGREES = re.compile(r"\(\s*df\s*=[\d\s,;.]*\)")
_MEANINGS = {
    "standard_error": r"(?:standard|std\.?)[ -]?err|\bs\.?e\.?s?\b",
    "t_statistic": r"\b[tz][ -]{0,2}(?:stat|value|ratio|score)",
    "p_value": r"\bp[ -]{0,2}val",
    "interval": r"(?:confidence|credible) interval|\bCIs?\b",
    "sd": r"(?:standard|std\.?)[ -]?dev|\bs\.?d\.?s?\b",
}
_ENCLOSURE = re.compile(r"(parenthes|round bracket)|(curly|braces)|(bracket)|(±)", re.IGNORECASE)
_ENCLOSURES = (Role.ROUND, Role.CURLY, Role.SQUARE, Role.PLUS_MINUS)
_BASIS = re.compile(r"\b(based on|using|computed|calculated|from|with|adjusted)\b.*", re.I)


def is_note(text: str) -> bool:
    """Whether a line opens a table's notes."""
    text = _straight(text)
    return bool(_NOTE.match(text) or _MARKED.match(text) or _LEGEND.match(text))


def is_prose(text: str) -> bool:
    """Whether a line is a sentence, and not a label with its numbers."""
    words = re.findall(r"[^\W\d_]{2,}", text)
    tokens = text.split()
    ends_in_values = all(map(is_value, tokens[-2:])) or re.search(r"[:=] +[-<\d.]*\d\.\d", text)
    return len(words) >= 5 and len(words) > 3 * sum(map(is_value, tokens)) and not ends_in_values


def may_be_result(text: str) -> bool:
    """Whether a box that was not read as a number may be one: `3.l3` may, `ResNet-50` may not."""
    text = _PERIOD.sub("", _DEGREES.sub("", text)) if re.search(r"\d", text) else text
    return bool(_FREE_NUMBER.search(text) or _NOT_FINITE.fullmatch(text))


def may_hide_results(line: str, unsplit: bool) -> bool:
    """Whether a line with no columns may be a row of results, and not a heading or a note."""
    if is_note(line) or (is_setting(line) and not unsplit):
        return False
    if is_prose(line) and not (unsplit and ends_in_number(line)):
        return False
    if opening := CAPTION.match(line) or PANEL.match(line):
        rest = line[opening.end() :].split()
        return bool(rest) and all(map(is_value, rest)) and may_be_result(" ".join(rest))
    line = re.sub(r"\bp ?[<≤] ?0?\.(1|10|05|01|001)\b", "", _LEGEND.sub("", _straight(line)))
    if re.search(r"\d[.,]\d|(?<![\w.])\.\d", line):
        return True
    tokens = re.split(r"[\s,;|]+", line.strip())[1:]
    while unsplit and tokens and (is_value(tokens[-1]) or tokens[-1] == "ns"):
        if re.search(r"\d", tokens.pop()):
            return True
    return False


def has_results(text: str) -> bool:
    """Whether a line ends in values, of which one is a number."""
    words = text.split()
    if CAPTION.match(text.strip()) or (is_prose(text) and "." not in words[-1][:-1]):
        return False
    last = [word for word in words[1:] or words if not is_blank(word)][-2:]
    return any(is_number(word) and (len(words) > 1 or "." in word) for word in last)


def ends_in_number(line: str) -> bool:
    """Whether a line ends as a row with a long label does, and no sentence: in a bare number."""
    last = line.removesuffix(" ns").split()[-1:]
    return any(is_number(word) and not word.endswith(".") for word in last)


def ends_in_results(line: str) -> bool:
    """Whether a line ends in two values with a fraction among them, as no title does."""
    last = re.split(r"[\s;|]+", line.strip())[-2:]
    return all(map(is_value, last)) and bool(re.search(r"\.\d", " ".join(last)))


def bracket_meanings(notes: str) -> dict[Role, str]:
    """What notes such as "standard errors in parentheses" say. Doubt leaves a bracket out."""
    said: dict[Role, set[str]] = {}
    for sentence in re.split(r"(?<=[a-z)]{3})[.;]\s|\n", notes):
        found = list(_ENCLOSURE.finditer(sentence))
        edges = [0, *(mention.end() for mention in found), len(sentence)]
        clauses = [_meanings(sentence[a:b]) for a, b in pairwise(edges)]
        # "Errors are in parentheses", or else "In parentheses are errors".
        for mention, meanings in zip(found, clauses if clauses[0] else clauses[1:], strict=False):
            said.setdefault(_ENCLOSURES[(mention.lastindex or 1) - 1], set()).update(meanings)
    return {role: min(meanings) for role, meanings in said.items() if len(meanings) == 1}


def label_meanings(label: str) -> dict[Role, str]:
    """What a label such as `Mean (SD)` says of the brackets in its row or column."""
    patterns = {Role.ROUND: r"\(([^()]+)\)", Role.SQUARE: r"\[([^][]+)\]", Role.PLUS_MINUS: "±(.+)"}
    said = {role: _meanings(" ".join(re.findall(p, label))) for role, p in patterns.items()}
    return {role: min(meanings) for role, meanings in said.items() if len(meanings) == 1}


def _meanings(clause: str) -> set[str]:
    """In "t-statistics based on robust standard errors", only the first counts."""
    for text in (_BASIS.sub("", clause), clause):
        if found := {name for name, p in _MEANINGS.items() if re.search(p, text, re.IGNORECASE)}:
            return found
    return set()


def star_levels(notes: str) -> tuple[float, ...]:
    """The levels of one star, two stars and so on, if the notes give them all."""
    notes = _straight(notes)
    pairs = _LEGEND.findall(notes) or _R_LEGEND.findall(notes)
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


def _straight(text: str) -> str:
    return re.sub(r"[\^{}]", "", text).replace("∗", "*")
