"""The post's table is strict enough to reject a wrong reading of the post."""

import re
from pathlib import Path

import numpy as np
import pytest

import repro
from repro.ranking.methods import combine as methods
from repro.ranking.methods import positional
from repro.studies.combination_of_rankings import table

REFERENCE = Path(__file__).parents[2] / "references" / "combination-of-rankings.yaml"
FEWEST = 99  # The fewest replicates that the case's level allows.


def test_fails_when_a_true_mean_replaces_the_sum(monkeypatch, tmp_path):
    """Published numbers must fall outside their bands: a failed invariant is not enough."""
    monkeypatch.setitem(methods._SCORERS, "rank_sum", positional.mean)
    path = tmp_path / REFERENCE.name
    path.write_text(REFERENCE.read_text().replace("replicates: 200", f"replicates: {FEWEST}"))
    [case] = repro.load(path)
    with pytest.raises(AssertionError, match="failed") as failure:
        case.check([table(np.random.default_rng(seed)) for seed in range(FEWEST)])
    missed = set(re.findall(r"^(\w+)\[\d+\]: published", str(failure.value), re.MULTILINE))
    assert missed
    assert missed <= {"avg", "correl"}
