from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest
from hypothesis import given

from repro.ranking import combine
from tests.ranking.strategies import members, polls, score, tiers


def slow_thurstone(poll):
    """Weighted least squares, with a column for every item and for every ranking's offset."""
    items = poll.items()
    unit = np.eye(len(items) + len(poll.rankings))
    rows, targets = [], []
    together = np.zeros((len(items), len(items)))
    for number, (ranking, c, count) in enumerate(zip(*poll, strict=True)):
        m = len(members(ranking))
        normal = [NormalDist().inv_cdf((i - 3 / 8) / (m + 1 / 4)) for i in range(m, 0, -1)]
        if m == 1:
            continue
        k = np.var(normal, ddof=1)
        scale = np.sqrt(count / (k * (1 - c**2 * k)))
        held = [items.index(item) for item in members(ranking)]
        together[np.ix_(held, held)] += (scale * c * k) ** 2 / m
        for tier in tiers(ranking):
            z = np.mean([normal.pop(0) for _ in tier])
            for item in tier:
                rows.append(scale * c * k * (unit[items.index(item)] - unit[len(items) + number]))
                targets.append(scale * z)
    levels = np.zeros(len(items))
    if rows:
        coverage = together.sum(axis=1)
        met = coverage > 0
        flat = np.linalg.lstsq(np.array(rows), targets, rcond=1e-10)[0][: len(items)][met]
        averaging = together[np.ix_(met, met)] / coverage[met, None]
        flat -= np.linalg.matrix_power(averaging, 2**20) @ flat  # Each group's own level is 0.
        levels[met] = np.linalg.matrix_power(averaging, 16) @ flat
        levels[met] -= levels[met].mean()
    rows += list(unit[: len(items)] / 2)
    solution = np.linalg.lstsq(np.array(rows), [*targets, *levels / 2], rcond=None)[0]
    return dict(zip(items, solution[: len(items)], strict=True))


@given(polls())
def test_agrees_with_dense_least_squares(poll):
    assert score(poll).to_dict() == pytest.approx(slow_thurstone(poll), abs=1e-8)


def test_a_ranker_who_covers_only_the_best_does_not_sink_them():
    whole, best = [list("abcdef")] * 3, list("abc")

    def level(votes, method):
        scores = combine(votes, method=method)
        return scores[best].mean() - scores.drop(best).mean()

    assert level([*whole, best], "thurstone") == pytest.approx(level(whole, "thurstone"))
    assert level([*whole, best], "mean") < 0.9 * level(whole, "mean")


def games(rng, players, reach, count):
    """True log-worths, and games between players at most `reach` places apart."""
    truth = np.sort(rng.standard_normal(players))
    pairs = [(i, j) for i in range(players) for j in range(i + 1, min(i + reach + 1, players))]
    sides = rng.choice(pairs, count)
    order = np.argsort(-truth[sides] - rng.gumbel(size=sides.shape))
    return pd.Series(truth), np.take_along_axis(sides, order, axis=1).tolist()


@pytest.mark.filterwarnings("ignore:there is no finite")
@pytest.mark.parametrize(("players", "reach"), [(50, 3), (50, 5), (100, 10), (200, 5), (200, 200)])
def test_is_within_three_hundredths_of_plackett_luce_on_2000_games(players, reach):
    def gap(seed):
        truth, played = games(np.random.default_rng(seed), players, reach, 2_000)
        ours, best = (combine(played, method=m).rank() for m in ("thurstone", "plackett_luce"))
        return truth.rank().corr(best) - truth.rank().corr(ours)

    assert np.mean([gap(seed) for seed in range(5)]) < 0.03


def test_a_long_chain_of_wins_keeps_its_order():
    assert combine([[i, i + 1] for i in range(2_999)]).index.tolist() == list(range(3_000))


def test_the_default_confidence_is_a_half():
    votes = [list("abc"), list("cad")]
    pd.testing.assert_series_equal(combine(votes), combine(votes, 0.5))


def test_a_confidence_above_one_is_refused():
    with pytest.raises(ValueError, match="confidence of 60 is not a correlation"):
        combine([["a", "b"]], [60])


def test_there_is_no_limit_on_the_items():
    assert combine([range(20_000)]).index.tolist() == list(range(20_000))
