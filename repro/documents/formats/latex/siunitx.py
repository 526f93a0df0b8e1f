r"""Print numbers as the package siunitx does, in `\num` and in `S` columns.

The source may hold more digits than the paper shows, and an error in units of the last digit.
"""

import re
from bisect import bisect_right
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Context, Decimal

from repro.documents.numbers import concise_error

_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
_SETTING = re.compile(
    rf"\\sisetup\s*{_GROUP}|\\usepackage\s*\[([^][]*)\]\s*\{{siunitx\}}"
    r"|(\\begin\b|\\begingroup\b|\\bgroup\b|\{)|(\\end\b|\\endgroup\b|\\egroup\b|\})|\\."
)
"""Options (groups 1 and 2), the start (3) or the end (4) of their scope, or an escape."""
_COMMAND = re.compile(r"\\(num|tablenum|SI|qty)\s*(?:\[([^][]*)\])?\s*\{([^{}]*)\}")
_OPTION = re.compile(r"([a-z-]+)\s*(?:=\s*(\{(?:[^{}]|\{[^{}]*\})*\}|[^,]*))?")
_DIGITS = r"(?:[0-9][0-9,]{0,40}(?:\.[0-9]{0,40})?|\.[0-9]{1,40})"
_NUMBER = re.compile(
    rf"(?P<value>[-+]?{_DIGITS})"
    rf"(?:\((?P<last>[0-9.]{{1,20}})\)|\s*(?:\\pm|\+-)\s*(?P<error>{_DIGITS}))?"
    r"(?:\s*[eEdD]\s*(?P<exponent>[-+]?[0-9]{1,3}))?(?![\d.])"
)
_BEFORE_NUMBER = re.compile(r"(?:\s|[(\[<>]|\\[A-Za-z]+(?:\[\w*\])?(?:\{[^{}]*\})?)*+")
"""What may stand before the number of an `S` cell. A cell in braces is left alone."""
_MOST_PLACES = 50


class Settings:
    r"""The options that `\sisetup` has put in force at each place of a source."""

    def __init__(self, source: str) -> None:
        self._places, self._options = [0], [""]
        scopes = [""]
        for found in _SETTING.finditer(source) if re.search("sisetup|siunitx", source) else ():
            if given := found[1] or found[2]:
                scopes[-1] = f"{scopes[-1]},{given}"[-5_000:]
            elif found[3]:
                scopes.append(scopes[-1])
            elif found[4] and len(scopes) > 1:
                scopes.pop()
            if scopes[-1] != self._options[-1]:
                self._places.append(found.end())
                self._options.append(scopes[-1])

    def at(self, place: int) -> str:
        """Return the options at a place, as LaTeX spells them, the latest last."""
        return self._options[bisect_right(self._places, place) - 1]


def with_printed_numbers(source: str) -> str:
    r"""Replace each `\num{...}` and its like by the digits that it prints."""
    if not _COMMAND.search(source):
        return source
    settings = Settings(source)

    def replacement(command: re.Match[str]) -> str:
        number = _NUMBER.fullmatch(command[3].strip())
        if number is None:
            return command[0]
        text = _printed(number, f"{settings.at(command.start())},{command[2] or ''}")
        gap = " " if command[1] in ("SI", "qty") else ""
        return rf"\text{{{text}}}{gap}" + "\n" * command[0].count("\n")

    return _COMMAND.sub(replacement, source)


def printed_cell(source: str, options: str) -> str:
    """Replace the number in the source of an `S` column's cell by the digits that it prints."""
    before = _BEFORE_NUMBER.match(source)
    number = before and _NUMBER.match(source, before.end())
    if not before or not number or r"\multicolumn" in before[0]:
        return source
    symbols = _options(options).get("input-symbols", "")
    if any(sign in symbols for sign in before[0] if sign in "(["):  # It is then not parsed.
        return source
    return before[0] + _printed(number, options) + source[number.end() :]


def _options(spelt: str) -> dict[str, str]:
    found = _OPTION.finditer(spelt)
    return {key[1]: "true" if key[2] is None else key[2].strip("{} \n") for key in found}


def _printed(number: re.Match[str], spelt: str) -> str:
    options = _options(spelt)
    value = _decimal(number["value"], options)
    if value is None or options.get("parse-numbers") == "false":
        return number[0]
    error = _error(number, value, options)
    power, shown_power = _powers(value, int(number["exponent"] or 0), options)
    value = value.scaleb(power, _context(options))
    error = None if error is None else error.scaleb(power, _context(options))
    if (last_place := _last_place(value, error, options)) is not None:
        value = _rounded(value, last_place, options)
        error = None if error is None else _rounded(error, last_place, options)
    exponent = f"e{shown_power}" if shown_power else ""
    if error is None:
        return f"{value:f}{exponent}"
    separate = "true" in options.get("separate-uncertainty", "")
    if separate or number["error"] or options.get("uncertainty-mode") == "separate":
        return f"{value:f}{exponent} ± {error:f}{exponent}"
    return f"{value:f}{exponent} ({error:f}{exponent})"


def _decimal(digits: str, options: dict[str, str]) -> Decimal | None:
    """Read digits. siunitx takes a comma for the decimal mark, unless its options say otherwise."""
    ignored = "," in options.get("input-ignore", "")
    if ignored or "," not in options.get("input-decimal-markers", ","):
        digits = digits.replace(",", "")
    elif "," in digits and ("." in digits or re.search(r"[1-9]\d*,\d{3}$", digits)):
        return None  # The author may have meant thousands, so the table's own rules decide.
    digits = digits.replace(",", ".")
    return Decimal(digits) if digits.count(".") < 2 else None


def _error(number: re.Match[str], value: Decimal, options: dict[str, str]) -> Decimal | None:
    last = number["last"] or ""
    if last.isdecimal():
        return Decimal(concise_error(last, -int(value.as_tuple().exponent)))
    written = last or number["error"]
    return _decimal(written, options) if written and written.strip(".") else None


def _powers(value: Decimal, exponent: int, options: dict[str, str]) -> tuple[int, int]:
    """Return by what power of ten the digits move, and the exponent that is then shown."""
    mode = options.get("exponent-mode") or options.get("scientific-notation")
    dropped = "true" in (options.get("drop-exponent"), options.get("table-omit-exponent"))
    shown = exponent
    if mode == "fixed" or options.get("table-omit-exponent") == "true":
        shown = _whole(options.get("fixed-exponent", ""), 0)
    elif mode in ("scientific", "true", "engineering") and value:
        step = 3 if mode == "engineering" else 1
        shown = (value.adjusted() + exponent) // step * step
    return exponent - shown, 0 if dropped else shown


def _last_place(value: Decimal, error: Decimal | None, options: dict[str, str]) -> int | None:
    """Return the power of ten to which a number is rounded, or None if it is not."""
    mode, precision = options.get("round-mode"), _whole(options.get("round-precision", ""), 2)
    if error is not None:  # No other mode rounds a number that has an error.
        return error.adjusted() + 1 - precision if mode == "uncertainty" else None
    if options.get("table-auto-round") == "true":
        return -_whole(re.sub(r"^[^.]*\.?(\d*).*", r"\1", options.get("table-format", "")), 0)
    if mode == "figures":
        return value.adjusted() + 1 - precision
    return -precision if mode == "places" else None


def _rounded(number: Decimal, last_place: int, options: dict[str, str]) -> Decimal:
    if options.get("round-pad") == "false" and int(number.as_tuple().exponent) > last_place:
        return number
    return _context(options).quantize(number, Decimal(1).scaleb(last_place))


def _context(options: dict[str, str]) -> Context:
    to_even = options.get("round-half") == "even"
    return Context(prec=3_000, rounding=ROUND_HALF_EVEN if to_even else ROUND_HALF_UP)


def _whole(text: str, default: int) -> int:
    is_whole = re.fullmatch(r"-?[0-9]{1,2}", text) and abs(int(text)) <= _MOST_PLACES
    return int(text) if is_whole else default
