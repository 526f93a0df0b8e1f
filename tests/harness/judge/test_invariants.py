import operator
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repro import ReferenceResult

RESULTS = {
    "n": 3,
    "tenth": 0.1,
    "a": {"x": 1, "y z": 2, "5": 3},
    "b": {"5": 4, "x": 2, "y z": 3},
    "c": {"x": 1, "other": 2},
    "gap": {"x": 1, "y": float("nan")},
    "Mkt-RF": {"mean": 0.5},
    "t": {"left": {"x": 1, "y": 2}, "right": {"y": 3, "x": 2}},
}


def check(text, results=RESULTS):
    ReferenceResult(source="s", invariants=[text]).check(results)


@pytest.mark.parametrize(
    ("holds", "fails"),
    [
        ("1 < n <= 3", "1 < n < 3"),
        ("n * 2 - 1 == 10 / 2", "n ** 2 == 6"),
        ("tenth + 0.2 == 0.3", "tenth != 0.1"),
        ("-n < +n", "abs(-n) < 3"),
        ("n > 5 or not n > 4", "n > 2 and n > 4"),
        ("a < b", "a > b"),
        ("b - a == 1", "a < 3"),
        ("any(a > 2)", "all(a > 2)"),
        ("not any(a > 3)", "not a > 2"),
        ('a["y z"] == 2 and a[x] == 1 and a[5] == 3', 'a["x"] == 2'),
        ("min(a) == 1 and max(a) == 3", "max(a, 2) == 3"),
        ("sum(a) == 6 and mean(a) == 2", "mean(n, 5) == 3"),
        ("sum(a > 1) == 2", "mean(a > 1) > 0.7"),
        ("increasing(a)", "increasing(b)"),
        ("decreasing(5, n, 1)", "decreasing(3, n)"),
        ("increasing(a, b)", "decreasing(a, b)"),
        ("close(tenth, 0.4, 0.3)", "close(a, b, 0.99)"),
        ('`Mkt-RF`["mean"] > 0', "`Mkt-RF` < 0"),
        ('t["left"] < t["right"]', 't["left"]["y"] > 2'),
    ],
)
def test_operators_and_functions(holds, fails):
    check(holds)
    with pytest.raises(AssertionError, match="false"):
        check(fails)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a < 3", r"false in 1 of 3 rows: a\[5\] = 3"),
        ("a <= c", "different labels"),
        ("max(gap) > 0", r"gap\[y\] is NaN"),
        ("n > 0 or gap != 5", "is NaN"),
        ("tent > 0", "did you mean 'tenth'"),
        ("n / (n - 3) > 0", "no finite result"),
        ("(n - 3) ** -1 > 0", "no finite result"),
        ("n ** 9 ** 9 ** 9 > 0", "no finite result"),
        ("increasing(n)", "at least two values"),
    ],
)
def test_a_failure_says_why(text, message):
    with pytest.raises(AssertionError, match=message):
        check(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("n", "not a comparison"),
        ("n and a > 0", "n is a number where a comparison is needed"),
        ("all(a)", "where a comparison is needed"),
        ("abs(-1) > 0", "names no result"),
        ("n == n", "with itself"),
        ("n > 0 or True", "not allowed"),
        ("n < 1e999", "infinite"),
        ("n > 0 # and n < 1", "hide the rest"),
        ("a[y z] > 0", "quote a label"),
        ("a[Mkt-RF] > 0", "label in quotes"),
        ("incresing(a)", "did you mean 'increasing'"),
        ("close(a, b)", "takes 3"),
        ("__import__('os') > n", "unknown function"),
        ("n.real > 0", "not allowed"),
        ("n is n", "not allowed"),
        ("-" * 60 + "n < 0", "limit of 50 levels"),
        ("(" * 900 + "n" + ")" * 900 + " > 0", "too many nested"),
        ("n" + " + 1" * 600 + " > 0", "2,000 characters"),
    ],
    ids=lambda text: text[:25],
)
def test_a_bad_expression_is_a_spec_error(text, message):
    with pytest.raises(ValueError, match=message):
        ReferenceResult(source="s", invariants=[text])


ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
ORDER = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
}
TENTHS = st.integers(-5, 5).map(lambda n: Fraction(n, 10))


@given(
    st.lists(st.tuples(TENTHS, TENTHS), min_size=1),
    TENTHS,
    st.sampled_from(list(ARITHMETIC)),
    st.sampled_from(list(ORDER)),
)
def test_columns_agree_with_a_loop_over_fractions(rows, bound, sign, order):
    results = {
        "a": {n: float(a) for n, (a, _) in enumerate(rows)},
        "b": {n: float(b) for n, (_, b) in reversed(list(enumerate(rows)))},
    }
    wanted = sum(ORDER[order](ARITHMETIC[sign](a, b), bound) for a, b in rows)
    check(f"sum(a {sign} b {order} {float(bound)}) == {wanted}", results)


WORDS = """n a b c gap 0 1 -1 0.5 1e300 ( ) [ ] , < == + - * / ** and or not ` ' x
min( any( close( increasing("""


@settings(max_examples=max(500, settings().max_examples))
@given(
    st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=2), max_size=9),
    st.sampled_from(["", "n < ", "a > "]),
)
def test_any_text_gives_a_verdict_or_a_spec_error(words, start):
    try:
        reference = ReferenceResult(source="s", invariants=[start + " ".join(words)])
    except ValueError as error:
        assert str(error).startswith("ReferenceResult: invariant: ")
        return
    try:
        reference.check(RESULTS)
    except AssertionError as error:
        assert "invariant " in str(error)
