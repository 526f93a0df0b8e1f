import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from repro.ranking import combine, fuse
from tests.ranking.strategies import fewest

ROWS = st.tuples(st.sampled_from(["q1", "q2", "q3"]), st.sampled_from("abcdef"), st.integers(0, 4))
RUNS = st.lists(st.lists(ROWS, unique_by=lambda row: row[:2], max_size=12), min_size=1, max_size=3)


def frame(rows):
    return pd.DataFrame(rows, columns=["query", "document", "score"])


@pytest.mark.parametrize("method", ["rrf", "borda", "schulze", "thurstone"])
@fewest
@given(RUNS)
def test_each_query_is_combined_apart(method, runs):
    assume(any(runs))
    weights = [2, 0.5, 1][: len(runs)]
    fused = fuse(map(frame, runs), method, weights=weights)
    assert fused["query"].unique().tolist() == list({row[0]: 0 for run in runs for row in run})
    for query, found in fused.groupby("query"):
        ordered = [sorted(run, key=lambda row: -row[2]) for run in runs]
        rankings = [[document for q, document, _ in run if q == query] for run in ordered]
        unranked = None if method == "rrf" else "last"
        expected = combine(rankings, counts=weights, method=method, unranked=unranked)
        assert found.set_index("document")["score"].to_dict() == pytest.approx(expected.to_dict())
        assert found["score"].is_monotonic_decreasing
        assert found["rank"].tolist() == list(range(1, len(found) + 1))


def test_weights_are_matched_to_named_runs():
    runs = {"bm25": frame([("q", "a", 1)]), "dense": frame([("q", "b", 1)])}
    fused = fuse(runs, weights={"dense": 3, "bm25": 1}, k=0)
    assert fused[["document", "score"]].to_numpy().tolist() == [["b", 3], ["a", 1]]


@pytest.mark.parametrize(
    ("runs", "message"),
    [
        ([], "no run to fuse"),
        ([frame([("q", "a", 2), ("q", "a", 1)])], "document 'a' twice for the query 'q'"),
        ([frame([("q", "a", None)])], "a row with no score"),
        ([frame([("q", None, 1)])], "a row has no document"),
        ([frame([("1", "a", 1)]), frame([(1, "a", 1)])], "numbers in some runs and text in others"),
        ([frame([]).drop(columns="score")], "has no column 'score'"),
        (frame([("q", "a", 1)]), "a list or a dict of frames"),
    ],
)
def test_bad_runs(runs, message):
    with pytest.raises((TypeError, ValueError), match=message):
        fuse(runs)


@pytest.mark.parametrize("method", ["combsum", "combmnz"])
@fewest
@given(RUNS, st.sampled_from([None, "none"]))
def test_sums_of_scores(method, runs, norm):
    assume(any(runs))
    weights, parts = [2, 0.5, 1][: len(runs)], {}
    for run, weight in zip(runs, weights, strict=True):
        for query, document, score in run:
            low, high = (end(s for q, _, s in run if q == query) for end in (min, max))
            scaled = (score - low) / (high - low) if high > low else 1
            parts.setdefault((query, document), []).append(weight * (score if norm else scaled))
    expected = {key: sum(p) * (len(p) if method == "combmnz" else 1) for key, p in parts.items()}
    fused = fuse(map(frame, runs), method, weights=weights, norm=norm)
    assert fused.set_index(["query", "document"])["score"].to_dict() == pytest.approx(expected)


@fewest
@given(RUNS, st.integers(1, 3), st.sampled_from(["rrf", "borda", "combmnz"]))
def test_a_depth_cuts_each_run_before_fusing(runs, depth, method):
    assume(any(runs))

    def best(run, query):
        return sorted((row for row in run if row[0] == query), key=lambda row: -row[2])[:depth]

    cut = [[row for row in run if row in best(run, row[0])] for run in runs]
    found, expected = fuse(map(frame, runs), method, depth=depth), fuse(map(frame, cut), method)
    assert found.to_dict("list") == expected.to_dict("list")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"norm": "none"}, "not of rrf"),
        ({"method": "combsum", "norm": "max"}, "norm must be one of"),
        ({"method": "combsum", "k": 1}, "not of combsum"),
        ({"depth": 0}, "depth must be"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        fuse([frame([("q", "a", 1)])], **options)
