"""One Hypothesis strategy for panels as researchers have them.

Assets list late and delist, lack dates, and have stray rows. They close at different times of day
and end the month on different days. Dates are timestamps, in a zone or not, text or integers.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import polars as pl
from hypothesis import strategies as st

SPELLINGS = {
    "timestamps": lambda times: times,
    "zoned": lambda times: times.dt.tz_localize("Asia/Tokyo"),
    "text": lambda times: times.dt.strftime("%Y-%m-%d %H:%M"),
    "integers": lambda times: times.dt.strftime("%Y%m%d").astype(int),
}
CALENDARS = {
    "monthly": pd.date_range("2019-01-31", periods=30, freq="ME"),
    "quarterly": pd.date_range("2001-03-31", periods=30, freq="QE"),
    "weekly": pd.date_range("2019-01-04", periods=30, freq="W-FRI"),
    "daily": pd.bdate_range("2019-01-07", periods=32).delete([10, 24]),
}
PERIODS, ASSETS = 30, list("ABCDEFG")


@dataclass(frozen=True)
class MessyPanel:
    """`rows` has a `time`, and the `period` that it stands for, which is -1 for a stray row.

    Each return is exactly the asset's beta times `market`.
    """

    rows: pd.DataFrame
    market: pd.Series
    frequency: str
    spelling: str

    def frame(self, rows=None):
        """The rows as a user would have them, with `date` in place of `time` and `period`."""
        rows = self.rows if rows is None else rows
        return rows.assign(date=self.spell(rows["time"])).drop(columns=["time", "period"])

    def spell(self, times):
        return SPELLINGS[self.spelling](pd.Series(times))

    def regular(self):
        return self.rows[self.rows["period"] >= 0]

    def tidy(self):
        """The same panel with no stray row, and one date for each period."""
        rows = self.regular()
        return rows.assign(date=self.market.index[rows["period"]]).drop(columns=["time", "period"])

    def until(self, period):
        return self.rows[self.rows["time"] < self.market.index[period] + pd.Timedelta(days=1)]


@st.composite
def messy_panels(draw):
    frequency, spelling = (draw(st.sampled_from(list(names))) for names in (CALENDARS, SPELLINGS))
    calendar, rng = CALENDARS[frequency], np.random.default_rng(draw(st.integers(0, 999)))
    market, parts = pd.Series(rng.normal(0.01, 0.04, PERIODS), calendar), []
    # A holiday cannot be told from a gap that most assets share, so gaps fall on distinct dates.
    gaps = draw(st.dictionaries(st.integers(2, PERIODS - 3), st.sampled_from(ASSETS), max_size=3))
    for number, asset in enumerate(ASSETS):
        is_core = number < 4
        first, stop = (
            (0, PERIODS) if is_core else (draw(st.integers(0, 8)), draw(st.integers(22, 30)))
        )
        periods = np.array([t for t in range(first, stop) if gaps.get(t) != asset])
        times = calendar[periods]
        if not is_core and frequency in ("monthly", "quarterly") and draw(st.booleans()):
            times = times.map(pd.offsets.BDay().rollback)
        times += pd.Timedelta(hours=16 if is_core else draw(st.sampled_from([6, 16, 21])))
        if not is_core and draw(st.booleans()):
            times, periods = (
                times.append(pd.Index([_stray(draw, calendar, frequency)])),
                [*periods, -1],
            )
        ret = np.where(np.less(periods, 0), 0, (0.5 + number / 4) * market.to_numpy()[periods])
        columns = {"time": times, "period": periods, "asset_id": asset, "ret": ret}
        noise = dict(zip(["factor", "noise"], rng.normal(size=(2, len(times))), strict=True))
        parts.append(pd.DataFrame(columns | noise | {"price": rng.uniform(9, 11, len(times))}))
    rows = pd.concat(parts, ignore_index=True)
    order = draw(st.sampled_from([["time"], ["asset_id"], ["noise"]]))
    return MessyPanel(rows.sort_values(order, kind="stable"), market, frequency, spelling)


def _stray(draw, calendar, frequency):
    """A time between two dates, at which every asset is listed."""
    if frequency == "daily":
        return calendar[0] + pd.Timedelta(days=draw(st.sampled_from([19, 20])), hours=11)
    period = draw(st.integers(10, 19))
    return (calendar[period] + (calendar[period + 1] - calendar[period]) / 2).ceil("D")


@st.composite
def unrelated_assets(draw, panel):
    """Rows of one more asset: a single stray row, or a calendar of its own."""
    start, end = panel.market.index[[0, -1]]
    kind = draw(st.sampled_from(["stray", "D", "B", "W-WED", "SME", "BME"]))
    if kind == "stray":
        times = pd.Index([_stray(draw, panel.market.index, panel.frequency)])
    else:
        times = pd.date_range(start, end, freq=kind) + pd.Timedelta(hours=draw(st.integers(0, 23)))
    columns = {"time": times, "period": -1, "asset_id": "Z", "ret": 0.001, "factor": 0.0}
    return pd.DataFrame(columns | {"noise": 0.0, "price": 5.0}).rename(index=lambda row: row + 1000)


def to_polars(frame):
    return pl.DataFrame({name: list(frame[name]) for name in frame})
