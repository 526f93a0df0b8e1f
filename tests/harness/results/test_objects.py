"""What a function may return, with the real libraries, and the one rule for names."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from repro import ReferenceResult
from repro.harness.errors import ResultError
from repro.harness.results.flatten import flatten
from repro.harness.results.names import Finder, Name

COLUMNS = {"model": ["a", "b"], "acc": [0.4, 0.5]}
WANTED = {"acc[a]": 0.4, "acc[b]": 0.5}


@pytest.mark.parametrize(
    ("returned", "wanted"),
    [
        (3.5, {"value": 3.5}),
        (np.float32(0.4), {"value": 0.4}),
        ([1, 2], {"value[0]": 1, "value[1]": 2}),
        ({"x": (1, [2])}, {"x[0]": 1, "x[1][0]": 2}),
        ({"x": np.array([[0.4], [2]], dtype="float32")}, {"x[0][0]": 0.4, "x[1][0]": 2}),
        (np.array([(1, 2.5)], dtype=[("n", int), ("b", float)]), {"n[0]": 1, "b[0]": 2.5}),
    ],
)
def test_numbers_lists_and_arrays(returned, wanted):
    assert flatten(returned).values == wanted


def test_polars_and_arrow():
    import polars
    import pyarrow

    frame = polars.DataFrame(COLUMNS)
    for table in (frame, frame.lazy(), frame.cast({"acc": polars.Float32}), pyarrow.table(COLUMNS)):
        assert flatten(table).values == WANTED
    assert flatten(frame.drop("model")).values == {"acc[0]": 0.4, "acc[1]": 0.5}
    assert flatten({"x": frame["acc"], "y": pyarrow.array([1])}).values == {
        "x[0]": 0.4,
        "x[1]": 0.5,
        "y[0]": 1,
    }
    tidy = frame.rename({"model": "method", "acc": "value"}).with_columns(
        metric=polars.lit("acc"), protocol=polars.lit("p")
    )
    assert flatten(tidy)[:2] == (WANTED, ["p"])
    with pytest.raises(ResultError, match="two rows of the frame have the same model"):
        flatten(polars.concat([frame, frame]))


def test_xarray():
    import xarray

    array = xarray.DataArray(COLUMNS["acc"], coords={"model": COLUMNS["model"]})
    assert flatten(xarray.Dataset({"acc": array})).values == WANTED
    assert flatten({"top": array.max(), "t": array.expand_dims(k=[5])}).values == {
        "top": 0.5,
        "t[5][a]": 0.4,
        "t[5][b]": 0.5,
    }


def test_scipy_s_result_objects():
    from scipy import optimize, stats

    line = flatten(stats.linregress([1, 2, 3], [2, 4, 7])).values
    assert (line["slope"], "intercept_stderr" in line) == (pytest.approx(2.5), True)
    assert flatten(stats.ttest_1samp([1, 2, 3], 0)).values["df"] == 2
    assert flatten(stats.binomtest(1, 2)).values["pvalue"] == 1
    assert flatten(optimize.minimize(lambda x: (x[0] - 2) ** 2, [0])).values[
        "x[0]"
    ] == pytest.approx(2)


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(size=50), "n": rng.normal(size=50)})
    return frame.assign(y=1 + 2 * frame["x"] + rng.normal(size=50))


def fit_by(library, data):
    if library == "statsmodels":
        import statsmodels.formula.api as formulas

        return formulas.ols("y ~ x + n", data).fit()
    if library == "linearmodels":
        from linearmodels import IV2SLS

        return IV2SLS.from_formula("y ~ 1 + x + n", data).fit(cov_type="unadjusted", debiased=True)
    if library == "pyfixest":
        import pyfixest

        return pyfixest.feols("y ~ x + n", data, vcov="iid")
    from repro.stats import least_squares

    return least_squares(data[["x", "n"]], data["y"])


@pytest.mark.parametrize("library", ["statsmodels", "linearmodels", "pyfixest", "repro"])
def test_a_fit_has_the_names_of_a_table_s_column(data, library):
    oracle = fit_by("statsmodels", data)
    wanted = {
        "(1)[x]": oracle.params["x"],
        "(1)[n]": oracle.params["n"],
        "(1)[Constant]": oracle.params["Intercept"],
        "(1)_se[_cons]": oracle.bse["Intercept"],
        "(1)_t[x]": oracle.tvalues["x"],
        "(1)_p[n]": oracle.pvalues["n"],
        "(1)_low[x]": oracle.conf_int()[0]["x"],
        "(1)_high[x]": oracle.conf_int()[1]["x"],
        "(1)[Observations]": 50,
        "(1)[N]": 50,
        "(1)[R²]": oracle.rsquared,
        "(1)[Adj. R-squared]": oracle.rsquared_adj,
    }
    expect = {name: {"value": float(value), "digits": 8} for name, value in wanted.items()}
    ReferenceResult(source="s", expect=expect).check({"(1)": fit_by(library, data)})


def test_a_fit_on_bare_arrays_alone_and_nested(data):
    import statsmodels.api as sm

    fit = sm.OLS(data["y"].to_numpy(), sm.add_constant(data["x"].to_numpy())).fit()
    assert flatten(fit).values["(1)_se[x1]"] == fit.bse[1]
    assert flatten({"t1": {"ols": fit}}).values["t1[ols_se][const]"] == fit.bse[0]


@pytest.mark.parametrize(
    ("returned", "cause"),
    [(object(), "an object, which gives no"), ({1, 2}, "a set"), ("3.5", "the string")],
)
def test_an_object_that_gives_nothing_is_named(returned, cause):
    with pytest.raises(ResultError, match=cause):
        flatten(returned)


def test_endless_empty_mappings_are_refused(monkeypatch):
    monkeypatch.setattr("repro.harness.limits.RESULTS", 100)
    tree = {}
    for _ in range(15):
        tree = dict.fromkeys("abcdefgh", tree)
    with pytest.raises(ResultError, match="more than the limit"):
        flatten(tree)


LABELS = st.text("ab 1.(", min_size=1, max_size=3)


@given(LABELS, st.lists(LABELS | LABELS.map("C[T.{}]".format), max_size=3))
def test_a_name_is_parsed_as_it_was_written(head, labels):
    assert Name.parse(str(Name((head, *labels)))).labels == (head, *labels)


@pytest.mark.parametrize(
    ("written", "found"),
    [
        ("SD[ D4 ]", "sd[d4]"),
        ("b1[lm / 2]", "b1[lm][2]"),
        ("m[(Intercept)]", "m[const]"),
        ("m[Num. obs.]", "m[n]"),
        ("m[R^2]", "m[rsquared]"),
        ("T", "T"),
    ],
)
def test_one_rule_finds_a_name(written, found):
    assert (
        Finder(["sd[d4]", "b1[lm][2]", "m[const]", "m[n]", "m[rsquared]", "t", "T"]).result(written)
        == found
    )


@pytest.mark.parametrize("written", ["m[Adj. R2]", "sd", "sd[d-4]", "AB"])
def test_no_rule_guesses(written):
    with pytest.raises(ResultError):
        Finder(["sd[d4]", "m[R2]", "ab", "Ab"]).result(written)


def test_expect_tables_and_invariants_share_the_rule():
    table = {"text": "Die, SD\nD4, 1.12\nD6, 1.71"}
    restated = {"sd[d4]": {"value": "1.12", "abs": 0.1}}
    reference = ReferenceResult(
        source="s", tables=[table], expect=restated, invariants=['SD["D6"] > 0', "increasing(Sd)"]
    )
    reference.check({"sd": {"d4": 1.2, "d6": 1.71}})
    assert len(reference.numbers) == 2


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_masked_cell_does_not_pass_on_the_value_under_its_mask(dtype):
    cells = np.ma.array([0.4, 0.5], mask=[False, True], dtype=dtype)
    ReferenceResult(source="s", expect={"x[0]": "0.4"}).check({"x": cells})
    with pytest.raises(AssertionError, match="not a finite number"):
        ReferenceResult(source="s", expect={"x[1]": "0.5"}).check({"x": cells})
