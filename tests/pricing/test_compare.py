import numpy as np
import pandas as pd
import pytest

from repro.pricing import (
    AverageAbsAlphaEvaluator,
    CharacteristicRegression,
    ComparisonEntry,
    CrossSectionView,
    SharpeEvaluator,
    ShrunkMean,
    TimeSeriesView,
    UnconditionalMean,
    WalkForwardSplitter,
    backtest_pricing,
    compare,
    plot_means,
    price_entries,
    results_table,
)
from tests.pricing.samples import Says, assert_close, constant, forward, long, panel

RETURNS = panel()
VIEW = TimeSeriesView(RETURNS)
MEAN = ComparisonEntry("mean", UnconditionalMean(), VIEW)
HALF = ComparisonEntry("half", ShrunkMean(), VIEW)


def test_the_tidy_frame():
    results = compare([MEAN, HALF], RETURNS, data_vintage="2020-11")
    digest = results["config_hash"][1]
    assert list(results.iloc[1].items()) == [
        ("run_id", f"mean-{digest}"),
        ("method", "mean"),
        ("date", RETURNS.index[-2]),
        ("metric", "avg_abs_alpha"),
        ("value", pytest.approx((RETURNS.iloc[1:].mean() - RETURNS.mean()).abs().mean())),
        ("universe", "n=4"),
        ("capability", "to_pricing"),
        ("protocol", "in_sample"),
        ("config_hash", digest),
        ("data_vintage", "2020-11"),
        ("n_obs", 92),
    ]
    assert results["metric"].tolist() == ["xs_r2", "avg_abs_alpha"] * 2


@pytest.mark.parametrize("horizon", [1, 3])
def test_returns_come_from_the_common_panel(horizon):
    own = TimeSeriesView(panel(seed=1), horizon=horizon)
    entry = ComparisonEntry("m", UnconditionalMean(), own)
    (output,) = price_entries([entry], TimeSeriesView(RETURNS, horizon=horizon))
    assert_close(output.realized, forward(RETURNS, horizon).dropna())


def test_an_entry_may_train_on_other_assets_and_price_a_view_of_another_type():
    stocks = panel(columns="uvwxyz", seed=1)
    train = CrossSectionView(long(stocks, z=2 * forward(stocks)), ["z"])
    test = CrossSectionView(long(RETURNS, z=panel(seed=2)), ["z"])
    (output,) = price_entries(
        [ComparisonEntry("m", CharacteristicRegression(), train, test)], RETURNS
    )
    assert_close(output.predicted, panel(seed=2).iloc[:-1] / 2)


def test_numbered_assets_meet_their_names_as_text():
    entry = ComparisonEntry("mean", UnconditionalMean(), TimeSeriesView(panel(columns="0123")))
    assert_close(compare([entry], panel(columns=range(4)))["value"], compare([MEAN], VIEW)["value"])


def test_skipping_hard_cells_wins_nothing():
    honest = ComparisonEntry("honest", Says(constant), VIEW)
    shirker = ComparisonEntry("shirker", Says(lambda view: constant(view).iloc[5:, :3]), VIEW)
    results = compare([honest, shirker], RETURNS, [AverageAbsAlphaEvaluator()])
    assert_close(results["value"].values, [(RETURNS.iloc[6:, :3].mean() - 0.01).abs().mean()] * 2)
    assert results[["n_obs", "universe"]].values.tolist() == [[54, "n=3"]] * 2


def test_the_common_cells_are_those_that_every_entry_prices():
    late = ComparisonEntry("late", Says(lambda view: constant(view).iloc[5:]), VIEW)
    narrow = ComparisonEntry("narrow", Says(lambda view: pd.Series(0.02, ["a", "b"])), VIEW)
    assert compare([late, narrow], RETURNS)["n_obs"].tolist() == [18 * 2] * 4


def test_a_series_by_asset_holds_for_every_date():
    entry = ComparisonEntry("series", Says(lambda view: RETURNS.mean()[::-1]), VIEW)
    assert_close(compare([entry], RETURNS)["value"], compare([MEAN], RETURNS)["value"])


def test_an_evaluator_of_ones_own():
    class Worst:
        def evaluate(self, output):
            means = output.means()
            worst = (means["realized"] - means["predicted"]).abs().max()
            return pd.DataFrame({"metric": ["worst"], "value": worst})

    results = compare([HALF], RETURNS, [Worst(), AverageAbsAlphaEvaluator()])
    worst = (RETURNS.iloc[1:].mean() - RETURNS.mean() / 2).abs().max()
    assert_close(results_table(results).loc["half", "worst"], worst)


def entry_on(*views):
    return [ComparisonEntry("odd", UnconditionalMean(), *views)]


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ([], "no entries"),
        ([MEAN, MEAN], "2 entries are named 'mean'"),
        (entry_on(VIEW.tail(23)), "'odd' and test_assets differ in calendar dates: 2000-01-31"),
        (entry_on(TimeSeriesView(RETURNS[["a", "b", "c"]])), "differ in assets: d"),
        (entry_on(TimeSeriesView(RETURNS.assign(e=0.0))), "differ in assets: e"),
        (entry_on(TimeSeriesView(RETURNS, horizon=2)), "differ in horizon, 2 against 1"),
        (entry_on(TimeSeriesView(RETURNS, horizon=2), VIEW), "differ in horizon"),
        ([MEAN, ComparisonEntry("mute", Says(lambda v: constant(v, np.nan)), VIEW)], "no cell"),
    ],
)
def test_bad_entries_are_refused(entries, message):
    with pytest.raises(ValueError, match=message):
        compare(entries, RETURNS)


def test_an_error_names_its_entry():
    with pytest.raises(TypeError) as caught:
        compare([MEAN, ComparisonEntry("broken", Says(id), VIEW)], RETURNS)
    assert "'broken'" in caught.value.__notes__[0]


def test_only_pricing_evaluators_will_do():
    with pytest.raises(TypeError, match="not a PricingOutput"):
        compare([MEAN], RETURNS, [SharpeEvaluator()])


def test_the_table_keeps_the_order_of_the_results():
    results = compare([MEAN, HALF], RETURNS)
    values = results["value"].values.reshape(2, 2)
    expected = pd.DataFrame(values, ["mean", "half"], ["xs_r2", "avg_abs_alpha"])
    assert_close(results_table(results), expected)


def test_the_table_keeps_its_protocols():
    inside = compare([MEAN], RETURNS)
    output = backtest_pricing(ShrunkMean(), VIEW, WalkForwardSplitter(20))
    walking = AverageAbsAlphaEvaluator(pooled=True).evaluate(output)
    assert results_table(inside).attrs["protocol"] == "in_sample"
    assert results_table([walking, inside]).attrs["protocol"] == ["in_sample", "walk_forward"]


def test_the_table_refuses_mixed_protocols_and_repeats():
    inside = compare([MEAN], RETURNS)
    output = backtest_pricing(ShrunkMean(), VIEW, WalkForwardSplitter(20))
    with pytest.raises(ValueError, match="avg_abs_alpha mixes the protocols"):
        results_table([inside, AverageAbsAlphaEvaluator().evaluate(output)])
    with pytest.raises(ValueError, match="two values of xs_r2"):
        results_table([inside, inside])


def test_the_plot_has_predicted_across_and_realised_up():
    figure = pytest.importorskip("matplotlib.figure").Figure()
    ax = plot_means(price_entries([MEAN, HALF], RETURNS), figure.add_subplot())
    points = np.column_stack([RETURNS.mean() / 2, RETURNS.iloc[1:].mean()])
    assert_close(ax.collections[1].get_offsets(), points)
    assert ax.get_legend_handles_labels()[1] == ["mean (in sample)", "half (in sample)"]
    assert ax.get_xlim() == ax.get_ylim()


def test_a_walk_forward_plot_has_a_point_for_each_asset_and_fold():
    figure = pytest.importorskip("matplotlib.figure").Figure()
    output = backtest_pricing(UnconditionalMean(), VIEW, WalkForwardSplitter(12, 6))
    points = plot_means(output, figure.add_subplot()).collections[0].get_offsets()
    assert_close(points[:, 0], [*RETURNS.iloc[:12].mean(), *RETURNS.iloc[:18].mean()])
    assert_close(points[:, 1], [*RETURNS.iloc[12:18].mean(), *RETURNS.iloc[18:].mean()])
