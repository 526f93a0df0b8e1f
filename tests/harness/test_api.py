"""`ReferenceResult.check` takes a short cut past the judge, and must always agree with it."""

import math
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from repro import ReferenceResult
from repro.harness.results.values import printed
from repro.harness.spec.bands import Band

EDGES = st.builds(
    lambda digits, power: Decimal(digits).scaleb(power),
    st.integers(-(10**20), 10**20),
    st.integers(-30, 5),
)


def passes(reference, results):
    try:
        reference.check(results)
    except AssertionError:
        return False
    return True


@given(EDGES, st.sampled_from(["min", "max"]))
def test_results_at_an_edge_come_out_as_in_decimal(edge, side):
    reference = ReferenceResult(source="s", expect={"x": {side: str(edge)}})
    far = Decimal("Infinity")
    band = Band(None, edge, far) if side == "min" else Band(None, -far, edge)
    near = float(edge)
    floats = [near, math.nextafter(near, math.inf), math.nextafter(near, -math.inf)]
    for result in [*floats, *map(int, floats), int(edge) - 1, int(edge), int(edge) + 1]:
        assert passes(reference, {"x": result}) == band.holds(result)


@pytest.mark.parametrize(
    "result", [math.nan, math.inf, 10**400, True, None, "1", [1], printed("0")]
)
def test_what_is_no_plain_number_does_not_pass_an_open_band(result):
    assert not passes(ReferenceResult(source="s", expect={"x": {"min": 0.2}}), {"x": result})


@pytest.mark.parametrize(
    "keys",
    [
        {"invariants": ["x > 1"]},
        {"protocol": "in_sample"},
        {"expect": {"x": 1, "y": 1}},
        {"expect": {"x": 1, "X": {"is": True}}},
        {"expect": {"x": {"value": 1, "disputed": "It is 2.", "ours": 2}}},
    ],
)
def test_numbers_that_pass_excuse_no_other_check(keys):
    assert not passes(ReferenceResult(source="s", **{"expect": {"x": 1}} | keys), {"x": 1})
