"""Tell which words in and around a table are notes, and which may hide a result."""

import re

from repro.documents.numbers import is_blank, is_number, is_setting, is_value, starts_like_number
from repro.documents.tables.grid import CAPTION, UNNAMED
from repro.documents.tables.legends import STAR_LEGEND, with_plain_stars

PANEL = re.compile(r"(?i:panel|part) ([A-Za-z]\d?|\d+|[IVX]+)\b|\(?[A-H][.)] \w|\([a-h]\) \w")
"""Opens the heading of a panel: `Panel B`, `Part II`, `B. Men` or `(b) Men`."""
_NOTE = re.compile(r"\W{0,2}(notes?|sources?|signif\w*\.?( codes| levels?)?)\W{0,2}[:.]", re.I)
_MARKED = re.compile(r"[*†‡]+\s*([A-Za-z,/]|$)|p ?< ?0?\.\d+[,;]")
"""Opens a note with its mark, or with a level such as `p < 0.1;`."""
_FREE_NUMBER = re.compile(r"(?<![^\W\d])(?<![^\W\d][-_@^])(?<![\d^])(?<!\^\{)\d|\d[.,]\d")
"""A digit that is no part of a name such as `ResNet-50`, or any fraction."""
_PERIOD = re.compile(r"\b(1[6-9]|20)\d\d([-–/:.]{1,2}\d\d?\b|[qQmM]\d\d?){0,2}\b(?![.,]\d)")
"""A year, alone or with a month, a quarter or a second year."""
_MONTH = r"(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_DAY = re.compile(rf"\b\d\d? {_MONTH},? \d{{4}}\b|\b{_MONTH} \d\d?,? \d{{4}}\b")
_NOT_FINITE = re.compile(r"[-+]?(nan|inf|infinity|∞)|#[A-Z/0]+[!?]?", re.IGNORECASE)
"""NaN, infinity, or a spreadsheet's error such as `#DIV/0!`."""
_NAME = re.compile(r"[^\W\d]{2}|^\d+[-–x×]+\d+$|^\d+/[A-Za-z]$")
"""Shows that a text with digits is a name: a word, a range or a size, or the like of `1/N`."""
_DEGREES = re.compile(r"\(\s*df\s*=[\d\s,;.]*\)")


def is_note(text: str) -> bool:
    """Say whether a line opens a table's notes."""
    text = with_plain_stars(text)
    return bool(_NOTE.match(text) or _MARKED.match(text) or STAR_LEGEND.match(text))


def is_prose(text: str) -> bool:
    """Say whether a line is a sentence, and not a label with its numbers."""
    words = re.findall(r"[^\W\d_]{2,}", text)
    tokens = text.split()
    ends_in_values = all(map(is_value, tokens[-2:])) or re.search(r"[:=] +[-<\d.]*\d\.\d", text)
    return len(words) >= 5 and len(words) > 3 * sum(map(is_value, tokens)) and not ends_in_values


def may_be_result(text: str) -> bool:
    """Say whether a box that is no number may be a result: `3.l3` may, `ResNet-50` may not."""
    if UNNAMED in text and not _NAME.search(text):
        return True
    if re.search(r"\d", text):
        text = _PERIOD.sub("", _DAY.sub("", _DEGREES.sub("", text)))
    return bool(_FREE_NUMBER.search(text) or _NOT_FINITE.fullmatch(text))


def is_remark(text: str) -> bool:
    """Say whether a box is a sentence, whose only numbers are whole ones among its words."""
    return len(re.findall(r"[^\W\d_]{2,}", text)) >= 5 and not re.search(r"[.·,]\d|^\W*\d", text)


def is_wordy(text: str) -> bool:
    """Say whether a text is words, and neither a number nor a misspelt one."""
    if is_number(text) or starts_like_number(text):
        return False
    name, _, value = text.partition("=")
    is_assignment = not re.search(r"\d", name) and is_setting(value.strip())
    return not may_be_result(text) or is_assignment or bool(_NAME.search(text))


def may_hide_results(line: str, unsplit: bool) -> bool:
    """Say whether a line with no columns may be a row of results, and not a heading or a note."""
    if is_note(line) or (is_setting(line) and not unsplit):
        return False
    if is_prose(line) and not (unsplit and ends_in_number(line)):
        return False
    if opening := CAPTION.match(line) or PANEL.match(line):
        rest = line[opening.end() :].split()
        return bool(rest) and all(map(is_value, rest)) and may_be_result(" ".join(rest))
    line = re.sub(
        r"\bp ?[<≤] ?0?\.(1|10|05|01|001)\b", "", STAR_LEGEND.sub("", with_plain_stars(line))
    )
    if re.search(r"\d[.,]\d|(?<![\w.])\.\d", line):
        return True
    tokens = re.split(r"[\s,;|]+", line.strip())[1:]
    while unsplit and tokens and (is_value(tokens[-1]) or tokens[-1] == "ns"):
        if re.search(r"\d", tokens.pop()):
            return True
    return False


def has_results(text: str) -> bool:
    """Say whether a line ends in values, of which one is a number."""
    words = text.split()
    if CAPTION.match(text.strip()) or (is_prose(text) and "." not in words[-1][:-1]):
        return False
    last = [word for word in words[1:] or words if not is_blank(word)][-2:]
    return any(is_number(word) and (len(words) > 1 or "." in word) for word in last)


def ends_in_number(line: str) -> bool:
    """Say whether a line ends in a bare number, as a long row does and no sentence."""
    last = line.removesuffix(" ns").split()[-1:]
    return any(is_number(word) and not word.endswith(".") for word in last)


def ends_in_results(line: str) -> bool:
    """Say whether a line ends in two values with a fraction among them, as no title does."""
    last = re.split(r"[\s;|]+", line.strip())[-2:]
    return all(map(is_value, last)) and bool(re.search(r"\.\d", " ".join(last)))
