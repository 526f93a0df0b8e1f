"""Show a number as a spreadsheet's number format does, for the formats that tables use.

These are decimals, thousands, percentages, exponents, literal text, and sections for negative
numbers, zeros or conditions. Any other format, such as a fraction, shows the number in full.
"""

import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal

NOT_CALCULATED = "it is a formula that was never calculated; open the workbook and save it"

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^]-]*)[^]]*\]|\[[^]]*\]|[_*].'
    r"|(?P<digits>(?i:general)|(?:[0#?][0#?,]*(?:\.[0#?]*)?|\.[0#?]+),*(?:[eE][-+][0#]+)?)"
    r"|(?P<other>.)",
    re.DOTALL,
)
"""A piece of a format. Colours, conditions and padding have no group, since they print nothing."""
_SECTION = re.compile(r'(?:^|;)((?:"[^"]*"|\\.|[^;])*)', re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?(?:\d+\.?\d*|\.\d+))\]")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_COMPARISONS |= {"=": operator.eq, "<>": operator.ne}
_LONGEST_FORMAT = 255
_EXACT = Context(prec=1_000, rounding=ROUND_HALF_UP)


def as_shown(value: float, pattern: str) -> str:
    """Return the text that a cell shows, but for two changes that keep its value.

    A negative number always has a minus, in place of brackets or a colour. A zero that shows as a
    dash is `0`.

    Args:
        value: The number that the cell holds.
        pattern: Its number format, such as `0.00%` or `#,##0;(#,##0)`.
    """
    number = Decimal(f"{value:.15g}")
    if not number.is_finite() or len(pattern) > _LONGEST_FORMAT:
        return f"{number:f}"
    section, is_for_negatives = _section(number, pattern)
    tokens = list(_TOKEN.finditer(section))
    places = [index for index, token in enumerate(tokens) if token["digits"]]
    before, after = (
        _literal(tokens[: min(places, default=0)]),
        _literal(tokens[max(places, default=-1) + 1 :]),
    )
    if not places and re.match(r"[<>≤≥] ?\.?\d", after):  # As in `[<0.001]"<.001";0.000`.
        return after
    if len(places) != 1:
        return f"{number:f}"
    percents = sum(token["other"] == "%" for token in tokens)
    digits = _digits(abs(number).scaleb(2 * percents), tokens[places[0]]["digits"])
    if number < 0 and is_for_negatives and not re.search("[-−]", before):
        before, after = re.sub(r"[()]", "", before), re.sub(r"[()]|-$", "", after)
    sign = "-" if number < 0 and not re.search("[-−]", before) else ""
    return " ".join(f"{before}{sign}{digits}{after}".split())


def _section(number: Decimal, pattern: str) -> tuple[str, bool]:
    """Choose the section of a format for a number, and say whether it is the one for negatives."""
    sections = _SECTION.findall(pattern)[:3]
    conditions = [_CONDITION.search(section) for section in sections]
    if any(conditions):
        for section, condition in zip(sections, conditions, strict=True):
            if not condition or _COMPARISONS[condition[1]](number, Decimal(condition[2])):
                return section, False
        return "", False
    if number < 0 and len(sections) > 1:
        return sections[1], "(" not in sections[0].replace("_(", "")
    return sections[2 if number == 0 and len(sections) > 2 else 0], False


def _literal(tokens: list[re.Match[str]]) -> str:
    return "".join(token[token.lastgroup] for token in tokens if token.lastgroup)


def _digits(number: Decimal, pattern: str) -> str:
    """Round a number that is not negative as the placeholders say, without thousands separators."""
    if pattern.lower() == "general":
        return f"{number:f}"
    mantissa, _, exponent = pattern.upper().partition("E")
    whole, _, decimals = mantissa.rstrip(",").partition(".")
    number = number.scaleb(-3 * (len(mantissa) - len(mantissa.rstrip(","))))
    step = len(whole) if "#" in whole else 1  # `##0.0E+0` has exponents in steps of three.
    power = number.adjusted() // step * step if exponent and number else 0
    last_place = Decimal(1).scaleb(-len(decimals))
    rounded = _EXACT.quantize(number.scaleb(-power), last_place)
    if exponent and rounded.adjusted() >= step:
        power += step
        rounded = _EXACT.quantize(number.scaleb(-power), last_place)
    return f"{rounded:f}" + (f"E{power:+03d}" if exponent else "")
