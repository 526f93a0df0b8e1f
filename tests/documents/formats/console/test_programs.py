"""Each program's blocks come out with their labels, under the command that made them."""

import pytest

from repro.documents.formats.console import log_grids
from tests.documents.formats.console.logs import block, numbers, sample


@pytest.mark.parametrize(
    ("caption", "cell", "digits"),
    [
        ("display", "rate @ value", "0.25"),
        ("regress wage", "educ @ Std. err.", ".0006371"),
        ("noheader", "educ @ 95% conf. interval upper", "-.0053175"),
        ("regress", "region / South @ P>|t|", "0.013"),
        ("regress", "region / North @ Coefficient", "0"),
        ("regress", "_cons @ t", "6.13"),
        ("regress", "Residual @ df", "1071"),
        ("regress", "Number of obs @ value", "1074"),
        ("regress", "F(2, 1071) @ value", "69.75"),
        ("(within) regression, hours", "educ @ Robust / Std. Err.", ".03"),
        ("xtreg", "R-squared / Within @ value", "0.0812"),
        ("xtreg", "Obs per group / min @ value", "10"),
        ("xtreg", "rho @ Coef.", ".31000000"),
        ("Test of educ = 0", "Prob > F @ value", "0.0001"),
        ("summarize age", "age @ Std. dev.", "11.50012"),
        ("detail", "tenure @ 50%", "6"),
        ("detail", "tenure @ Kurtosis", "3.754207"),
        ("tabstat", "Women / sd @ pay", "2.900000"),
        ("tabulate", "0 / row percentage @ year / 2002", "25.00"),
        ("tabulate", "0 / frequency @ Total", "40"),
        ("list", "b eta2 @ avg", "2.75"),
        ("esttab", "school @ (2) / wage_se", "0.057"),
        ("esttab", "N @ (2) / wage", "1499"),
        ("matrix list", "Age @ Treated( arm1)", "16.95"),
        ("mata", "1 @ 2", "-.75"),
    ],
)
def test_stata(caption, cell, digits):
    assert block("stata.txt", caption)[cell] == digits


def test_stata_with_a_decimal_comma():
    text = (
        "     y |      Coef.        t\n-------+--------------------\n     x |   ,5413593   12,345\n"
    )
    assert numbers(*log_grids(text)) == {"x @ Coef.": ".5413593", "x @ t": "12.345"}


def test_smcl_is_read_as_stata_shows_it():
    text = (
        "{smcl}\n{com}. summarize x\n\n"
        "{txt}{col 5}Variable {c |}{col 23}Obs{space 8}Mean\n"
        "{hline 13}{c +}{hline 23}\n"
        "{ralign 12:{res:{sf:x}}} {c |}{res}{col 24}74{ralign 12:{res:-21.25}}\n"
    )
    (grid,) = log_grids(text)
    assert grid.caption == "summarize x"
    assert numbers(grid) == {"x @ Obs": "74", "x @ Mean": "-21.25"}


@pytest.mark.parametrize(
    ("caption", "cell", "digits"),
    [
        ("m=lm", "Coefficients / gwest @ value", "-0.3405"),
        ("glm", "z @ Std. Error", "0.6458"),
        ("glm", "Residual deviance @ value", "155.37"),
        ("glm", "df of Residual deviance @ value", "117"),
        ("anova(m)", "Residuals @ Mean Sq", "2.2082"),
        ("aov", "g @ Pr(>F)", "0.357"),
        ("confint", "x @ 97.5 %", "0.6909352"),
        ("coef(m)", "gsouth @ value", "-0.3699948"),
        ("d[,1:3]", "z @ 3rd Qu.", "0.72129"),
        ("summary(d$y)", "1st Qu. @ value", "0.2815"),
        ("table(d$g,d$b)", "north east @ 1", "23"),
        ("table(g=", "south @ b / 1", "17"),
        ("table(d$b)", "1 @ value", "68"),
        ("rnorm(12)", "mean(d$y); rnorm(12) [8] @ value", "-1.1171432"),
        ("$b$c", "$b$c @ value", "2.25"),
        ("cor.test", "p-value @ value", "0.01088"),
        ("cor.test", "95 percent confidence interval upper @ value", "0.39458349"),
        ("cor.test", "sample estimates / cor @ value", "0.2317315"),
        ("matrix", "[2,] @ [,3]", "0.70123930"),
        ("coxph", "x @ se(coef)", "0.1393"),
        ("coxph", "z @ upper .95", "3.717"),
        ("coxph", "Score (logrank) test / p @ value", "0.01"),
        ("coxph", "number of events @ value", "68"),
        ("lmer", "id / x @ Corr", "0.25"),
        ("lmer", "Residual @ Variance", "0.736308"),
        ("lmer", "x @ Estimate", "0.23835"),
        ("lmer", "Number of groups / id @ value", "12"),
        ("summary(f)", "x @ Std. Error", "0.093403"),
        ("summary(f)", "Within R2 @ value", "0.059689"),
        ("etable", "Observations @ f / y", "120"),
        ("etable", "x @ f / y_se", "0.0934"),
        ("as_tibble", "south @ x", "-381"),
        ("kable", "west @ z", "0.3064433"),
        ("stargazer(m", "Adjusted R2 @ Dependent variable: / y", "0.042"),
    ],
)
def test_r(caption, cell, digits):
    assert block("r.Rout", caption)[cell] == digits


def test_a_row_marked_with_a_dot_does_not_end_a_table_of_rs():
    text = "Call:\nlm(y ~ a)\n\n  Estimate Pr(>|t|)\na     0.41  0.05350 .\nb     0.56  0.01711 *\nc     0.25  < 2e-16 ***\n"
    found = numbers(*log_grids(text))
    assert (found["b @ Estimate"], found["c @ Pr(>|t|)"], len(found)) == ("0.56", "<2e-16", 6)


@pytest.mark.parametrize(
    ("printed", "wanted"),
    [
        (
            "    g    y\n1   a 1.50\n2 b c 2.50\n3   d 3.50",
            {"a @ y": "1.50", "b c @ y": "2.50", "d @ y": "3.50"},
        ),
        (
            "  a             e\n  <chr>     <dbl>\n1 p      1.20e-15\n2 q     -3   e- 5",
            {"p @ e": "1.20e-15", "q @ e": "-3e-5"},
        ),
        ("            ci\na [-0.1,  0.2]", {"a @ ci_low": "-0.1", "a @ ci_high": "0.2"}),
    ],
    ids=["words", "exponents", "intervals"],
)
def test_spaces_inside_a_cell_of_rs(printed, wanted):
    assert numbers(*log_grids(printed)) == wanted


def test_pyfixest_keeps_its_statistics():
    text = "###\n\nEstimation:  OLS\nDep. var.: y\nObservations:  90\n\n| Coefficient | Estimate | Pr(>|t|) |\n|:--|--:|--:|\n| x | 0.121 | 0.266 |\n---\nRMSE: 0.952 R2: 0.023\n"
    (fit,) = log_grids(text)
    assert numbers(fit) == {
        "x @ Estimate": "0.121",
        "x @ Pr(>|t|)": "0.266",
        "Observations @ value": "90",
        "RMSE @ value": "0.952",
        "R2 @ value": "0.023",
    }


def test_a_fit_keeps_a_statistic_that_stands_under_its_name():
    text = "Linear mixed model fit by ML\n\n   AIC    BIC\n 101.5  110.2\n\nFixed effects:\n  Estimate Std. Error\nx     0.41       0.05\n"
    (fit,) = log_grids(text)
    assert numbers(fit)["BIC @ BIC / value"] == "110.2"


@pytest.mark.parametrize(
    ("caption", "cell", "digits"),
    [
        ("OLS Regression Results, y", "g[T.south] @ std err", "0.171"),
        ("OLS Regression", "Adj. R-squared @ value", "0.349"),
        ("OLS Regression", "Durbin-Watson @ value", "2.483"),
        ("Ordinary least squares", "BIC @ value", "335.9523"),
        ("Logit", "x @ 0.975]", "1.528"),
        ("Mixed Linear", "No. Groups @ value", "12"),
        ("PanelOLS", "x @ Std. Err.", "0.0985"),
        ("PanelOLS", "R-squared (Within) @ value", "0.3289"),
    ],
)
def test_pythons_fits(caption, cell, digits):
    assert block("python.txt", caption)[cell] == digits


@pytest.mark.parametrize(
    ("cell", "digits"),
    [
        ("std @ year", "2.884324"),
        ("south @ y / std", "1.146208"),
        ("north east / 1 @ count", "31"),
        ("north east @ 1", "31"),
        ("south / 1 @ y", "0.903966"),
        ("2001 @ y", "0.252297"),
        ("pvalue @ value", "0.6760349867010934"),
        ("[2] @ [1]", "-1.48964539"),
        ("k = 2 / acc @ value", "0.286"),
        ("accuracy @ f1-score", "0.60"),
        ("random forest @ F1", "0.75"),
    ],
)
def test_pythons_frames_and_values(cell, digits):
    assert any(numbers(grid).get(cell) == digits for grid in sample("python.txt"))


@pytest.mark.parametrize(
    ("caption", "cell", "digits"),
    [
        ("Dependent Variable: yield", "Error @ Mean Square", "10.00000"),
        ("REG", "R-Square @ value", "0.3715"),
        ("REG", "Number of Observations Read @ value", "20"),
        ("REG", "Intercept @ Pr > |t|", "<.0001"),
        ("REG", "plot / 2 @ Standard Error", "0.30000"),
        ("LOGISTIC", "dose @ Point Estimate", "1.250"),
        ("LOGISTIC", "dose @ 95% Wald Confidence Limits upper", "1.547"),
        ("MEANS", "height @ Mean", "62.3000000"),
    ],
)
def test_sas(caption, cell, digits):
    assert block("sas.lst", caption)[cell] == digits


@pytest.mark.parametrize(
    ("caption", "cell", "digits"),
    [
        ("ols lwage const educ exper --robust", "exper @ coefficient", "-0.00413377"),
        ("ols", "const @ p-value", "1.31e-68"),
        ("ols", "Observations @ value", "200"),
        ("ols", "Adjusted R-squared @ value", "0.066555"),
        ("ols", "Log-likelihood @ value", "-212.8713"),
        ("logit", "educ @ slope", "-0.0317712"),
        ("logit", "Observations @ value", "188"),
        ("logit", "McFadden R-squared @ value", "0.030514"),
    ],
)
def test_gretl(caption, cell, digits):
    assert block("gretl.txt", caption)[cell] == digits


def test_gretl_s_messages_hold_no_results():
    assert [grid.caption.split()[0] for grid in sample("gretl.txt")] == ["ols", "logit", "eval"]
