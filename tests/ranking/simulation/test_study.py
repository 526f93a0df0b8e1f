import numpy as np
import pytest

from repro.ranking import monte_carlo, plot_study
from repro.ranking.methods import combine as methods
from repro.ranking.simulation.market import Market, covariance, draw_experts, draw_market


def test_the_default_method_needs_less_than_half_the_rankings():
    table = monte_carlo([100, 250], ["thurstone", "network"], worlds=50)
    assert table.loc[100, "thurstone"] > table.loc[250, "network"]


def test_the_default_method_stands_up_to_biased_coverage():
    row = monte_carlo([100], ["thurstone", "mean", "network"], biased=True, worlds=100).loc[100]
    assert row["thurstone"] > 0.72 > row["mean"]
    assert row["network"] == pytest.approx(0.38, abs=0.04)


def test_the_seed_fixes_the_table():
    first, again, other = (monte_carlo([5, 10], seed=seed) for seed in (1, 1, 2))
    assert first.columns.tolist() == ["rank_sum", "network", "agreement"]
    assert first.equals(again)
    assert not first.equals(other)


def test_confidence_and_coverage_are_whole_percents_with_both_ends_included(monkeypatch):
    seen = []
    monkeypatch.setitem(methods._SCORERS, "mean", lambda b: seen.append(b) or np.arange(b.size))
    monte_carlo([2000], ["mean"])
    assert set(seen[0].confidence) == {percent / 100 for percent in range(1, 61)}
    assert set(seen[0].lengths) == {int(2.5 * percent) for percent in range(2, 51)}


def test_agreement_is_between_the_methods_and_rounding_breaks_no_tie(monkeypatch):
    def halves(rounding):
        return lambda ballots: np.arange(ballots.size) % 2 + rounding * np.arange(ballots.size)

    monkeypatch.setitem(methods._SCORERS, "rank_sum", halves(1e-16))
    monkeypatch.setitem(methods._SCORERS, "network", halves(-1e-16))
    assert monte_carlo([5]).loc[5, "agreement"] == pytest.approx(1)


def test_perfect_experts_recover_the_truth():
    table = monte_carlo([2], assets=30, confidence=(1, 1), coverage=(1, 1))
    assert table.loc[2].tolist() == pytest.approx([1, 1, 1])


@pytest.mark.parametrize(
    ("first", "second", "annual"),
    [
        (82, 82, 0.01),
        (83, 83, 0.09),
        (0, 40, 0.01 * (0.3 + 0.6 + 0.6) / 3),
        (40, 41, 0.01 * 0.3 / 3),
        (41, 165, 0.03 * (0.3 + 0.5 + 0.75) / 3),
        (165, 166, 0.09 * (0.3 + 0.5) / 3),
        (166, 249, 0.09 * (0.3 + 0.5 + 0.9) / 3),
    ],
)
def test_the_covariance_is_the_posts(first, second, annual):
    assert 252 * covariance(250)[first, second] == pytest.approx(annual)


def test_worlds_have_that_covariance_and_noise_to_match():
    rng = np.random.default_rng(0)
    worlds = [draw_market(rng, assets=6, days=100) for _ in range(4000)]
    expected = 100 * covariance(6)
    sd = np.sqrt(np.diag(expected))
    error = (np.cov([world.truth for world in worlds], rowvar=False) - expected) / np.outer(sd, sd)
    assert abs(error).max() < 0.09
    assert np.mean([world.noise for world in worlds], axis=0) == pytest.approx(sd, rel=0.02)


def covered_places(biased):
    """For each of 2,000 experts, the places in the true order of its 10 assets out of 100."""
    rng = np.random.default_rng(0)
    world = Market(rng.permutation(100).astype(float), np.ones(100))
    ballots = draw_experts(rng, world, np.full(2000, 0.5), np.full(2000, 10), biased)
    return world.truth[ballots.labels[ballots.items]].astype(int).reshape(2000, 10)


def test_unbiased_experts_cover_all_assets_alike():
    assert abs(np.bincount(covered_places(biased=False).ravel()) - 200).max() < 60


def test_biased_experts_draw_from_a_window_twice_their_coverage():
    places = covered_places(biased=True)
    assert np.ptp(places, axis=1).max() == 19
    assert (places.min(), places.max()) == (0, 99)


def test_an_experts_confidence_is_its_correlation_with_the_truth():
    rng = np.random.default_rng(0)
    world = Market(rng.standard_normal(20_000), np.ones(20_000))
    ballots = draw_experts(rng, world, np.array([0.6]), np.array([20_000]), biased=False)
    view = np.sort(rng.standard_normal(20_000))[::-1]
    assert np.corrcoef(view, world.truth[ballots.items])[0, 1] == pytest.approx(0.6, abs=0.02)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rankings": []}, "at least one number of rankings"),
        ({"rankings": [0]}, "number of rankings must be a whole number"),
        ({"methods": ["best"]}, "unknown method"),
        ({"worlds": 0}, "worlds must be"),
        ({"confidence": (0.5, 0.1)}, "confidence must be"),
        ({"coverage": (0.025, 0.5)}, "coverage must be"),
        ({"assets": 20}, "less than a pair"),
        ({"assets": 10**6}, "limited to 5,000 assets"),
    ],
)
def test_bad_settings(options, message):
    with pytest.raises(ValueError, match=message):
        monte_carlo(**options)


def test_the_figure_has_a_line_for_each_method():
    pytest.importorskip("matplotlib").use("agg")
    table = monte_carlo([5, 10])
    lines = {line.get_label(): line.get_xydata().tolist() for line in plot_study(table).lines}
    assert lines == {
        name: [[5, table.loc[5, name]], [10, table.loc[10, name]]]
        for name in ("rank_sum", "network")
    }
