import datetime

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from repro.readers.dates import parse_dates

FORMATS = ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%d-%b-%Y"]
days = st.dates(datetime.date(1700, 1, 1), datetime.date(2200, 1, 1))


@given(st.lists(days, max_size=5), st.sampled_from([*FORMATS, "%B %d, %Y"]))
def test_reads_back_a_column_in_which_one_day_is_past_the_twelfth(dates, layout):
    dates = [*dates, datetime.date(2024, 1, 13)]
    assert list(parse_dates(date.strftime(layout) for date in dates).date) == dates


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1963", "1963-12-31"),
        ("196307", "1963-07-31"),
        (" 1963-07 ", "1963-07-31"),
        ("7/1963", "1963-07-31"),
        ("1963Q3", "1963-09-30"),
        ("1963m7", "1963-07-31"),
        ("Jul 1963", "1963-07-31"),
        ("February, 2024", "2024-02-29"),
        ("1 Jul 1963", "1963-07-01"),
        ("19630701", "1963-07-01"),
        ("2024-1-2", "2024-01-02"),
        ("01.02.2024", "2024-02-01"),
        ("3/3/2024", "2024-03-03"),
        ("1/13/2024 1:30 PM", "2024-01-13 13:30"),
        ("2024-01-02T09:30:00+09:00", "2024-01-02 00:30Z"),
    ],
)
def test_one_date(text, expected):
    assert parse_dates([text])[0] == pd.Timestamp(expected)


def test_no_dates():
    assert len(parse_dates([])) == 0


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["01/02/2024", "03/04/2024"], "ambiguous"),
        (["13/01/2024", "01/14/2024"], "cannot read '01/14/2024'"),
        (["01/02/24"], "four-digit year"),
        (["2024-13-01"], "cannot read"),
        (["2023-02-29"], "cannot read"),
        (["2024-01-02", ""], "cannot read ''"),
        (["today"], "cannot read"),
        (["2024-01-02 09:00", "2024-01-02 09:00Z"], "time zone"),
    ],
)
def test_refuses_to_guess(texts, message):
    with pytest.raises(ValueError, match=message):
        parse_dates(texts)
