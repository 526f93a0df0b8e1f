import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from repro.pricing import CrossSectionView, TimeSeriesView
from tests.pricing.samples import assert_close, forward, long, panel, seeds, view_of

RETURNS, SIGNAL = panel(8), panel(8, seed=1)
DATES = RETURNS.index
LONG = long(RETURNS, z=SIGNAL)


def test_both_views_give_back_the_returns():
    pd.testing.assert_frame_equal(TimeSeriesView(RETURNS).returns_frame(), RETURNS)
    shuffled = LONG.sample(frac=1, random_state=0)
    assert_close(CrossSectionView(shuffled, ["z"]).returns_frame(), RETURNS)


@given(seeds, st.integers(1, 13))
def test_targets_compound_the_next_returns(seed, horizon):
    returns = panel(14, seed=seed, holes=0.05)
    view = TimeSeriesView(returns, horizon=horizon)
    assert_close([view.target_asof(t) for t in returns.index], forward(returns, horizon).values)


def test_aligned_pairs_features_with_later_returns_inside_the_view():
    features = SIGNAL.copy()
    features.iloc[1, 0] = np.nan
    dates, x, y = TimeSeriesView(RETURNS, features, 2).window(DATES[5]).aligned()
    assert list(dates) == list(DATES[[0, 2, 3]])
    assert_close(x, features.loc[dates].values)
    assert_close(y, forward(RETURNS, 2).loc[dates].values)


def test_a_ragged_panel_pairs_each_asset_with_its_own_return():
    returns, signal = panel(8, holes=0.2), panel(8, seed=1, holes=0.1)
    keys, x, y = CrossSectionView(long(returns, z=signal), ["z"], 2).aligned()
    expected = long(returns, z=signal, y=forward(returns, 2)).dropna()
    assert list(keys) == list(zip(expected["date"], expected["asset"], strict=True))
    assert_close(np.column_stack([x, y]), expected[["z", "y"]].values)


def test_a_cross_section_knows_only_assets_that_have_appeared():
    rows = LONG[(LONG["asset"] != "b") | (LONG["date"] > DATES[4])]
    view = CrossSectionView(rows, "z").window(DATES[4])
    assert list(view.assets) == view.universe(DATES[7]) == ["a", "c", "d"]
    assert view.universe("1990") == []
    assert_close(view.returns_frame(), RETURNS.iloc[:5].drop(columns="b"))
    assert_close(view.panel_frame()["z"].unstack(), SIGNAL.iloc[:5].drop(columns="b"))
    assert_close(view.features_asof(DATES[2])[1][:, 0], SIGNAL.iloc[2, [0, 2, 3]].values)
    assert_close(view.target_asof(DATES[2])[1], RETURNS.iloc[3, [0, 2, 3]].values)


def test_cutting_a_view():
    view = TimeSeriesView(RETURNS, SIGNAL).between(DATES[2], DATES[5])
    assert_close(view.features_frame(), SIGNAL.iloc[3:6])
    assert_close(view.tail(2).returns_frame(), RETURNS.iloc[4:6])
    assert_close(view.window(DATES[7]).returns_frame(), RETURNS.iloc[:6])
    assert_close(view.features_asof(DATES[7]), SIGNAL.values[5])
    assert_close(view.features_asof(DATES[4] - pd.Timedelta(days=1)), SIGNAL.values[3])
    assert np.isnan(view.target_asof(DATES[5])).all()
    with pytest.raises(ValueError, match="knows nothing as early"):
        view.features_asof("1990")


def test_features_are_matched_by_date():
    view = TimeSeriesView(RETURNS.iloc[2:], SIGNAL)
    assert_close(view.features_frame(), SIGNAL.iloc[2:])


def test_a_view_shares_no_memory_with_its_input_or_its_output():
    returns = RETURNS.copy()
    view = TimeSeriesView(returns, returns)
    for frame in returns, view.returns_frame(), view.features_frame():
        frame.iloc[0, 0] = 9.0
    assert_close(view.returns_frame(), RETURNS)
    assert_close(view.features_frame(), RETURNS)


def test_a_number_and_its_text_are_one_asset():
    names = pd.Series([1, "1", 1.0], dtype=object)
    rows = pd.DataFrame({"date": DATES[:3], "asset": names, "ret": 0.1})
    assert list(CrossSectionView(rows, []).assets) == ["1"]


@pytest.mark.parametrize(
    "labels",
    [
        DATES.to_period("M"),
        DATES.strftime("%d/%m/%Y"),
        DATES.date,
        DATES.strftime("%Y%m").map(int),
        DATES.strftime("%Y-%m"),
        DATES.strftime("%b %Y"),
        DATES.strftime("%Y%m%d").map(int),
    ],
)
def test_other_kinds_of_date(labels):
    assert list(TimeSeriesView(RETURNS.set_axis(labels)).calendar) == list(DATES)


@pytest.mark.parametrize("freq", ["ME", "MS", "B", "7h"])
@pytest.mark.parametrize("zone", [None, "Asia/Tokyo"])
@pytest.mark.parametrize(
    "end",
    [
        "2000-12",
        200012,
        "2000",
        2000,
        "2000Q4",
        "Dec 2000",
        pd.Period("2000-12"),
        "2000-12-31",
        20001231,
        datetime.date(2000, 12, 31),
    ],
)
def test_a_window_includes_the_whole_period_that_it_names(freq, zone, end):
    dates = pd.date_range("2000-11", "2001-02", freq=freq, tz=zone, unit="s")
    view = TimeSeriesView(pd.Series(0.01, dates))
    assert list(view.window(end).calendar) == list(dates[dates.year == 2000])
    assert list(view.between(200011, end).calendar) == list(dates[dates.month == 12])


@pytest.mark.parametrize("end", ["2000-01-31 02:00", np.datetime64("2000-01-31T02:00:00.5")])
def test_a_time_of_day_stands_for_itself(end):
    assert len(TimeSeriesView(panel(freq="h")).window(end).calendar) == 3


@pytest.mark.parametrize(
    ("end", "message"),
    [
        (12, "cannot read '12'"),
        (2000.10, "write YYYY-MM"),
        (pd.NaT, "missing date"),
        ("2000-03-01 00:00Z", "time zone"),
    ],
)
def test_a_bad_end_is_refused(end, message):
    with pytest.raises(ValueError, match=message):
        TimeSeriesView(RETURNS).window(end)


@pytest.mark.parametrize("kind", ["features", "long"])
@pytest.mark.parametrize("horizon", [1, 5])
def test_a_seven_day_asset_leaves_the_stocks_returns_alone(kind, horizon):
    returns, signal = panel(42, freq="D"), panel(42, seed=1, freq="D")
    is_open = (returns.index.day_of_week < 5) & (returns.index != "2000-02-21")
    returns.loc[~is_open, ["b", "c", "d"]] = np.nan
    returns.loc["2000-02-09", "b"] = np.nan
    view = view_of(kind, returns, signal, horizon)
    prices = (1 + returns["a"]).cumprod()[is_open]
    expected = returns[is_open].assign(a=prices / prices.shift(fill_value=1) - 1)
    assert_close(view.returns_frame(), expected)
    alone = view_of(kind, expected, signal[is_open], horizon)
    for ours, theirs in zip(view.aligned()[1:], alone.aligned()[1:], strict=True):
        assert_close(ours, theirs)


def test_a_long_suspension_is_not_a_holiday():
    returns = panel(70, "ab", freq="D")
    weekday = returns.index.day_of_week < 5
    returns["b"] = returns["b"].where(weekday)
    returns.loc["2000-02-14":"2000-03-10", "b"] = np.nan
    assert list(TimeSeriesView(returns).calendar) == list(returns.index[weekday])


@pytest.mark.parametrize("unit", ["s", "ns"])
def test_a_month_before_1970_does_not_reach_the_next(unit):
    dates = pd.date_range("1963-06", periods=4, freq="MS", unit=unit)
    assert len(TimeSeriesView(pd.Series(0.01, dates)).window(196307).calendar) == 2


def test_gaps_in_seven_day_data_are_not_closed_dates():
    returns = panel(60, freq="D", holes=0.3)
    assert_close(TimeSeriesView(returns).returns_frame(), returns)


def test_nullable_columns():
    returns = panel(holes=0.2)
    assert_close(TimeSeriesView(returns.astype("Float64")).returns_frame(), returns)


def test_compounding_percent_warns():
    with pytest.warns(UserWarning, match="percent"):
        TimeSeriesView(100 * RETURNS, horizon=2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([RETURNS.iloc[[0, 1, 1]]], "duplicate date 2000-02-29"),
        ([RETURNS.iloc[[0, 2, 1]]], "unsorted dates, first at 2000-02-29"),
        ([RETURNS.set_axis([1, "1", 2, 3], axis=1)], "names '1' twice"),
        ([RETURNS.reset_index(drop=True)], "labelled by dates"),
        ([RETURNS.set_axis(DATES.where(DATES[1] < DATES))], "missing date"),
        ([RETURNS.assign(a=np.inf)], "infinity"),
        ([RETURNS.assign(a="x")], "only numbers"),
        ([RETURNS.iloc[:0]], "empty"),
        ([RETURNS.values], "DataFrame"),
        ([RETURNS, SIGNAL.iloc[1:]], "features lacks dates of returns: 2000-01-31"),
        ([RETURNS, None, 0], "horizon"),
        ([RETURNS, None, 10**9], "longer than the 8 dates"),
        ([RETURNS, None, 1.5], "horizon"),
    ],
)
def test_a_bad_frame_is_refused(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        TimeSeriesView(*arguments)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (pd.concat([LONG, LONG.iloc[[5]]]), "duplicate rows for asset 'b' on 2000-02-29"),
        (LONG.iloc[:2].assign(asset=[1, "1"]), "duplicate rows for asset '1'"),
        (LONG.drop(columns="z"), "lacks columns: z"),
        (LONG.assign(asset=None), "'asset' has no value"),
        (LONG.assign(z=-np.inf), "infinity"),
        (LONG.iloc[:0], "empty"),
    ],
)
def test_a_bad_panel_is_refused(rows, message):
    with pytest.raises(ValueError, match=message):
        CrossSectionView(rows, ["z"])


def test_too_large_a_grid_is_refused():
    dates = pd.date_range("2000", periods=40_000, freq="h")
    rows = pd.DataFrame({"date": dates, "asset": range(40_000), "ret": 0.0})
    with pytest.raises(ValueError, match="40,000 dates x 40,000 assets"):
        CrossSectionView(rows, [])


@pytest.mark.parametrize("weekend", [[4, 5], [6]])
def test_other_weekends_are_rolled_over_too(weekend):
    days = pd.date_range("2020-01-01", periods=60)
    closed = days.day_of_week.isin(weekend)
    returns = pd.DataFrame({"coin": 0.01, "stock": np.where(closed, np.nan, 0.01)}, days)
    assert TimeSeriesView(returns).calendar.equals(days[~closed])


@pytest.mark.parametrize("end", ["2004", "2004-12", "2004-12-31"])
def test_a_numpy_year_month_or_day_stands_for_its_end(end):
    closes = pd.date_range("2004-01-31 16:00", periods=24, freq="ME")
    assert len(TimeSeriesView(pd.Series(0.01, closes)).window(np.datetime64(end)).calendar) == 12


def test_a_stray_return_is_compounded_into_the_next_date():
    rows = pd.concat(
        [LONG, pd.DataFrame([{"date": pd.Timestamp("2000-03-12"), "asset": "d", "ret": -0.5}])]
    )
    expected = RETURNS.copy()
    expected.loc["2000-03-31", "d"] = (1 + RETURNS.loc["2000-03-31", "d"]) / 2 - 1
    assert_close(CrossSectionView(rows, "z").returns_frame(), expected)


def test_a_weekend_that_a_seven_day_asset_lacks_in_part_is_a_gap():
    returns = panel(42, "ab", freq="D")
    returns.loc[returns.index.day_of_week > 4, "b"] = returns.loc["2000-02-12", "a"] = np.nan
    found = TimeSeriesView(returns.assign(c=0.01)).returns_frame()
    assert list(found.index[found["a"].isna()]) == [pd.Timestamp("2000-02-14")]


def test_an_edit_does_not_reach_a_view_that_outlived_its_parent():
    returns = RETURNS.copy()
    view = TimeSeriesView(returns).tail(3)
    returns.iloc[-1, 0] = 9.0
    assert_close(view.returns_frame(), RETURNS.tail(3))


def test_a_polars_frame_with_no_dates_is_told_so():
    with pytest.raises(ValueError, match="polars frame with no column 'date'"):
        TimeSeriesView(pytest.importorskip("polars").DataFrame({"a": [0.1]}))
