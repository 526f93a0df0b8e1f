import math
from decimal import Decimal, localcontext
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from repro import ReferenceResult


def passes(written, result):
    try:
        ReferenceResult(source="s", expect={"x": written}).check({"x": result})
    except AssertionError:
        return False
    return True


@pytest.mark.parametrize(
    ("written", "low", "high"),
    [
        ("0.50", 0.495, 0.505),
        ("0.5", 0.45, 0.55),
        ("−0.50", -0.505, -0.495),
        ("1e-3", 0.0005, 0.0015),
        ("1.20e3", 1195, 1205),
        ("12.5%", 0.1245, 0.1255),
        ("12%", 0.115, 0.125),
        ("606", 606, 606),
        ("010", 10, 10),
        (606, 606, 606),
        (Decimal("0.50"), 0.495, 0.505),
        ({"value": "0.50"}, 0.495, 0.505),
        ({"value": 0.3, "abs": 0.1}, 0.2, 0.4),
        ({"value": -3.62, "rel": "3%"}, -3.7286, -3.5114),
        ({"value": 2, "rel": 0.1}, 1.8, 2.2),
        ({"min": 0.1, "max": 0.3}, 0.1, 0.3),
        ({"value": 1, "abs": 1, "why": "The paper gives one digit."}, 0, 2),
    ],
)
def test_edges_are_in_and_the_next_float_is_out(written, low, high):
    assert passes(written, low)
    assert passes(written, high)
    assert not passes(written, math.nextafter(low, -math.inf))
    assert not passes(written, math.nextafter(high, math.inf))


def test_a_range_may_have_one_end():
    assert [passes({"min": 1}, x) for x in (0.9, 1, 1e300)] == [False, True, True]
    assert [passes({"max": 1}, x) for x in (-1e300, 1, 1.1)] == [True, True, False]


def test_a_python_float_gets_no_tolerance_that_it_cannot_show():
    assert passes(0.3, 0.1 + 0.2)
    with pytest.raises(AssertionError, match=r'write it as text, "0\.5"'):
        ReferenceResult(source="s", expect={"x": 0.50}).check({"x": 0.54})


def test_the_caller_s_decimal_context_does_not_move_an_edge():
    with localcontext(prec=2):
        assert not passes({"value": "1.234", "abs": "0.001"}, 1.2)
        assert passes({"value": "1.234", "abs": "0.001"}, 1.235)


DIGITS = st.integers(-(10**7), 10**7)


@given(
    DIGITS,
    st.integers(1, 6),
    st.integers(0, 10**5),
    st.sampled_from(["printed", "abs", "rel"]),
    st.data(),
)
def test_a_band_agrees_with_exact_fractions(digits, places, width, kind, data):
    text, value = f"{Decimal(digits).scaleb(-places):f}", Fraction(digits, 10**places)
    reach = {
        "printed": Fraction(1, 2 * 10**places),
        "abs": Fraction(width, 1000),
        "rel": abs(value) * Fraction(width, 1000),
    }[kind]
    written = text if kind == "printed" else {"value": text, kind: f"{width}e-3", "why": "test"}
    edge = float(value + data.draw(st.sampled_from([-1, 0, 1])) * reach)
    result = data.draw(
        st.sampled_from([edge, math.nextafter(edge, 1e99), math.nextafter(edge, -1e99)])
    )
    assert passes(written, result) == (abs(Fraction(repr(result)) - value) <= reach)


@given(st.integers(-9, 9), st.integers(0, 20), st.integers(0, 20))
def test_only_a_band_that_reaches_zero_and_double_needs_a_why(value, below, above):
    assume(value)
    band = {"value": value, "min": value - below, "max": value + above}
    if min(below, above) >= abs(value):
        with pytest.raises(ValueError, match="can hardly fail"):
            passes(band, value)
    else:
        assert passes(band, value)


DISPUTED = {
    "value": 2.84,
    "rel": "5%",
    "disputed": "No vintage gives it.",
    "ours": {"min": 2.9, "max": 3.2},
}


@pytest.mark.parametrize(
    ("result", "cause"),
    [(2.84, "now reproduces"), (2.95, "now reproduces"), (3.3, "outside our own")],
)
def test_a_dispute_holds_only_outside_the_published_band_and_inside_ours(result, cause):
    assert passes(DISPUTED, 3.1)
    with pytest.raises(AssertionError, match=cause):
        ReferenceResult(source="s", expect={"x": DISPUTED}).check({"x": result})
