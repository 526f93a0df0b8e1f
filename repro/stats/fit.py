"""What a least-squares fit offers: estimates, errors and tests, under statsmodels' names."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from repro.stats.arrays import Floats, finite_columns
from repro.stats.delta import Estimate, delta_method
from repro.stats.design import Design
from repro.stats.restrictions import FTest, restriction_matrix, wald_test
from repro.stats.sandwich import Meat, classical


@dataclass(frozen=True)
class ErrorOptions:
    """What a fit keeps so that it can work out its errors when they are asked for."""

    design: Design
    regressors: Sequence[Hashable] | None
    """The names of the columns of x, if it had any."""
    robust: Meat | None
    use_t: bool


@dataclass(frozen=True)
class LeastSquares:
    """The result of `least_squares`: coefficients, their errors, and tests.

    `coefficients` starts with the intercept, if there is one. `r2` is centred only with an
    intercept or fixed effects, and is NaN where `y` does not vary. With a matrix `y`, these four
    fields gain a last axis with one entry for each column.

    The other attributes have statsmodels' names, and need a single `y`. They are labelled `const`
    and by the columns of `x`, or `x1`, `x2` and so on, and are worked out when first read.
    """

    coefficients: Floats
    residuals: Floats
    r2: Floats
    adjusted_r2: Floats
    _setup: ErrorOptions = field(repr=False, compare=False)

    @cached_property
    def params(self) -> pd.Series:
        """The coefficients."""
        return pd.Series(self._single(self.coefficients), self._index)

    @cached_property
    def bse(self) -> pd.Series:
        """The standard errors. Two-way clusters can give a negative variance, and so NaN."""
        return pd.Series(self._errors, self._index)

    @cached_property
    def tvalues(self) -> pd.Series:
        """The t statistics: each coefficient over its standard error."""
        return pd.Series(self._ratios, self._index)

    @cached_property
    def pvalues(self) -> pd.Series:
        """Two-sided p-values of the hypothesis that a coefficient is zero."""
        return pd.Series(2 * stdtr(self._df, -np.abs(self._ratios)), self._index)

    def conf_int(self, alpha: float = 0.05) -> pd.DataFrame:
        """Return confidence intervals of level 1 - `alpha`, with lower ends in column 0."""
        if not 0 < alpha < 1:
            raise ValueError(f"alpha must lie between 0 and 1, not {alpha!r}")
        reach = stdtrit(self._df, 1 - alpha / 2) * self._errors
        estimates = self._single(self.coefficients)
        return pd.DataFrame(np.column_stack([estimates - reach, estimates + reach]), self._index)

    def cov_params(self) -> pd.DataFrame:
        """Return the covariance matrix of the coefficients."""
        return pd.DataFrame(self._covariance, self._index, self._index)

    @property
    def nobs(self) -> int:
        """The number of rows."""
        return len(self.residuals)

    @property
    def df_model(self) -> int:
        """The number of slopes."""
        return len(self._setup.design.whitener)

    @property
    def df_resid(self) -> int:
        """The residual degrees of freedom: rows less coefficients and fixed effects."""
        return self._setup.design.df_resid

    @property
    def rsquared(self) -> float:
        """R², as a float."""
        return float(self._single(self.r2))

    @property
    def rsquared_adj(self) -> float:
        """Adjusted R², as a float."""
        return float(self._single(self.adjusted_r2))

    @property
    def ssr(self) -> float:
        """The sum of squared residuals."""
        return float(np.square(self._single(self.residuals)).sum())

    @property
    def ess(self) -> float:
        """The sum of squares that the slopes explain."""
        slopes = self._single(self.coefficients)[len(self._names) - self.df_model :]
        return float(np.square(self._setup.design.columns @ slopes).sum())

    @property
    def mse_resid(self) -> float:
        """The residual variance: `ssr` / `df_resid`."""
        return self.ssr / self.df_resid if self.df_resid else math.nan

    @property
    def mse_model(self) -> float:
        """The explained mean square: `ess` / `df_model`."""
        return self.ess / self.df_model if self.df_model else math.nan

    @property
    def residual_sd(self) -> float:
        """The standard error of the regression: the root of `mse_resid`."""
        return math.sqrt(self.mse_resid)

    @property
    def fvalue(self) -> float:
        """The F statistic of the hypothesis that all slopes are zero, with the fit's covariance."""
        return self._all_slopes.statistic

    @property
    def f_pvalue(self) -> float:
        """The p-value of `fvalue`."""
        return self._all_slopes.p_value

    def f_test(self, restrictions: Any, equals: ArrayLike = 0.0) -> FTest:
        """Test linear restrictions together, with the fit's covariance.

        A restriction is a coefficient's name, a mapping of names to weights, or a row with a
        weight for each coefficient; give one, or a list. Under the hypothesis each weighted sum
        is `equals`, which is one number or one for each. So `f_test({"a": 1, "b": 1}, equals=1)`
        tests that a + b = 1, and `f_test(["a", "b"])` that both are zero.
        """
        weights = restriction_matrix(restrictions, self._names)
        targets = finite_columns(np.atleast_1d(equals), "equals").ravel()
        if len(targets) not in (1, len(weights)):
            raise ValueError(f"equals has {len(targets)} values for {len(weights)} restrictions")
        gaps = weights @ self._single(self.coefficients) - targets
        return wald_test(gaps, weights @ self._bread, self._meat)

    def delta_method(self, function: Callable[[dict[Any, float]], float]) -> Estimate:
        """Estimate a function of the coefficients, with its standard error.

        `function` is called with a dict from each coefficient's name to its value.
        """
        estimates = dict(zip(self._names, self._single(self.coefficients), strict=True))
        return delta_method(function, estimates, self._covariance, self._df)

    def _single(self, values: Floats) -> Floats:
        """Drop the axis that a matrix `y` adds to a field, and refuse several columns."""
        if self.residuals.ndim == 1:
            return values
        if self.residuals.shape[1] > 1:
            raise AttributeError("errors and tests need a single y; fit each column by itself")
        return values[..., 0]

    @cached_property
    def _names(self) -> list[Hashable]:
        regressors = self._setup.regressors
        if regressors is None:
            regressors = [f"x{number}" for number in range(1, self.df_model + 1)]
        names = [*regressors] if self._setup.design.means is None else ["const", *regressors]
        if len(set(names)) < len(names):
            raise ValueError(f"two coefficients have one name, so rename a column of x: {names}")
        return names

    @cached_property
    def _index(self) -> pd.Index:
        return pd.Index(self._names, dtype=object, tupleize_cols=False)

    @cached_property
    def _meat(self) -> Meat:
        return self._setup.robust or classical(self._setup.design, self._single(self.residuals))

    @property
    def _df(self) -> float:
        return self._meat.df if self._setup.use_t else math.inf

    @cached_property
    def _bread(self) -> Floats:
        return self._setup.design.to_coefficients()

    @cached_property
    def _covariance(self) -> Floats:
        return self._bread @ self._meat.matrix @ self._bread.T

    @cached_property
    def _errors(self) -> Floats:
        variances = self._covariance.diagonal()
        return np.sqrt(np.where(variances >= 0, variances, np.nan))

    @cached_property
    def _ratios(self) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            return self._single(self.coefficients) / self._errors

    @cached_property
    def _all_slopes(self) -> FTest:
        """The F test that all slopes are zero.

        It is done in the orthonormal basis, so that collinearity costs no digits.
        """
        design, count, terms = self._setup.design, self.df_model, len(self.coefficients)
        if not count:
            return FTest(math.nan, math.nan, (0, self._meat.df))
        fitted = design.columns @ self._single(self.coefficients)[terms - count :]
        return wald_test(design.basis()[-count:] @ fitted, np.eye(terms)[-count:], self._meat)
