import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from repro.ranking import build_graph, combine
from tests.ranking.strategies import Poll, fewer, polls, score, tiers

TWO = [["a", "b"], ["b", "a"]]
NAMED = {"ann": ["a", "b"], "bob": ["b", "a"]}
FRAME = pd.DataFrame({"a": [1, 2], "b": [2, 1]}, index=["ann", "bob"])


@pytest.mark.parametrize(
    ("rankings", "message"),
    [
        ([["a", "b"], ["c", "b", "c"]], "item 'c' is repeated in ranking 1"),
        ({"ann": ["a", {"a", "b"}]}, "item 'a' is repeated in ranking 'ann'"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), "item 'a' is repeated"),
        ([], "no ranking"),
        ([[], [set()]], "no ranking"),
        (pd.DataFrame(), "no ranking"),
        (pd.DataFrame({"a": [np.nan]}), "no ranking"),
        ([["a"], ["a", None]], "ranking 1 holds None or NaN"),
        (np.array([[1, np.nan]]), "ranking 0 holds None or NaN"),
        (pd.DataFrame({"a": [1], "b": [np.inf]}), "infinite"),
        (pd.DataFrame({"a": ["first"]}), "must hold ranks and NaN"),
    ],
)
def test_bad_rankings(rankings, message):
    with pytest.raises(ValueError, match=message):
        combine(rankings)


@pytest.mark.parametrize(
    ("rankings", "message"),
    [
        (["ab", "ba"], "ranking 0 is of type str"),
        ([1, 2], "ranking 0 is of type int"),
        ([{"a", "b"}], "ranking 0 is of type set"),
        ([{"a": 2, "b": 1}], "ranking 0 is of type dict"),
        ([pd.Series({"a": 2, "b": 1})], "ranking 0 is of type Series"),
        ([["a", ["b", "c"]]], "tied items a set"),
        (None, "not a NoneType"),
    ],
)
def test_things_that_are_not_rankings(rankings, message):
    with pytest.raises(TypeError, match=message):
        combine(rankings)


@pytest.mark.parametrize("argument", ["confidence", "counts"])
@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([0.5, -0.1], "is -0.1 for ranking 'bob'"),
        ([np.nan, 0.5], "is nan for ranking 'ann'"),
        ([0.5, np.inf], "is inf for ranking 'bob'"),
        ([0.5], "has shape .* each of the 2 rankings"),
        (["high", "low"], "must be numbers"),
        ({"ann": 0.5}, "has no value for ranking 'bob'"),
        (pd.Series(0.5, ["ann", "bob", "bob"]), "has repeated labels"),
    ],
)
def test_bad_weights(argument, values, message):
    with pytest.raises(ValueError, match=f"{argument} {message}"):
        combine(NAMED, **{argument: values})


def test_no_confidence_in_any_ranking_is_an_error():
    with pytest.raises(ValueError, match="every ranking has a confidence of 0"):
        combine(TWO, [0, 0])


@pytest.mark.parametrize("rankings", [NAMED, FRAME, pd.Series(NAMED)])
@pytest.mark.parametrize("wrap", [dict, pd.Series])
def test_labelled_confidence_is_matched_by_label(rankings, wrap):
    assert combine(rankings, wrap({"bob": 0.9, "ann": 0.1})).index.tolist() == ["b", "a"]


def test_a_series_of_confidence_goes_with_a_plain_list_by_position():
    assert combine(TWO, pd.Series([0.1, 0.9], index=[1, 0])).index.tolist() == ["b", "a"]


def test_empty_rankings_and_those_with_no_voter_are_dropped():
    scores = combine([["x", "a"], [], ["a", set(), "b"]], [0.9, 0.1, 0.3], counts=[0, 5, 2])
    pd.testing.assert_series_equal(scores, combine([["a", "b"]], 0.3, counts=2))


@pytest.mark.parametrize(
    ("rankings", "order"),
    [
        (np.array([[7, 3, 5]]), [7, 3, 5]),
        ([iter("cab")], ["c", "a", "b"]),
        ([[("x", 2), ("x", 1)]], [("x", 2), ("x", 1)]),
        ([[1, "1", 2.5]], [1, "1", 2.5]),
        ([pd.Index(["b", "a"])], ["b", "a"]),
        (pd.DataFrame({"a": [2], "b": [None], "c": [1]}, dtype="Int64"), ["c", "a"]),
    ],
)
def test_other_containers_and_labels(rankings, order):
    assert combine(rankings).index.tolist() == order


ACCURACY = pd.DataFrame({"tree": [0.81, 0.72], "net": [0.93, 0.90], "line": [0.64, None]})


@pytest.mark.parametrize(
    "scores",
    [ACCURACY, ACCURACY.to_dict("records"), ACCURACY.to_dict("index"), dict(ACCURACY.iterrows())],
)
def test_scores_are_read_in_the_direction_given(scores):
    assert combine(scores, better="higher").index.tolist() == ["net", "tree", "line"]
    assert combine(scores, better="lower").index.tolist() == ["line", "tree", "net"]


@pytest.mark.parametrize(
    "row",
    [
        [0.81, 0.93, 0.64],
        [81, 93, 64],
        [-1, 0, 1],
        [1.5, 2.5, None],
        [5, 5, 4, 3, 3],
        [0, 1, 1, 0],
        [1, 1, 4, 4, 2],
    ],
)
@pytest.mark.parametrize("function", [combine, build_graph])
def test_values_that_cannot_be_ranks_need_a_direction(function, row):
    with pytest.raises(ValueError, match=r"row 'iris' .* cannot be ranks .* better="):
        function(pd.DataFrame([row], index=["iris"]))


@fewer
@given(polls(), st.sampled_from(["min", "max", "average", "dense"]), st.booleans())
def test_ranks_need_no_direction_however_ties_are_written(poll, ties, from_zero):
    places = [{x: at for at, tier in enumerate(tiers(r)) for x in tier} for r in poll.rankings]
    ranks = pd.DataFrame(places).rank(axis=1, method=ties)
    if from_zero and ties == "min":
        ranks -= 1
    assert score(poll._replace(rankings=ranks)).to_dict() == pytest.approx(score(poll).to_dict())


def test_ranks_may_skip_the_places_of_items_left_out():
    assert combine(pd.DataFrame([[3, None, 1]], columns=[*"abc"])).index.tolist() == ["c", "a"]


def test_a_column_that_nobody_ranked_is_last_if_the_unranked_are():
    frame = pd.DataFrame({"never": [None, None], "a": [1, 1], "b": [2, None]})
    assert combine(frame, unranked="last").index.tolist() == ["a", "b", "never"]


@fewer
@given(polls(), st.randoms())
def test_the_posts_pairs_are_the_same_as_lists_and_confidences(poll, random):
    by_rank = [random.sample(list(enumerate(r, 1)), len(r)) for r in poll.rankings]
    experts = list(zip(map(dict, by_rank), poll.confidence, strict=True))
    pd.testing.assert_series_equal(score(Poll(experts, None, poll.counts)), score(poll))


@pytest.mark.parametrize(
    ("rankings", "options", "message"),
    [
        (TWO, {"better": "higher"}, "better= is for scores"),
        (FRAME, {"better": "up"}, "better must be"),
        ([{"a": "good"}], {"better": "higher"}, "scores must be numbers"),
        ([({1: "a"}, 0.5)], {"confidence": 0.3}, "already comes with its confidence"),
        ([({"a": 1, "b": 2}, 0.5)], {}, "with numbers as ranks"),
        ([({1: "a"}, 0.5), ["a", "b"]], {}, "ranking 1 must be a pair"),
    ],
)
def test_bad_scores_and_pairs(rankings, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        combine(rankings, **options)


@pytest.mark.parametrize("convert", [lambda frame: pl.DataFrame(frame.to_dict("list")), np.array])
def test_scores_in_a_polars_frame_or_a_matrix_are_read_as_in_pandas(convert):
    scores = pd.DataFrame({"a": [0.9, 0.8], "b": [0.7, 0.6], "c": [0.5, 0.5]})
    with pytest.raises(ValueError, match="cannot be ranks"):
        combine(convert(scores))
    expected = combine(scores, better="higher").tolist()
    assert combine(convert(scores), better="higher").tolist() == expected
