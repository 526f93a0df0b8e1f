"""DeMiguel, Garlappi and Uppal (2009), "Optimal versus naive diversification"."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import pandas as pd

from repro.pricing import (
    BayesStein,
    CEQEvaluator,
    EqualMinVarianceMix,
    EqualWeight,
    Estimator,
    Evaluator,
    MeanMinVarianceMix,
    MeanVariance,
    MinVariance,
    ReturnLossEvaluator,
    SharpeEvaluator,
    TimeSeriesView,
    WalkForwardSplitter,
    WeightsOutput,
    backtest_weights,
    turnover,
)
from repro.readers.dates import parse_dates

_COST = 0.005


def table3(
    factors: Path,
    industries: Path,
    size_value: Path,
    size_value_momentum: Path,
    start: str,
    end: str,
    window: int,
) -> dict[str, object]:
    """Backtest the rules on a rolling window, and score them as Tables 3, 4 and 5 do.

    A monthly Sharpe ratio is named `rule[data]`, and the rest `ceq[rule][data]`,
    `turnover[rule][data]` and `return_loss[rule][data]`.
    """
    files = {
        "Mkt SMB HML": _read(factors),
        "Industries": _read(industries),
        "FF 1-factor": _read(size_value).drop(columns=["SMB", "HML"]),
        "FF 4-factor": _read(size_value_momentum),
    }
    splitter = WalkForwardSplitter(window, expanding=False)
    tables: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    for data, file in files.items():
        returns, risk_free = file.loc[start:end].drop(columns="RF"), file["RF"]
        view = TimeSeriesView(returns)
        rules = _rules(window, len(view.assets))
        outputs = {name: backtest_weights(rule, view, splitter) for name, rule in rules.items()}
        market = backtest_weights(EqualWeight(), TimeSeriesView(returns["Mkt-RF"]), splitter)
        scores = _scores(outputs | {"market": market}, risk_free)
        for rule, row in (scores | {"in_sample": _in_sample(returns.iloc[window:])}).items():
            for table, value in row.items():
                tables[table][rule][data] = value
    sharpe = tables.pop("sharpe")
    sharpe["equal_weight"]["Market"] = sharpe.pop("market")["Mkt SMB HML"]
    return {**sharpe, **tables, "months": len(market.weights), "protocol": market.protocol}


def _rules(months: int, assets: int) -> dict[str, Estimator]:
    # The paper inflates the covariance by this much, which acts as a higher risk aversion.
    inflation = (months - 1) / (months - assets - 2)
    return {
        "equal_weight": EqualWeight(),
        "mean_variance": MeanVariance(),
        "bayes_stein": BayesStein(),
        "min_variance": MinVariance(),
        "mv_c": MeanVariance(long_only=True, risk_aversion=inflation),
        "bs_c": BayesStein(long_only=True),
        "min_c": MinVariance(long_only=True),
        "g_min_c": MinVariance(min_share=0.5),
        "mv_min": MeanMinVarianceMix(regularized_beta=True),
        "ew_min": EqualMinVarianceMix(),
    }


def _scores(outputs: dict[str, WeightsOutput], risk_free: pd.Series) -> dict[str, dict[str, float]]:
    """Each rule's figures. Turnover is relative to that of 1/N, but for 1/N itself."""
    trades = {rule: _late_turnover(output, risk_free) for rule, output in outputs.items()}
    net = {rule: replace(outputs[rule], costs=_COST * traded) for rule, traded in trades.items()}
    scores = {
        rule: {
            "sharpe": _value(SharpeEvaluator(periods_per_year=1), output),
            "ceq": _value(CEQEvaluator(), output),
            "turnover": trades[rule].mean() / trades["equal_weight"].mean(),
            "return_loss": _value(ReturnLossEvaluator(net["equal_weight"]), net[rule]),
        }
        for rule, output in outputs.items()
    }
    scores["equal_weight"]["turnover"] = trades["equal_weight"].mean()
    return scores


def _late_turnover(output: WeightsOutput, risk_free: pd.Series) -> pd.Series:
    """Turnover as the paper has it: the old weights drift with the next month's returns."""
    total = output.realized.add(risk_free.shift(-1).loc[output.realized.index], axis=0)
    return turnover(replace(output, realized=total.shift(-1)), rescale=True).fillna(0)


def _in_sample(returns: pd.DataFrame) -> dict[str, float]:
    """Mean-variance, fitted on the months that it is scored on, with their variance inflated."""
    view, (months, assets) = TimeSeriesView(returns), returns.shape
    output = WeightsOutput(MeanVariance().fit(view).to_weights(view), returns, method="in sample")
    inflation = (months - 1) / (months - assets - 2)
    return {
        "sharpe": _value(SharpeEvaluator(periods_per_year=1), output) / inflation**0.5,
        "ceq": _value(CEQEvaluator(gamma=inflation), output),
    }


def _value(evaluator: Evaluator, output: WeightsOutput) -> float:
    return float(evaluator.evaluate(output)["value"].item())


def _read(path: Path) -> pd.DataFrame:
    """Read one of the authors' files, which hold excess returns beside the risk-free rate."""
    table = pd.read_csv(path, sep="\t", index_col=0)
    return table.set_axis(parse_dates(map(str, table.index)))
