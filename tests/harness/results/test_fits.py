"""Each figure taken from a fit is the one that the fit's own summary prints."""

import re

import numpy as np
import pandas as pd
import pytest

from repro.harness.results.fits import fit_columns

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(0)
    x, z, noise = rng.normal(size=(3, 300))
    g, t = np.divmod(np.arange(300), 10)
    y = x + 3 * rng.normal(size=30)[g] + z * rng.normal(size=30)[g] + 2 * noise
    columns = {"x": x, "z": z, "w": z + rng.normal(size=300), "g": g, "t": t, "y": y}
    return pd.DataFrame(columns).assign(count=rng.poisson(np.exp(0.3 * x + 0.5)), up=1 * (y > 0))


def assert_rounds_to(value, printed):
    assert value == pytest.approx(float(printed), abs=0.501 / 10 ** len(printed.partition(".")[2]))


def assert_as_printed(fit, summary, labels):
    """`labels` maps our name of each statistic to the summary's."""
    columns, summary = fit_columns(fit), str(summary)
    row = re.search(r"^\W*x((?:[ |]+-?[\d.]+)+)[ |]*$", summary, re.M)[1].replace("|", " ").split()
    for suffix, printed in zip(["", "_se", "_t", "_p", "_low", "_high"], row, strict=True):
        assert_rounds_to(columns[suffix]["x"], printed)
    for ours, theirs in labels.items():
        assert_rounds_to(
            columns[""][ours], re.search(rf"{re.escape(theirs)} +(-?[\d.]+)", summary)[1]
        )


N, LOGLIK = {"N": "No. Observations:"}, {"Log likelihood": "Log-Likelihood:"}
OLS = {"R2": "R-squared:", "Adjusted R2": "Adj. R-squared:", "F": "F-statistic:"}
STATSMODELS = {
    "ols": ("y ~ x + z", {}, OLS | LOGLIK | {"AIC": "AIC:", "BIC": "BIC:"}),
    "wls": ("y ~ x", {"weights": np.arange(1, 301)}, OLS | LOGLIK),
    "logit": ("up ~ x", {}, LOGLIK | {"Pseudo R2": "Pseudo R-squ.:"}),
    "probit": ("up ~ x", {}, LOGLIK | {"Pseudo R2": "Pseudo R-squ.:"}),
    "poisson": ("count ~ x", {}, LOGLIK | {"Pseudo R2": "Pseudo R-squ.:"}),
    "glm": ("y ~ x", {}, LOGLIK | {"Pseudo R2": "(CS):", "Deviance": "Deviance:"}),
    "quantreg": ("y ~ x", {}, {"Pseudo R2": "Pseudo R-squared:"}),
    "rlm": ("y ~ x", {}, {}),
    "gee": ("y ~ x", {"groups": "g"}, {}),
    "mixedlm": ("y ~ x", {"groups": "g"}, LOGLIK),
}


@pytest.mark.parametrize("model", STATSMODELS)
def test_statsmodels(data, model):
    formula, options, labels = STATSMODELS[model]
    build = getattr(pytest.importorskip("statsmodels.formula.api"), model)
    fit = build(formula, data=data, **options).fit()
    assert_as_printed(fit, fit.summary(), N | labels)


@pytest.mark.parametrize(
    "effects", [{}, {"re_formula": "~z"}, {"vc_formula": {"v": "0 + z"}}, None]
)
def test_the_variances_of_a_mixed_model(data, effects):
    api = pytest.importorskip("statsmodels.api")
    if effects is None:
        fit = api.MixedLM(
            data["y"].values, api.add_constant(data["x"].values), data["g"].values
        ).fit()
    else:
        fit = api.MixedLM.from_formula("y ~ x", data, groups="g", **effects).fit()
    columns, variances = fit_columns(fit), fit.summary().tables[1].iloc[2:]
    assert len(variances)
    for name, row in variances.iterrows():
        assert_rounds_to(columns[""][name], row["Coef."])
        assert_rounds_to(columns["_se"][name], row["Std.Err."])
        assert name not in columns["_p"]


def test_the_bic_of_a_glm_is_that_of_the_same_model_fitted_otherwise(data):
    api = pytest.importorskip("statsmodels.api")
    glm = api.GLM.from_formula("count ~ x", data, family=api.families.Poisson()).fit()
    assert fit_columns(glm)[""]["BIC"] == pytest.approx(
        api.Poisson.from_formula("count ~ x", data).fit().bic
    )


@pytest.mark.parametrize("model", ["PanelOLS", "RandomEffects", "BetweenOLS", "PooledOLS"])
def test_linearmodels_panels(data, model):
    build = getattr(pytest.importorskip("linearmodels"), model).from_formula
    formula = "y ~ 1 + x + z" + " + EntityEffects" * (model == "PanelOLS")
    fit = build(formula, data.set_index(["g", "t"])).fit(cov_type="robust")
    labels = {f"{kind} R2": f"R-squared ({kind}):" for kind in ("Within", "Between", "Overall")}
    labels |= {"R2": "R-squared:", "F": "F-statistic:", "Robust F": "F-statistic (robust):"}
    assert_as_printed(fit, fit.summary, N | labels | {"Log likelihood": "Log-likelihood"})


def test_linearmodels_instruments(data):
    fit = pytest.importorskip("linearmodels").IV2SLS.from_formula("y ~ 1 + x + [w ~ z]", data).fit()
    assert_as_printed(fit, fit.summary, N | OLS)


def test_pyfixest_least_squares(data, capsys):
    fit = pytest.importorskip("pyfixest").feols("y ~ x | g", data)
    fit.summary()
    labels = {"N": "Observations:", "RMSE": "RMSE:", "R2": "R2:", "Within R2": "R2 Within:"}
    assert_as_printed(fit, capsys.readouterr().out, labels)


def test_pyfixest_poisson(data, capsys):
    fit = pytest.importorskip("pyfixest").fepois("count ~ x", data)
    fit.summary()
    assert_as_printed(fit, capsys.readouterr().out, {"Deviance": "Deviance:"})
    same = pytest.importorskip("statsmodels.api").Poisson.from_formula("count ~ x", data).fit()
    found = fit_columns(fit)[""]
    assert [found["Log likelihood"], found["Pseudo R2"]] == pytest.approx(
        [same.llf, same.prsquared]
    )
    assert "R2" not in found
