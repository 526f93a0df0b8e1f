"""Read the numbers in one box of a table, as papers print them, and keep every digit."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from repro.documents.tables.table import Role
from repro.readers.decimals import possible_marks

_LONGEST = 200
"""A box with more characters is no number."""
_PLAIN = re.compile(r"-?\d+(\.\d+)?", re.ASCII)
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("−–—‐‑‒﹣－", "-")
    | dict.fromkeys("∗⁎⋆＊", "*")
    | dict(zip("（）％．０１２３４５６７８９", "()%.0123456789", strict=True))
)
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ᵃᵇᶜᵈᵉ", "0123456789-+abcde")
_EXPONENT = r"\^ ?\{?\(?([-+]?) ?(\d+)\)?\}?"
_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"[^\S\n]+", " "),
        (r"\+/?-", "±"),
        (r"(?<=\de[-+]) ", ""),
        (rf"(?<=\d) ?[×x·⋅*] ?10{_EXPONENT}", r"e\1\2"),
        (rf"(?<![\d.,])10{_EXPONENT}", r"1e\1\2"),
        (r"[_^]\{? ?(±[^{}]*|\([\d.,]*[.,]\d+\))\}?", r" \1"),
        (r"(?<=[\d*])_ ?(?=\d*\.\d)", " ±"),
        (r"\^\{([^{}*]*)(\*+)([^{}]*)\}", r"\2^{\1\3}"),
        # A footnote's mark. A power of 2 and a raised fraction are none.
        (r"(?<!^2)\^(\{[^{}.]{0,8}\}|\w{1,2}(,\w)*(?![\d.]))|\^\{?[a-z]?\}|\^(?![\d{+-])", "†"),
        (r"(?<=\d)[ '’](?=\d{3}(?![\d]))(?<![.]\d.)(?<![.]\d\d.)", ""),
        (r"(?<![\d.])--(?=\.?\d)", "-"),
    ]
]
"""Replacements, made in order, that leave one spelling of ±, exponents, marks and thousands."""
_MARKS = r"*†‡§¶#↑↓▲▼△▽⇑⇓✝♦◊♣♠•°∘"
"""The signs of significance and of footnotes that may stand around a number."""
_UNITS = (
    "%|‰|pp|p\\.p\\.|bps?|[kKMBGT]|bn|mn|[x×]|[mµμnu]?s|secs?|mins?|m|h|hrs?|hours?|days?|years?"
    "|weeks?|months?|thousand|million|billion"
    "|[kKMGT]i?[Bb]|[kcmµμn]m|[kmµμ]?g|dB|[kMG]?Hz|fps|FPS|[kM]?W|[MGT]FLOP[sS]?|°C|[€£$]"
)
_NUMBER = re.compile(
    rf"[{_MARKS} ]*(?P<bound><=?|>=?|[≤≥])? ?[~≈∼]? ?(?P<sign>[-+])? ?(?P<currency>[$€£¥])? ?"
    r"(?P<inner_sign>-)?(?P<digits>(?=[.,]?\d)[\d.,]*\d|\d+\.)(?P<exponent>[eE][-+]?\d+)?"
    rf"\** ?(?P<unit>{_UNITS})?(?:[a-f](?:,[a-f])*| ?n\.?s\.?| ?\.| ?\+{{1,3}})?[{_MARKS}, ]*",
    re.ASCII,
)
"""One number, with the bound, sign and currency before it, and the unit and marks after it."""
_STATED = re.compile(r"\s*(p|t|z|se|s\.e\.|sd)\s*(?:[=:]|(?=[<>≤≥]))\s*(.*)", re.IGNORECASE)
"""A number that says what it is: `p = 0.03`."""
_STATED_ROLES = {"p": Role.P_VALUE, "t": Role.T_STATISTIC, "z": Role.T_STATISTIC, "sd": Role.SD}
_TAIL = re.compile(
    r"\s*(?:(?P<open>[(\[{])(?P<inside>[^()\[\]{}]*)[)\]}](?P<percent>%?)"
    rf"|±(?P<spread>[^()\[\]{{}}±]+))(?P<marks>[{_MARKS}+ ]*)"
)
"""What follows an estimate: one pair of brackets, or ± and a spread."""
_BRACKETS = {"(": Role.ROUND, "[": Role.SQUARE, "{": Role.CURLY}
_PARTS = re.compile(r"(?:[/|]|\n(?!\s*[(\[{±*]))(?![^(\[]*[)\]])")
"""Parts the numbers of one box, as in `88.5/84.3`, but not inside brackets or before an error."""
_BETWEEN_ENDS = [re.compile(p) for p in (r";", r", ", r" to ", r",", r"(?<=[\d%]) ?--? ?", r" ")]
"""What may part the two ends of an interval, the surest first."""
_DATE = re.compile(r"\d{1,4}/\d\d?/(19|20)\d\d|(19|20)\d\d/\d\d?(/\d\d?)?")
_NO_VALUE = re.compile(r"[(\[]? ?(-*|\.{1,3}|…|·|/|_+|n/a|na|n\.a\.?|<na>) ?[)\]]?")
_SETTING = re.compile(
    r"[-+−<>≤≥$]? ?(\d[\d,]*(\.0+)?|\d?\.(0*\d|\d5|9+\d5?|\d?[27]5)0*|\d\d\.5|\de-?\d+)"
    r" ?[%×A-Za-z]*"
)
"""A round number: a whole one, or a fraction such as 0.1, 0.25, 0.99 or 1e-3."""
_FLAGS = re.compile(
    r"yes|no|(?-i:[YNXx])|true|false|[✓✔✗✘×√☑✅❌]\ufe0f?|included|none", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Printed:
    """One number, before the table has said what its brackets and its commas mean."""

    digits: str
    role: Role = Role.ESTIMATE
    """An unknown role tells its kind of bracket."""
    unit: str = ""
    bound: str = ""
    stars: int = 0
    part: int = 0
    upper: str = ""
    """The other end, if this is an interval."""


@dataclass(frozen=True, slots=True)
class Contents:
    """The numbers that one box holds."""

    numbers: tuple[Printed, ...]
    remarks: tuple[str, ...] = ()
    """What stands in brackets after them and is no number, such as `(df = 30)`."""

    @property
    def is_error(self) -> bool:
        """Whether all of it qualifies an estimate that stands elsewhere, as `(0.12)` does."""
        return all(number.role is not Role.ESTIMATE for number in self.numbers)


def is_blank(text: str) -> bool:
    """Say whether a text is empty, or a dash or the like that stands for no value."""
    if text[-1:].isdecimal():
        return False
    return bool(_NO_VALUE.fullmatch(text.strip().translate(_TYPOGRAPHY).lower()))


def is_flag(text: str) -> bool:
    """Say whether a text is Yes, No, a tick or the like."""
    return bool(_FLAGS.fullmatch(text))


def yes_or_no(text: str) -> str:
    """Return `Yes` or `No` for their usual spellings, ticks and crosses, and else nothing."""
    text = text.rstrip("\ufe0f").lower()
    if text in ("yes", "y", "x", "true", "included", *"✓✔√☑✅"):
        return "Yes"
    return "No" if text in ("no", "n", "false", *"✗✘❌") else ""


def is_setting(text: str) -> bool:
    """Say whether a number is round, as chosen ones are: a year, a quantile, a rate."""
    return bool(_SETTING.fullmatch(text))


def is_number(text: str) -> bool:
    """Say whether a text reads as one or more numbers."""
    return read(text) is not None


def is_error(text: str) -> bool:
    """Say whether a text only qualifies an estimate that stands elsewhere, as `(0.12)` does."""
    contents = read(text)
    return bool(contents and contents.is_error)


def starts_like_number(text: str) -> bool:
    """Say whether a text is `NaN`, or starts as a fraction or a time does."""
    return bool(re.match(r"\W{0,3}\d*[.,:]\d|\W?nan\W?$", text, re.IGNORECASE))


def is_value(text: str) -> bool:
    """Say whether this is something that a column of results holds."""
    return is_number(text) or is_blank(text) or is_flag(text)


@lru_cache(maxsize=1 << 16)
def read(text: str) -> Contents | None:
    """Read the numbers in a box, or return None if it holds anything else."""
    if _PLAIN.fullmatch(text):
        return Contents((Printed(text),))
    if len(text) > _LONGEST or not re.search(r"\d", text) or _DATE.fullmatch(text):
        return None
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ᵃᵇᶜᵈᵉ]+", lambda up: f"^{{{up[0].translate(_RAISED)}}}", text)
    text = text.translate(_TYPOGRAPHY).strip()
    for pattern, replacement in _SPELLINGS:
        text = pattern.sub(replacement, text)
    parts = _PARTS.split(text)
    numbers: list[Printed] = []
    remarks: list[str] = []
    for place, part in enumerate(parts, 1):
        if is_blank(part):
            continue
        found = _read_part(part.replace("\n", " ").strip())
        if found is None:
            return None
        numbers += [replace(n, part=n.part or place) if parts[1:] else n for n in found.numbers]
        remarks += found.remarks
    return Contents(tuple(numbers), tuple(remarks)) if numbers else None


def _read_part(text: str) -> Contents | None:
    """Read an estimate, and then whatever follows it in brackets or after ±."""
    head = re.split(r"[(\[{±]", text, maxsplit=1)[0]
    numbers: list[Printed] = []
    remarks = []
    if not is_blank(head):
        estimate = _number(head, Role.ESTIMATE) or _stated(head)
        estimate = estimate or (_interval(head, Role.LOW) if _is_range(head) else None)
        if estimate is None:
            return None
        numbers.append(estimate)
    at = len(head)
    while at < len(text):
        tail = _TAIL.match(text, at)
        if tail is None:
            return None
        at = tail.end()
        inside = (tail["spread"] or tail["inside"] + tail["percent"]).strip()
        if found := _enclosed(inside, _BRACKETS.get(tail["open"], Role.PLUS_MINUS)):
            numbers += [replace(n, stars=n.stars + tail["marks"].count("*")) for n in found]
        elif not is_blank(inside):
            remarks.append(tail[0].strip())
    return Contents(tuple(numbers), tuple(remarks)) if numbers else None


def _is_range(text: str) -> bool:
    """Say whether a text is an interval, as `0.40-0.64` is and the label `1990-2010` is not."""
    return bool(re.fullmatch(r"-?\d*\.\d+%?( ?--? ?|, | ?; ?| to )-?\d*\.\d+%?", text.strip()))


def _enclosed(text: str, role: Role) -> list[Printed]:
    """Read what stands in brackets or after ±: a number, an interval, or several with slashes."""
    if text.startswith("±"):
        text, role = text[1:], Role.PLUS_MINUS
    single = _number(text, role)
    if single and possible_marks(single.digits):
        return [single]
    if found := _stated(text) or _interval(text, role):
        return [found]
    parts = [_number(part, role) for part in text.split("/")]
    numbers = [replace(number, part=place) for place, number in enumerate(parts, 1) if number]
    return numbers if len(numbers) == len(parts) > 1 else []


def _number(text: str, role: Role) -> Printed | None:
    found = _NUMBER.fullmatch(text.strip())
    if found is None:
        return None
    sign = "-" if "-" in (found["sign"], found["inner_sign"]) else ""
    bound = {"≤": "<", "≥": ">"}.get(found["bound"]) or (found["bound"] or "")[:1]
    digits = sign + found["digits"] + (found["exponent"] or "")
    return Printed(digits, role, found["unit"] or found["currency"] or "", bound, text.count("*"))


def _stated(text: str) -> Printed | None:
    """Read a number that says what it is: `p = 0.03`."""
    found = _STATED.fullmatch(text)
    if found is None:
        return None
    return _number(found[2], _STATED_ROLES.get(found[1].lower(), Role.STANDARD_ERROR))


def _interval(text: str, role: Role) -> Printed | None:
    """Read two numbers as the ends of an interval, or return None."""
    for between in _BETWEEN_ENDS:
        ends = [_number(end, role) for end in between.split(text.strip(), maxsplit=1)]
        low, high = ends[0], ends[-1]
        if len(ends) < 2 or low is None or high is None:
            continue
        if possible_marks(low.digits) and possible_marks(high.digits):
            return replace(low, upper=high.digits, unit=low.unit or high.unit)
    return None
