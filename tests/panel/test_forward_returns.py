import math

import numpy as np
import pandas as pd
import polars as pl
import pytest

from repro.panel import compute_forward_return, ic, make_cs_panel


def test_a_missing_infinite_or_zero_price_gives_no_return():
    prices = [1, 2, 4, None, 8, 0, 3, math.inf, 6, 9]
    data = pd.DataFrame({"date": range(10), "asset_id": "A", "price": prices})
    returns = compute_forward_return(data, 1)["forward_return"]
    assert returns.dropna().to_dict() == {0: 1, 3: -1, 7: 0.5}


def test_a_gap_never_stretches_the_horizon():
    rows = [(day, "A", 1.0) for day in range(5)] + [(day, "B", 2.0**day) for day in (0, 1, 3, 4)]
    data = pl.DataFrame(rows, schema=["date", "asset_id", "price"], orient="row")
    assert compute_forward_return(data, 2)["forward_return"].to_list()[5:] == [1.5, *[None] * 3]


def test_rows_with_no_date_or_asset_get_no_return_and_lend_no_price():
    data = pd.DataFrame({"date": [0, 1, 2, None, 3], "asset_id": [*"AAAA", None], "price": 1.0})
    assert list(compute_forward_return(data, 1)["forward_return"].notna()) == [1, 0, 0, 0, 0]


def test_a_horizon_beyond_the_panel_gives_nulls():
    assert compute_forward_return(make_cs_panel(2, 4), 10**30)["forward_return"].isna().all()


def test_negative_prices_are_refused():
    with pytest.raises(ValueError, match="negative prices"):
        compute_forward_return(make_cs_panel(2, 4).assign(price=-1.0))


def stocks_and_a_coin():
    """Weekday stocks with a holiday, a gap and a late listing, and an asset that never closes."""
    days = pd.date_range("2022-01-01", periods=70)
    data = make_cs_panel(4, 70).assign(date=days.repeat(4))
    is_coin = data["asset_id"] == "A0000"
    is_open = (data["date"].dt.day_of_week < 5) & (data["date"] != "2022-01-17")
    in_gap = (data["asset_id"] == "A0001") & (data["date"] == "2022-02-02")
    unlisted = (data["asset_id"] == "A0002") & (data["date"] < "2022-02-28")
    return data[is_open & ~(is_coin | in_gap | unlisted)], data[is_coin], data


DATE_TYPES = {
    "datetimes": lambda dates: dates,
    "text": lambda dates: dates.astype(str),
    "dates": lambda dates: dates.dt.date,
    "periods": lambda dates: dates.dt.to_period("D"),
    "yyyymmdd": lambda dates: dates.dt.strftime("%Y%m%d").astype(int),
    "day numbers": lambda dates: (dates - pd.Timestamp(0)).dt.days,
}


@pytest.mark.parametrize("kind", DATE_TYPES)
@pytest.mark.parametrize("closed_days_are_rows", [False, True])
def test_a_seven_day_asset_leaves_the_stocks_returns_alone(kind, closed_days_are_rows):
    stocks, coin, every_day = stocks_and_a_coin()
    data = pd.concat([stocks, coin])
    if closed_days_are_rows:
        data = every_day.assign(price=data["price"])
    together = compute_forward_return(data.assign(date=DATE_TYPES[kind](data["date"])))
    apart = pd.concat([compute_forward_return(stocks), compute_forward_return(coin)])
    np.testing.assert_array_equal(together["forward_return"][apart.index], apart["forward_return"])
    assert set(together["overlap_periods"]) == {7 if closed_days_are_rows else 5}


@pytest.mark.parametrize("step", ["B", "ME"])
def test_gaps_at_random_give_no_asset_a_calendar_of_its_own(step):
    dates = pd.date_range("2020-01-01", periods=30, freq=step)
    data = make_cs_panel(300, 30).assign(date=dates.repeat(300))
    gapped = data.sample(frac=0.75, random_state=0)
    returns = compute_forward_return(gapped, 2)["forward_return"].dropna()
    assert returns.equals(compute_forward_return(data, 2)["forward_return"][returns.index])


def test_polars_dates_have_weekdays_too():
    data = pd.concat(stocks_and_a_coin()[:2])
    columns = {"date": data["date"].dt.date, "asset_id": data["asset_id"], "price": data["price"]}
    returns = compute_forward_return(pl.DataFrame({k: list(v) for k, v in columns.items()}))
    np.testing.assert_array_equal(
        returns["forward_return"], compute_forward_return(data)["forward_return"]
    )


def test_a_default_sample_does_not_fall_on_every_saturday():
    data = compute_forward_return(pd.concat(stocks_and_a_coin()[:2]))
    assert ic(data).series.index.day_of_week.max() < 5


@pytest.mark.parametrize(
    "spell",
    [
        lambda dates: dates.dt.strftime("%Y%m%d").astype(float),
        lambda dates: dates.astype("M8[s]").astype("int64"),
        lambda dates: (dates - pd.Timestamp("1899-12-30")).dt.days + 0.0,
    ],
    ids=["float", "epoch seconds", "spreadsheet"],
)
def test_dates_as_numbers_show_the_same_calendars(spell):
    days = pd.date_range("2020-01-01", periods=60)
    rows = [(day, "coin") for day in days] + [(day, "stock") for day in days[days.day_of_week < 5]]
    data = pd.DataFrame(rows, columns=["date", "asset_id"]).assign(price=np.arange(len(rows)) + 1.0)
    found = compute_forward_return(data.assign(date=spell(data["date"])))["forward_return"]
    assert found.equals(compute_forward_return(data)["forward_return"])


def exchange(days, assets, seed):
    prices = np.random.default_rng(seed).uniform(9, 11, len(days) * assets)
    names = [f"{seed}-{number}" for number in range(assets)] * len(days)
    return pd.DataFrame({"date": days.repeat(assets), "asset_id": names, "price": prices})


DAYS = pd.bdate_range("2022-01-03", periods=120)
OTHER_MARKETS = {
    "as many with other holidays": exchange(DAYS.delete([30, 31, 90]), 3, 1),
    "more with other holidays": exchange(DAYS.delete([30, 31, 90]), 20, 1),
    "hourly": exchange(pd.date_range(DAYS[0], DAYS[30], freq="h"), 4, 1),
    "monthly": exchange(pd.date_range(DAYS[0], DAYS[-1], freq="ME"), 9, 1),
    "Sunday to Thursday": exchange(DAYS - pd.Timedelta(days=1), 5, 1),
}


@pytest.mark.parametrize("other", OTHER_MARKETS)
def test_each_market_keeps_the_returns_that_it_has_alone(other):
    markets = exchange(DAYS.delete([10, 60]), 3, 0), OTHER_MARKETS[other]
    apart = pd.concat(compute_forward_return(market, 2) for market in markets)
    together = compute_forward_return(pd.concat(markets), 2)
    assert together["forward_return"].equals(apart["forward_return"])


def test_each_zone_keeps_its_own_day():
    tokyo, new_york = (
        exchange((DAYS + pd.Timedelta(hours=hour)).tz_localize(zone), 3, hour)
        for hour, zone in [(0, "Asia/Tokyo"), (16, "America/New_York")]
    )
    data = compute_forward_return(pd.concat([tokyo, new_york]).astype({"date": object}), 1)
    assert list(ic(data, factor_col="price").per_date["n_assets"]) == [6] * 118


def test_a_month_that_every_asset_lacks_is_a_gap():
    months = pd.date_range("2020-01-31", periods=9, freq="ME").delete(4)
    returns = compute_forward_return(exchange(months, 1, 0), 1)["forward_return"]
    assert list(returns.dropna().index) == [0, 1, 4, 5]


def test_a_gap_just_before_the_last_row():
    months = pd.date_range("2020-01-31", periods=9, freq="ME").delete(7)
    returns = compute_forward_return(exchange(months, 1, 0), 2)["forward_return"]
    assert list(returns.dropna().index) == [0, 1, 2, 3, 5]


@pytest.mark.parametrize(
    "step", ["h", "18h", "3D", "W", "21D", "28D", "30D", "SME", "2MS", "BQE", "2YE", "3YE"]
)
def test_a_balanced_panel_counts_its_own_dates_at_any_frequency(step):
    data = exchange(pd.date_range("1900", periods=40, freq=step), 2, 0)
    prices = data.groupby("asset_id")["price"]
    expected = (prices.shift(-3) / prices.shift(-1) - 1) / 2
    np.testing.assert_array_equal(compute_forward_return(data, 2)["forward_return"], expected)
