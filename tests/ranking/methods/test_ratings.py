from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from repro.ranking import combine, rate_games
from tests.ranking.strategies import fewer

COLUMNS = ["home", "away", "home_points", "away_points"]
TEAMS = list("abcde")
LINKS = [("a", "b", 1, 0), ("b", "c", 2, 2), ("c", "d", 0, 3), ("d", "e", 1, 0)]
POINTS = st.integers(0, 9)


def slow_ratings(games, method):
    x = np.array([[(team == a) - (team == b) for team in TEAMS] for a, b, _, _ in games])
    margins = np.array([first - second for _, _, first, second in games])
    if method == "massey":
        ratings = np.linalg.pinv(x, 1e-10) @ margins
    else:
        ratings = np.linalg.solve(2 * np.eye(5) + x.T @ x, 1 + x.T @ np.sign(margins) / 2)
    return pytest.approx(dict(zip(TEAMS, ratings, strict=True)), abs=1e-9)


@pytest.mark.parametrize("method", ["massey", "colley"])
@fewer
@given(st.lists(st.tuples(st.permutations(TEAMS), POINTS, POINTS)))
def test_games_agree_with_the_dense_equations(method, drawn):
    games = LINKS + [(*teams[:2], first, second) for teams, first, second in drawn]
    found = rate_games(pd.DataFrame(games, columns=COLUMNS), method)
    assert found.to_dict() == slow_ratings(games, method)


@pytest.mark.parametrize("method", ["massey", "colley"])
@fewer
@given(st.lists(st.dictionaries(st.sampled_from(TEAMS), POINTS)))
def test_each_pair_that_a_ranker_scored_is_a_game(method, rankers):
    rankers = [dict.fromkeys(TEAMS, 1), *rankers]
    games = [(a, b, row[a], row[b]) for row in rankers for a, b in combinations(row, 2)]
    assert combine(rankers, method=method, better="higher").to_dict() == slow_ratings(games, method)


def test_massey_takes_places_where_there_are_no_scores():
    assert combine([list("abc")], method="massey").tolist() == pytest.approx([1, 0, -1])


def test_massey_has_no_margin_over_an_item_with_no_score():
    with pytest.raises(ValueError, match="massey needs margins"):
        combine([{"a": 1}, {"b": 2}], method="massey", better="higher", unranked="last")


def test_columns_are_found_by_name_and_unplayed_games_left_out():
    games = pd.DataFrame({"x": ["a", "c"], "gx": [1, None], "y": ["b", "a"], "gy": [5, None]})
    ratings = rate_games(games, teams=("x", "y"), points=("gx", "gy"))
    assert ratings.to_dict() == pytest.approx({"b": 2, "a": -2})


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        (("a", "a", 1, 0), {}, "row 4 has one team on both sides"),
        (("a", None, 1, 0), {}, "row 4 lacks a team"),
        (("a", "b", 1, None), {}, "row 4 lacks a team or one side's points"),
        (("a", "b", "won", 0), {}, "must hold numbers"),
        (("x", "y", 1, 0), {}, "2 groups"),
        (("a", "b", 1, 0), {"teams": ("host", "away")}, "must each name two of the columns"),
        (("a", "b", 1, 0), {"method": "borda"}, "method must be one of"),
    ],
)
def test_bad_games(game, options, message):
    with pytest.raises(ValueError, match=message):
        rate_games(pd.DataFrame([*LINKS, game], columns=COLUMNS), **options)
