"""Welch and Goyal (2008), "A comprehensive look at the empirical performance of equity premium
prediction": regressions of the equity premium on one lagged predictor, by year and by month."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from repro.pricing import (
    DeltaRMSEEvaluator,
    OutOfSampleR2Evaluator,
    PredictiveRegression,
    TimeSeriesView,
    backtest,
    backtest_forecast,
)
from repro.pricing.backtest.outputs import BacktestOutput
from repro.stats.regression import adjust_r2


def in_sample(workbook: Path, start: dict[str, int], end: int) -> dict[str, object]:
    """Table 1: each predictor's adjusted R², in percent, from one fit on its whole sample."""
    outputs = {
        name: backtest(PredictiveRegression(), view, in_sample=True)
        for name, view in _annual_views(workbook, start, end)
    }
    r2 = {name: _adjusted_r2(output) for name, output in outputs.items()}
    return {"is_r2": r2, "protocol": _protocol(outputs)}


def out_of_sample(
    workbook: Path, start: dict[str, int], end: int, warm_up: int = 20, late_start: int = 1965
) -> dict[str, object]:
    """Table 1: forecasts for the years from `start` + `warm_up`, and from `late_start`."""
    early: dict[str, BacktestOutput] = {}
    late: dict[str, BacktestOutput] = {}
    for name, view in _annual_views(workbook, start, end):
        for outputs, years in (early, warm_up), (late, late_start - start[name]):
            if years >= warm_up:
                outputs[name] = backtest_forecast(PredictiveRegression(), view, min_train=years)
    return {
        "oos_r2": {name: _adjusted_r2(output) for name, output in early.items()},
        "delta_rmse": {name: _delta_rmse(output) for name, output in early.items()},
        f"oos_r2_{late_start}": {name: _adjusted_r2(output) for name, output in late.items()},
        "protocol": _protocol(early | late),
    }


def table3(
    workbook: Path, signs: dict[str, int], start: int, end: int | str, warm_up: int
) -> pd.DataFrame:
    """Table 3: monthly forecasts, both free and with Campbell and Thompson's restrictions.

    `signs` has the right sign of each predictor's slope. The returns run from the year `start` to
    `end`, a year or a month, and the first forecast is fitted on `warm_up` of them.
    """
    data = _predictors(pd.read_excel(workbook, "Monthly", index_col=0, engine="calamine"))
    data = data.assign(
        premium=data["CRSP_SPvw"] - data["Rfree"],
        log_premium=np.log1p(data["CRSP_SPvw"]) - np.log1p(data["Rfree"]),
        infl=data["infl"].shift(),  # It is published a month late.
        e10p=np.log(data["E12"].rolling(120).mean() / data["Index"]),
    ).loc[100 * (start - 1) + 12 :]
    rows = {}
    for name, sign in signs.items():
        sample = data.dropna(subset=name)
        view, logs = (_view(sample, y, name).window(end) for y in ("premium", "log_premium"))
        free, signed, restricted = (
            backtest_forecast(PredictiveRegression(sign=s, floor=f), view, min_train=warm_up + 1)
            for s, f in [(None, None), (sign, None), (sign, 0)]
        )
        floored = backtest(PredictiveRegression(floor=0), view, in_sample=True)
        rows[name] = {
            "is_r2_log": _adjusted_r2(backtest(PredictiveRegression(), logs, in_sample=True)),
            "is_r2": _adjusted_r2(backtest(PredictiveRegression(), view, in_sample=True)),
            "oos_r2": _adjusted_r2(free),
            "is_r2_truncated": _adjusted_r2(floored),
            "share_truncated": 100 * (restricted.forecasts != signed.forecasts).mean(axis=None),
            "share_wrong_sign": 100 * (signed.forecasts != free.forecasts).mean(axis=None),
            "oos_r2_restricted": _adjusted_r2(restricted),
            "delta_rmse_restricted": _delta_rmse(restricted),
        }
    return pd.DataFrame(rows).T


def _annual_views(
    workbook: Path, start: dict[str, int], end: int
) -> Iterator[tuple[str, TimeSeriesView]]:
    data = _predictors(pd.read_excel(workbook, "Annual", index_col=0, engine="calamine"))
    gross = (data["Index"] + data["D12"]) / data["Index"].shift()
    data = data.assign(premium=np.log(gross) - np.log1p(data["Rfree"]))
    for name, first in start.items():
        yield name, _view(data.loc[first:end], "premium", name)


def _view(sample: pd.DataFrame, premium: str, predictor: str) -> TimeSeriesView:
    # The first premium has no lagged predictor, so the benchmark must not see it either.
    return TimeSeriesView(sample[premium].where(sample.index > sample.index[0]), sample[predictor])


def _predictors(sheet: pd.DataFrame) -> pd.DataFrame:
    """Add the predictors that are not columns of the workbook."""
    price, dividends, earnings = sheet["Index"], sheet["D12"], sheet["E12"]
    return sheet.assign(
        dp=np.log(dividends / price),
        dy=np.log(dividends / price.shift()),
        ep=np.log(earnings / price),
        de=np.log(dividends / earnings),
        tms=sheet["lty"] - sheet["tbl"],
        dfy=sheet["BAA"] - sheet["AAA"],
        dfr=sheet["corpr"] - sheet["ltr"],
    )


def _adjusted_r2(output: BacktestOutput) -> float:
    """R² against the historical mean, in percent and adjusted for one slope."""
    row = OutOfSampleR2Evaluator().evaluate(output).iloc[0]
    return 100 * adjust_r2(float(row.value) / 100, row.n_obs, 1)


def _delta_rmse(output: BacktestOutput) -> float:
    return 100 * float(DeltaRMSEEvaluator().evaluate(output)["value"].item())


def _protocol(outputs: dict[str, BacktestOutput]) -> str:
    (protocol,) = {output.protocol for output in outputs.values()}
    return protocol
