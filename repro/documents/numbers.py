"""The one grammar of printed numbers, for tables, prose and logs. Every printed digit is kept.

`plain_typography` gives each sign one spelling, and `numerals` finds the digits and the exponent of
each number. Prose builds on those two. `lone_number` reads a piece of a log, and `read` reads a box
of a table, which may hold an estimate with its stars, its error and its interval.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from repro.documents.tables.table import Role
from repro.readers.decimals import plain, possible_marks

MAGNITUDES = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "million": 6, "t": 12, "trillion": 12}
MAGNITUDES |= {"b": 9, "bn": 9, "g": 9, "billion": 9}
"""The power of ten that each word or letter after a number stands for, in lower case."""
_LONGEST = 200
"""A text with more characters is no number."""

_SIGNS = str.maketrans(
    dict(zip("‐‑‒﹣－➖˗⩽⩾∕∗⁎⋆＊⋅∙", "--–−−−−≤≥/****··", strict=True))
    | dict(zip("（）％．０１２３４５６７８９", "()%.0123456789", strict=True))
    | dict.fromkeys("\xad\u200b\u200c\u200d\u200e\u200f\u2060\u2061\u2062\u2063\u2064\ufeff")
)
_DASHES = str.maketrans("−–—", "---")
_RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ᵃᵇᶜᵈᵉ", "0123456789−+abcde", strict=True))
_RAISED_RUN = re.compile(f"[{''.join(_RAISED)}]+")
_WHOLE = r"[-+−–]?\ ?\d{1,3}(?!\d)"
_POWER = rf"\^\ ?(?:\{{\ ?{_WHOLE}\ ?\}}|\({_WHOLE}\)|{_WHOLE}(?!\.\d))"
_NUMERAL = re.compile(
    rf"""(?P<digits>
        (?<![\d.,·])[1-9]\d{{0,2}}(?:[ '’]\d{{3}})+(?:[.,·]\d+)?(?!\d|[.,·]\d)  # 12 345.6
        | (?:(?<![\w.)\]%])\.)?\d+(?:[.,]\d+|·(?!10\^)\d+)*                     # 1,234.5 .5 0·74
    )(?:
        [eE](?P<exponent>[-+−–]\ ?\d{{1,3}}|\d{{1,3}})(?!\d)
        | \ ?[×x·*]\ ?10(?P<times>{_POWER})
        | (?P<power>{_POWER})
    )?""",
    re.ASCII | re.VERBOSE,
)
_PLAIN = re.compile(r"-?(\d+(\.\d+)?|\.\d+)", re.ASCII)
_LONE = re.compile(r"([<>]?)\s*([-+]?)([\d.,]*\d\.?)([eE][-+]?\d{1,3})?\.?\s*(%?)", re.ASCII)

_MARKS = r"*†‡§¶#↑↓▲▼△▽⇑⇓✝♦◊♣♠•°∘"
"""The signs of significance and of footnotes that may stand around a number."""
_UNITS = (
    "%|‰|pp|p\\.p\\.|bps?|[kKMBGT]|bn|mn|[x×]|[mµμnu]?s|secs?|mins?|m|h|hrs?|hours?|days?|years?"
    "|weeks?|months?|thousand|million|billion|trillion"
    "|[kKMGT]i?[Bb]|[kcmµμn]m|[kmµμ]?g|dB|[kMG]?Hz|fps|FPS|[kM]?W|[MGT]FLOP[sS]?|°C|[€£$]"
)
_NUMBER = re.compile(
    rf"[{_MARKS} ]*(?P<bound><=?|>=?|[≤≥])? ?[~≈∼]? ?(?P<sign>[-+])? ?(?P<currency>[$€£¥])? ?"
    r"(?P<inner_sign>-)?(?P<digits>(?=[.,]?\d)[\d.,]*\d|\d+\.)(?P<exponent>[eE][-+]?\d{1,3})?"
    rf"\** ?(?P<unit>{_UNITS})?(?:[a-f](?:,[a-f])*| ?(?:n\.?s|N\.?S)\.?| ?\.| ?\+{{1,3}})?"
    rf"[{_MARKS}, ]*",
    re.ASCII,
)
"""One number, with the bound, sign and currency before it, and the unit and marks after it."""
_LOWERED_ERROR = re.compile(r"[_^]\{? ?(±[^{}]*|\([\d.,]*[.,]\d+\))\}?")
_LOWERED_SPREAD = re.compile(r"(?<=[\d*])_ ?(?=\d*\.\d)")
_RAISED_STARS = re.compile(r"\^\{([^{}*]*)(\*+)([^{}]*)\}")
_FOOTNOTE = re.compile(
    r"(?<!^2)\^(\{[^{}.]{0,8}\}|\w{1,2}(,\w)*(?![\d.]))|\^\{?[a-z]?\}|\^(?![\d{+-])"
)
"""A raised mark. A power of 2 and a raised fraction are none."""
_DOUBLE_HYPHEN = re.compile(r"(?<![\d.])--(?=\.?\d)")
_STATED = re.compile(r"\s*(p|(?-i:t)|z|se|s\.e\.|sd)\s*(?:[=:]|(?=[<>≤≥]))\s*(.*)", re.IGNORECASE)
"""A number that says what it is: `p = 0.03`."""
_STATED_ROLES = {"p": Role.P_VALUE, "t": Role.T_STATISTIC, "z": Role.T_STATISTIC, "sd": Role.SD}
_TAIL = re.compile(
    r"\s*(?:(?P<open>[(\[{])(?P<inside>[^()\[\]{}]*)[)\]}](?P<percent>%?)"
    rf"|±(?P<spread>[^()\[\]{{}}±]+))(?P<marks>[{_MARKS}+ ]*)"
)
"""What follows an estimate: one pair of brackets, or ± and a spread."""
_LAST_P_VALUE = re.compile(
    r"(?:(?<=[)\]]) ?;\s*|(?<=[\d)\]*])[;,\s]\s*[pP] ?(?:= ?|(?=[<>≤≥])))"
    r"([<>≤≥]? ?(?:0?\.\d+|1\.0+|\d(?:\.\d+)?e-\d+)\**)$"
)
"""A p-value that ends a box, as in `0.35 (0.10-0.59); .006` and `t = 3.1, p = .002`."""
_CONCISE = re.compile(r"-?\d*\.(\d+)\((\d+)\)", re.ASCII)
"""An error in units of the last digit, as in `0.912(13)`."""
_ANGLE_BRACKETS = re.compile(r"[<⟨]([^<>⟨⟩]+)[>⟩]$")
"""A third kind of bracket, which is read as the curly kind is."""
_BRACKETS = {"(": Role.ROUND, "[": Role.SQUARE, "{": Role.CURLY}
_PARTS = re.compile(
    r"(?:[/|]| vs\.? |(?<=[)\]]);|(?<=\d), (?=-?[\d.]+ \()|\n(?!\s*[(\[{±*]))(?![^(\[]*[)\]])"
)
"""Parts the numbers of one box, as in `88.5/84.3`, but not inside brackets or before an error."""
_BETWEEN_ENDS = [re.compile(p) for p in (r";", r", ", r" to ", r",", r"(?<=[\d%]) ?--? ?", r" ")]
"""What may part the two ends of an interval, the surest first."""
_INTERVAL_NAME = re.compile(r"^(\d\d(\.\d)? ?% ?)?(CI|CrI|IQR)[:,= ]+")
_RANGE = re.compile(r"-?\d*\.\d+%?( ?--? ?|, | ?; ?| to )-?\d*\.\d+%?")
"""An interval with no brackets, as `0.40-0.64` is and the label `1990-2010` is not."""
_COUNTED = re.compile(r"([0-9][0-9,]{0,30}) ([a-z][a-z-]{2,}s|men|women|people|children|obs\.?)")
_NAMED = re.compile(r"[^\W\d][^\s=(]{0,11}( ?\([\d., ]{1,20}\))? ?= ?")
"""The name of a statistic, with its degrees of freedom: `F(2, 30) =`."""
_DATE = re.compile(r"\d{1,4}/\d\d?/(19|20)\d\d|(19|20)\d\d/\d\d?(/\d\d?)?")
_NO_VALUE = re.compile(r"[(\[]? ?(-*|\.{1,3}|…|·{1,3}|/|_+|n/a|na|n\.a\.?|<na>) ?[)\]]?")
_SETTING = re.compile(
    r"[-+−<>≤≥$]? ?(\d[\d,]*(\.0+)?|\d?\.(0*\d|\d5|9+\d5?|\d?[27]5)0*|\d\d\.5|\de-?\d+)"
    r" ?[%×A-Za-z]*"
)
"""A round number: a whole one, or a fraction such as 0.1, 0.25, 0.99 or 1e-3."""
_FLAGS = re.compile(
    r"yes|no|(?-i:[YNXx])|true|false|[✓✔✗✘×√☑✅❌]\ufe0f?|included|none", re.IGNORECASE
)


class Numeral(NamedTuple):
    """The digits and the exponent of a number, without its sign and its unit."""

    start: int
    end: int
    digits: str
    """As printed, with separators. `10^{-3}` has the digits `1`."""
    exponent: int = 0
    has_power: bool = False
    """Whether a superscript follows that is no power of ten. It may be a footnote's mark."""


@dataclass(frozen=True, slots=True)
class PrintedNumber:
    """One number, before its table has said what its brackets and its commas mean."""

    digits: str
    role: Role = Role.ESTIMATE
    """An unknown role tells its kind of bracket."""
    unit: str = ""
    bound: str = ""
    stars: int = 0
    part: int = 0
    upper: str = ""
    """The other end, if this is an interval."""
    as_error: str = ""
    """Its digits if it is an error in units of the last digit: `0.013` for `0.912(13)`."""


@dataclass(frozen=True, slots=True)
class BoxNumbers:
    """The numbers that one box holds."""

    numbers: tuple[PrintedNumber, ...]
    remarks: tuple[str, ...] = ()
    """What stands in brackets after them and is no number, such as `(df = 30)`."""

    @property
    def is_error(self) -> bool:
        """Whether all of it qualifies an estimate that stands elsewhere, as `(0.12)` does."""
        return all(number.role is not Role.ESTIMATE for number in self.numbers)


def plain_typography(text: str) -> str:
    """Give each sign one spelling, drop invisible characters, and write `²` as `^{2}`.

    A hyphen, an en dash and a minus stay apart, since in a sentence only some of them are signs.
    """
    if not text.isascii():
        text = _RAISED_RUN.sub(lambda run: "^{" + "".join(_RAISED[c] for c in run[0]) + "}", text)
        text = text.translate(_SIGNS)
    return re.sub(r"\+/?[-−]", "±", text) if "+" in text else text


def numerals(text: str) -> Iterator[Numeral]:
    """Yield the numerals of a text that has been through `plain_typography`, in order."""
    for found in _NUMERAL.finditer(text):
        digits, exponent = found["digits"], found["exponent"] or found["times"]
        if found["power"] and digits == "10":
            digits, exponent = "1", found["power"]
        power = int(re.sub(r"[^-\d]", "", exponent.translate(_DASHES))) if exponent else 0
        yield Numeral(*found.span(), digits, power, bool(found["power"] and not exponent))


def readings(digits: str) -> dict[str, str]:
    """Return a numeral's digits without separators, by each decimal mark that fits them.

    `1,234` gives `{"point": "1234", "comma": "1.234"}`, and `0·74` only `{"point": "0.74"}`.
    """
    bare = _without_spacing(digits)
    marks = [mark for mark in possible_marks(bare) if mark == "." or "·" not in digits]
    return {"point" if mark == "." else "comma": plain(bare, mark) for mark in marks}


def lone_number(text: str) -> PrintedNumber | None:
    """Read a piece of a log that is one number with a decimal point, or return None.

    It may have a bound and a percent sign, and no other unit or mark. `1,234` is in doubt, so it is
    no number. The digits come without separators.
    """
    found = len(text) <= _LONGEST and _LONE.fullmatch(_respelt(text))
    if not found:
        return None
    bound, sign, digits, exponent, percent = found.groups("")
    ways = readings(digits)
    if "point" not in ways or ("," in digits and len(ways) > 1):
        return None
    return PrintedNumber(sign + ways["point"] + exponent, unit=percent, bound=bound)


def is_blank(text: str) -> bool:
    """Say whether a text is empty, or a dash or the like that stands for no value."""
    if text[-1:].isdecimal():
        return False
    return bool(_NO_VALUE.fullmatch(text.translate(_SIGNS).translate(_DASHES).strip().lower()))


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


def is_chosen(text: str) -> bool:
    """Say whether a number is round, or is a third or an eighth, and so is unlikely as a result."""
    return is_setting(text) or bool(re.fullmatch(r"\d?\.(33+|6+7|66+|[16]25|[38]75)", text))


def is_number(text: str) -> bool:
    """Say whether a text reads as one or more numbers."""
    return read(text) is not None


def is_bare(text: str) -> bool:
    """Say whether a text is one number, with no words, stars or brackets."""
    return bool(re.fullmatch(r"[-+−–]?[$€£]?[\d.,·]*\d(?:[eE][-+]?\d\d?)? ?%?", text))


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


def read_worded(text: str) -> BoxNumbers | None:
    """Read `297 firms` or `r = 0.80`, which is a number among results and a label anywhere else."""
    if counted := _COUNTED.fullmatch(text):
        return BoxNumbers((PrintedNumber(counted[1], unit=counted[2]),))
    named = _NAMED.match(text)
    return read(text[named.end() :]) if named else None


def concise_error(digits: str, decimals: int) -> str:
    """Write out an error that counts in last digits: `13` after three decimals is `0.013`."""
    return f"{Decimal(f'{digits}e-{decimals}'):f}"


@lru_cache(maxsize=1 << 16)
def read(text: str) -> BoxNumbers | None:
    """Read the numbers in a box of a table, or return None if it holds anything else."""
    if len(text) > _LONGEST:
        return None
    if _PLAIN.fullmatch(text):
        return BoxNumbers((PrintedNumber(text),))
    if not re.search(r"\d", text) or _DATE.fullmatch(text):
        return None
    text = _ANGLE_BRACKETS.sub(r"{\1}", _without_scripts(_respelt(text)))
    text = _LAST_P_VALUE.sub(r" (p: \1)", text)
    parts = _PARTS.split(text)
    numbers: list[PrintedNumber] = []
    remarks: list[str] = []
    for place, part in enumerate(parts, 1):
        if is_blank(part):
            continue
        found = _read_part(part.replace("\n", " ").strip())
        if found is None:
            return None
        numbers += [replace(n, part=n.part or place) if parts[1:] else n for n in found.numbers]
        remarks += found.remarks
    return BoxNumbers(tuple(numbers), tuple(remarks)) if numbers else None


def _without_spacing(digits: str) -> str:
    return re.sub("[ '’]", "", digits).replace("·", ".")


def _respelt(text: str) -> str:
    """Write each numeral as a program would, so that `1·2 x 10³` is `1.2e3`."""
    text = re.sub(r"[^\S\n]+", " ", plain_typography(text).translate(_DASHES)).strip()
    pieces, at = [], 0
    for start, end, digits, exponent, has_power in numerals(text):
        rest = text[start + len(digits) : end]
        if "^" in rest and not has_power:
            rest = f"e{exponent}"
        pieces += [text[at:start], _without_spacing(digits), rest.replace(" ", "")]
        at = end
    return "".join(pieces) + text[at:]


def _without_scripts(text: str) -> str:
    """Bring lowered errors and raised stars onto the line, and write a footnote's mark as `†`."""
    if "^" in text or "_" in text:
        text = _LOWERED_SPREAD.sub(" ±", _LOWERED_ERROR.sub(r" \1", text))
        text = _FOOTNOTE.sub("†", _RAISED_STARS.sub(r"\2^{\1\3}", text))
    return _DOUBLE_HYPHEN.sub("-", text)


def _read_part(text: str) -> BoxNumbers | None:
    """Read an estimate, and then whatever follows it in brackets or after ±."""
    head = re.split(r"[(\[{±]", text, maxsplit=1)[0]
    numbers: list[PrintedNumber] = []
    remarks = []
    if not is_blank(head):
        estimate = _number(head, Role.ESTIMATE) or _stated(head) or _range(head)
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
    if (concise := _CONCISE.match(text)) and len(concise[2]) <= len(concise[1]):
        numbers[1] = replace(numbers[1], as_error=concise_error(concise[2], len(concise[1])))
    return BoxNumbers(tuple(numbers), tuple(remarks)) if numbers else None


def _range(text: str) -> PrintedNumber | None:
    return _interval(text, Role.LOW) if _RANGE.fullmatch(text.strip()) else None


def _enclosed(text: str, role: Role) -> list[PrintedNumber]:
    """Read what stands in brackets or after ±: a number, an interval, or several with slashes."""
    if text.startswith("±"):
        text, role = text[1:], Role.PLUS_MINUS
    single = _number(text, role)
    if single and possible_marks(single.digits):
        return [single]
    if found := _stated(text) or _interval(_INTERVAL_NAME.sub("", text), role):
        return [found]
    parts = [_number(part, role) for part in text.split("/")]
    numbers = [replace(number, part=place) for place, number in enumerate(parts, 1) if number]
    return numbers if len(numbers) == len(parts) > 1 else []


def _number(text: str, role: Role) -> PrintedNumber | None:
    found = _NUMBER.fullmatch(text.strip())
    if found is None:
        return None
    sign = "-" if "-" in (found["sign"], found["inner_sign"]) else ""
    bound = {"≤": "<", "≥": ">"}.get(found["bound"]) or (found["bound"] or "")[:1]
    digits = sign + found["digits"] + (found["exponent"] or "")
    unit = found["unit"] or found["currency"] or ""
    return PrintedNumber(digits, role, unit, bound, text.count("*"))


def _stated(text: str) -> PrintedNumber | None:
    """Read a number that says what it is: `p = 0.03`."""
    found = _STATED.fullmatch(text)
    if found is None:
        return None
    return _number(found[2], _STATED_ROLES.get(found[1].lower(), Role.STANDARD_ERROR))


def _interval(text: str, role: Role) -> PrintedNumber | None:
    """Read two numbers as the ends of an interval, or return None."""
    for between in _BETWEEN_ENDS:
        ends = [_number(end, role) for end in between.split(text.strip(), maxsplit=1)]
        low, high = ends[0], ends[-1]
        if len(ends) < 2 or low is None or high is None:
            continue
        if possible_marks(low.digits) and possible_marks(high.digits):
            return replace(low, upper=high.digits, unit=low.unit or high.unit)
    return None
