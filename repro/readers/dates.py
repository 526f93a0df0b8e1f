"""Read dates that are written as text."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

_TIME = r"( \d{1,2}:\d\d(:\d\d)?( ?[AaPp][Mm])?)?"

_YEAR_FIRST = re.compile(r"\d{4}[-/.]\d")
_YEAR_LAST = re.compile(rf"(\d{{1,2}})([-/.])(\d{{1,2}})\2(\d{{4}}){_TIME}")
_MONTH_YEAR = re.compile(r"(\d{1,2})[-/.](\d{4})")
_STATA_MONTH = re.compile(r"(\d{4})[Mm](\d{1,2})")
_QUARTER = re.compile(r"(\d{4})[- ]?[Qq]([1-4])")
_ZONE = re.compile(r":\d\d[\d.]*( ?[AaPp][Mm])? ?(UTC|GMT|[-+]\d)")
_NAMED_MONTH = re.compile(r"(?=.*[A-Za-z]{3})(?=.*\d{4})")
_NO_DAY = re.compile(r"\d{4}[-/.]\d\d?|\D*\d{4}\D*")
"""A date, once its year is first, that names only a month."""
_MONTH_END = pd.offsets.MonthEnd(0)


def parse_dates(values: Iterable[str]) -> pd.DatetimeIndex:
    """Read one column of dates. A year, quarter or month stands for its last day.

    The column as a whole decides whether 01/02/2024 has its day or its month first. Where it
    cannot, and for a two-digit year, this raises ValueError and does not guess.
    """
    texts = [value.strip() for value in values]
    day_first = _day_first(texts)
    respelled = [_year_first(text, day_first) for text in texts]
    dates = pd.DatetimeIndex(_convert(respelled, texts))
    whole_months = [bool(_NO_DAY.fullmatch(text)) for text in respelled]
    return dates.where(~np.array(whole_months), dates + _MONTH_END) if any(whole_months) else dates


def _day_first(texts: list[str]) -> bool:
    """Say whether the dates that end in their year begin with their day."""
    found = [match for match in map(_YEAR_LAST.fullmatch, texts) if match]
    if any(int(match[1]) > 12 for match in found):
        return True
    if any(int(match[3]) > 12 for match in found):
        return False
    for match in found:
        if match[2] != "." and int(match[1]) != int(match[3]):
            raise ValueError(
                f"the date {match[0]!r} is ambiguous: its day or its month may come first; "
                "write dates as YYYY-MM-DD"
            )
    return True


def _year_first(text: str, day_first: bool) -> str:
    """Respell a date with its year first, unless it names its month.

    A year or a quarter becomes its last month.
    """
    if _YEAR_FIRST.match(text):
        return text
    if text.isdecimal() and len(text) in (4, 6, 8):
        return f"{text[:4]}-{text[4:6] or 12}-{text[6:]}".removesuffix("-")
    if match := _YEAR_LAST.fullmatch(text):
        day, month = (match[1], match[3]) if day_first else (match[3], match[1])
        return f"{match[4]}-{month:0>2}-{day:0>2}{match[5] or ''}"
    if match := _MONTH_YEAR.fullmatch(text):
        return f"{match[2]}-{match[1]:0>2}"
    if match := _STATA_MONTH.fullmatch(text):
        return f"{match[1]}-{match[2]:0>2}"
    if match := _QUARTER.fullmatch(text):
        return f"{match[1]}-{3 * int(match[2]):02}"
    if _NAMED_MONTH.match(text):
        return text
    raise _unreadable(text)


def _convert(texts: list[str], written: list[str]) -> pd.DatetimeIndex:
    """Convert respelled dates with pandas. `written` has the originals, for messages."""
    zoned = _zoned(texts)
    dates = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=zoned)
    if dates.hasnans:
        _check_months(texts, written)
        dates = pd.to_datetime(texts, format="mixed", errors="coerce", utc=zoned)
    if dates.hasnans:
        raise _unreadable(written[dates.isna().argmax()])
    return dates


def _zoned(texts: list[str]) -> bool:
    """Say whether the dates have time zones, and refuse a mixture."""
    zones = {text.endswith("Z") or bool(_ZONE.search(text)) for text in texts}
    if len(zones) > 1:
        raise ValueError("some dates have a time zone and some have none; give it for all or none")
    return any(zones)


def _check_months(texts: list[str], written: list[str]) -> None:
    """Refuse a month past 12, since pandas would read 2024-13-01 as the 13th of January."""
    for text, original in zip(texts, written, strict=True):
        match = re.match(r"\d{4}[-/.](\d+)", text)
        if match and not 1 <= int(match[1]) <= 12:
            raise _unreadable(original)


def _unreadable(text: str) -> ValueError:
    return ValueError(f"cannot read {text!r} as a date with a four-digit year; write YYYY-MM-DD")
