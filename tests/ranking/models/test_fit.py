from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from repro.ranking import fit_plackett_luce
from tests.ranking.strategies import fewer

pytestmark = pytest.mark.filterwarnings("error")


def slow_fit(choices, estimate):
    """The log-likelihood, its slopes and its information, for a multinomial logit written out.

    A choice is (count, the features of each option), and its first option was picked.
    """
    value, slopes, information = 0, 0, 0
    for count, options in choices:
        x = np.array([[option.get(name, 0) for name in estimate.index] for option in options])
        chances = np.exp(x @ estimate.to_numpy())
        chances /= chances.sum()
        x = x - chances @ x
        value += count * np.log(chances[0])
        slopes += count * x[0]
        information += count * (x.T * chances) @ x
    return value, slopes, information


def assert_is_the_maximum(fit, choices):
    """For a fit whose reference is its first item."""
    value, slopes, information = slow_fit(choices, fit.params)
    covariance = np.linalg.inv(information[1:, 1:])
    assert abs(slopes).max() < 1e-7
    assert fit.llf == pytest.approx(value)
    assert fit.llnull == pytest.approx(slow_fit(choices, 0 * fit.params)[0])
    assert fit.aic == pytest.approx(2 * len(covariance) - 2 * value)
    assert fit.cov_params().to_numpy()[1:, 1:] == pytest.approx(covariance)
    assert fit.bse.tolist() == pytest.approx([0, *np.sqrt(covariance.diagonal())])


@pytest.mark.parametrize("unranked", ["unknown", "last"])
@fewer
@given(st.lists(st.tuples(st.permutations("abcde"), st.integers(1, 5), st.integers(1, 4))))
def test_rankings_agree_with_a_multinomial_logit(unranked, drawn):
    rows = [(list("abcde"), 1), (list("edcba"), 1), *((r[:m], count) for r, m, count in drawn)]
    choices = []
    for ranking, count in rows:
        rest = sorted(set("abcde") - set(ranking)) if unranked == "last" else []
        choices += [(count, [{x: 1} for x in ranking[at:] + rest]) for at in range(len(ranking))]
    rankings, counts = zip(*rows, strict=True)
    fit = fit_plackett_luce(rankings, counts=counts, reference="a", unranked=unranked)
    assert_is_the_maximum(fit, choices)


@pytest.mark.parametrize("draws", [False, True])
@pytest.mark.parametrize("grounds", [False, True])
@fewer
@given(st.lists(st.integers(1, 20), min_size=27, max_size=27))
def test_games_agree_with_a_multinomial_logit(draws, grounds, tallies):
    rows, choices, tallies = [], [], iter(tallies)
    for a, b in combinations("abc", 2):
        for host in (a, b, None) if grounds else (None,):
            win, loss = {a: 1, "(home)": host == a}, {b: 1, "(home)": host == b}
            draw = {a: 0.5, b: 0.5, "(home)": 0.5 if host else 0, "(tie)": 1}
            outcomes = [([a, b], win), ([b, a], loss), ([{a, b}], draw)][: 3 if draws else 2]
            for game, picked in outcomes:
                rows.append((game, count := next(tallies), host))
                choices.append((count, [picked, *(x for _, x in outcomes if x is not picked)]))
    games, counts, home = zip(*rows, strict=True)
    fit = fit_plackett_luce(games, counts=counts, home=home, reference="a")
    assert ("(tie)" in fit.params, "(home)" in fit.params) == (draws, grounds)
    assert_is_the_maximum(fit, choices)


def test_two_items_have_the_log_odds_and_its_textbook_error():
    fit = fit_plackett_luce([["a", "b"], ["b", "a"]], counts=[30, 10], reference="b")
    error = np.sqrt(1 / 30 + 1 / 10)
    assert (fit.params["a"], fit.bse["a"]) == pytest.approx((np.log(3), error))
    assert fit.pvalues["a"] == pytest.approx(0.002624, abs=1e-6)
    assert fit.conf_int().loc["a", 1] == pytest.approx(np.log(3) + 1.959964 * error)
    assert fit.worth.to_dict() == pytest.approx({"a": 0.75, "b": 0.25})
    assert fit.nobs == 40
    centred = fit_plackett_luce([["a", "b"], ["b", "a"]], counts=[30, 10])
    assert (centred.params["a"], centred.bse["a"]) == pytest.approx((np.log(3) / 2, error / 2))


@pytest.mark.parametrize("length", [2, 3])
def test_pseudo_wins_are_games_against_an_imagined_item(length):
    real = [*permutations("abc", length), ("a", "winless")]
    imagined = [game for x in [*"abc", "winless"] for game in permutations([x, "ghost"])]
    counts = [1] * len(real) + [0.5] * len(imagined)
    whole = fit_plackett_luce(real + imagined, counts=counts, reference="a").params.drop("ghost")
    fit = fit_plackett_luce(real, pseudo_wins=0.5, reference="a")
    pd.testing.assert_series_equal(fit.params, whole, atol=1e-8)


def test_home_is_matched_to_named_games_by_key():
    games = {"g1": ["a", "b"], "g2": ["b", "a"], "g3": ["a", "b"], "g4": ["b", "a"]}
    home = {"g4": "a", "g3": "b", "g2": "b", "g1": "a"}
    fit = fit_plackett_luce(games, counts=[3, 3, 1, 1], home=home)
    assert fit.params["(home)"] == pytest.approx(np.log(3))


BOTH = [["a", "b"], ["b", "a"]]


@pytest.mark.parametrize(
    ("rankings", "options", "message"),
    [
        ([["a", "b"]], {}, "no finite .* pseudo_wins=0.5"),
        ([["a", "b", "c"], ["b", "a"]], {}, "between 'c' and the other items"),
        ([*BOTH, ["x", "y"]], {"pseudo_wins": 1}, "2 groups"),
        (BOTH, {"home": ["a", "b"]}, "no single, finite estimate"),
        (BOTH, {"home": ["a", "a"]}, "no single, finite estimate"),
        ([["a", "b"], [{"a", "b"}]], {}, "no single, finite estimate"),
        ([[{"a", "b"}]], {}, "no single, finite estimate"),
        (BOTH, {"home": ["a", "c"]}, "home is 'c' for game 1, in which it does not play"),
        (BOTH, {"home": "ab"}, "home must name the side at home"),
        ([["a", "b", "c"]], {"home": ["a"]}, "home= is for games"),
        ([[{"a", "b"}, "c"]], {}, "a tie above its last place"),
        (BOTH, {"reference": "z"}, "reference 'z' is not among"),
        (BOTH, {"pseudo_wins": -1}, "pseudo_wins must be"),
        ([["a"]], {}, "at least two items"),
        ([range(5_001)], {}, "past the limit"),
    ],
)
def test_what_cannot_be_fitted_is_refused(rankings, options, message):
    with pytest.raises(ValueError, match=message):
        fit_plackett_luce(rankings, **options)
