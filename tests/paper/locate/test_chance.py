"""The computed chance of a match is an upper bound, as simulations show."""

import math
import random
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.locating import false_matches
from repro.paper.locate.chance import Density, chance_of

DRAWS = {
    "uniform": lambda rng: rng.random(),
    "lognormal": lambda rng: rng.lognormvariate(0, 2),
    "clustered": lambda rng: rng.gauss(0.72, 0.01),
}


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.floats(0.001, 0.9), min_size=1, max_size=6), st.floats(0.001, 0.5))
def test_so_good_a_match_is_no_likelier_than_its_chance(chances, level):
    total = 0
    for hits in product([True, False], repeat=len(chances)):
        pairs = list(zip(chances, hits, strict=True))
        if chance_of([p for p, hit in pairs if hit], len(chances)) <= level:
            total += math.prod(p if hit else 1 - p for p, hit in pairs)
    assert total <= level


@pytest.mark.parametrize("kind", DRAWS)
def test_the_density_is_not_below_the_rate_at_which_numbers_agree(kind):
    rng = random.Random(0)
    density = Density(DRAWS[kind](rng) for _ in range(2_000))
    fresh = [f"{DRAWS[kind](rng):.3f}" for _ in range(20_000)]
    printed = fresh[:200]
    rate = sum(fresh[200:].count(each) for each in printed) / len(fresh[200:])
    assert 0.9 * rate <= sum(map(density.of, printed)) <= 20 * rate


def test_round_numbers_prove_little():
    density = Density([0.5, 0.512, 3.1, 47])
    assert density.of("0.000") == 1
    assert density.of("0.500") == density.of("0.5") > 30 * density.of("0.512")


def test_searches_of_unrelated_outputs_stay_under_the_limit():
    chances = false_matches(tries=20)
    assert sum(chance < 0.1 for chance in chances) <= 2
    assert min(chances) > 1e-3
