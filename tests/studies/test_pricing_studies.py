"""The studies that need outside data, on made-up files and against plain loops."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from repro.studies import demiguel_garlappi_uppal, lewellen_nagel_shanken, welch_goyal


def made_up(labels, columns, seed, mean=0.01, sd=0.04):
    draws = np.random.default_rng(seed).normal(mean, sd, (len(labels), len(columns)))
    return pd.DataFrame(draws, labels, columns).round(4)


def test_welch_goyal(tmp_path):
    columns = ["Index", "D12", "E12", "Rfree", "lty", "tbl", "BAA", "AAA", "corpr", "ltr"]
    data = made_up(range(1950, 1970), columns, 0, mean=1, sd=0.1)
    data.to_excel(path := tmp_path / "data.xlsx", sheet_name="Annual", index_label="yyyy")
    gross = (data["Index"] + data["D12"]) / data["Index"].shift() / (1 + data["Rfree"])
    y = np.log(gross).loc[1953:1968].values
    x = np.log(data["D12"] / data["Index"]).loc[1952:1967].values
    model = np.array([y[t] - np.polyval(np.polyfit(x[:t], y[:t], 1), x[t]) for t in range(4, 16)])
    mean = np.array([y[t] - y[:t].mean() for t in range(4, 16)])

    found = welch_goyal.out_of_sample(path, {"dp": 1952}, 1968, warm_up=5, late_start=1965)
    assert_allclose(found["oos_r2"]["dp"], 100 - 100 * (model @ model) / (mean @ mean) * 11 / 10)
    late = (model[-4:] ** 2).sum() / (mean[-4:] ** 2).sum()
    assert_allclose(found["oos_r2_1965"]["dp"], 100 - 100 * late * 3 / 2)
    gain = np.sqrt((mean**2).mean()) - np.sqrt((model**2).mean())
    assert_allclose(found["delta_rmse"]["dp"], 100 * gain)
    inside = welch_goyal.in_sample(path, {"dp": 1952}, 1968)["is_r2"]["dp"]
    assert_allclose(inside, 100 - 100 * (1 - np.corrcoef(x, y)[0, 1] ** 2) * 15 / 14)


@pytest.mark.parametrize("end", [1953, "1953-12", 195312])
def test_welch_goyal_table3(tmp_path, end):
    columns = ["Index", "D12", "E12", "lty", "tbl", "BAA", "AAA", "corpr", "ltr", "infl"]
    months = pd.period_range("1950-01", "1954-12", freq="M").strftime("%Y%m").map(int)
    data = made_up(months, columns, 0, mean=1, sd=0.1)
    data[["CRSP_SPvw", "Rfree"]] = made_up(months, ["CRSP_SPvw", "Rfree"], 1)
    data.to_excel(path := tmp_path / "data.xlsx", sheet_name="Monthly", index_label="yyyymm")
    y, x = (data["CRSP_SPvw"] - data["Rfree"]).values[12:48], data["infl"].values[10:46]
    lines = np.array([np.polyfit(x[:t], y[:t], 1) for t in range(6, 36)])
    mean = np.array([y[:t].mean() for t in range(6, 36)])
    signed = np.where(lines[:, 0] > 0, mean, lines[:, 0] * x[6:] + lines[:, 1])
    errors = np.square(y[6:] - signed.clip(0)).sum() / np.square(y[6:] - mean).sum()

    found = welch_goyal.table3(path, {"infl": -1}, 1951, end, warm_up=6).loc["infl"]
    assert_allclose(found["share_wrong_sign"], 100 * np.mean(lines[:, 0] > 0))
    assert_allclose(found["share_truncated"], 100 * np.mean(signed < 0))
    assert_allclose(found["oos_r2_restricted"], 100 - 100 * errors * 29 / 28)


def test_lewellen_nagel_shanken(tmp_path):
    months = pd.period_range("1999-01", "2003-12", freq="M").strftime("%Y%m")
    factors, assets = (
        made_up(months, ["Mkt-RF", "RF"], 0, 1, 4),
        made_up(months, [*"abcde"], 1, 1, 4),
    )
    factors.to_csv(tmp_path / "factors.csv")
    assets.to_csv(tmp_path / "assets.csv")

    def quarterly(percent):
        return (1 + percent.values[12:] / 100).reshape(16, 3).prod(axis=1)

    safe = quarterly(factors["RF"])
    market = quarterly(factors.sum(axis=1)) - safe
    excess = np.column_stack([quarterly(assets[name]) - safe for name in assets])
    r2 = np.corrcoef(np.polyfit(market, excess, 1)[0], excess.mean(axis=0))[0, 1] ** 2

    paths = tmp_path / "assets.csv", tmp_path / "factors.csv"
    found = lewellen_nagel_shanken.table1(*paths, 2000, 2003, {"CAPM": ["Mkt-RF"]})
    assert_allclose(found["adjusted_r2"]["CAPM"], 1 - (1 - r2) * 4 / 3)
    assert found["quarters"] == 16


def test_demiguel_garlappi_uppal(tmp_path):
    days = pd.period_range("2000-01", periods=22, freq="M").strftime("%Y%m28")
    data = made_up(days, ["RF", "SMB", "HML", "a", "Mkt-RF"], 0)
    data.to_csv(path := tmp_path / "data.txt", sep="\t", index_label="%Date")
    returns, earned = data.values[1:-1, 1:], []
    for t in range(10, 20):
        weights = np.linalg.inv(np.cov(returns[t - 10 : t].T)).sum(axis=0)
        earned.append(returns[t] @ weights / weights.sum())

    found = demiguel_garlappi_uppal.table3(*[path] * 4, "2000-02", "2001-09", 10)
    assert_allclose(found["min_variance"]["Industries"], np.mean(earned) / np.std(earned, ddof=1))
    assert found["months"] == 10
    assert_allclose(
        found["ceq"]["min_variance"]["Industries"], np.mean(earned) - np.var(earned, ddof=1) / 2
    )
    late = 1 + returns[11:] + data["RF"].values[12:-1, None]
    traded = np.abs(late / late.sum(axis=1, keepdims=True) - 1 / 4).sum()
    assert_allclose(found["turnover"]["equal_weight"]["Industries"], traded / 10)
