"""Friedman's test of several methods over several data sets, and the critical difference.

As set out by Demšar (2006), "Statistical comparisons of classifiers over multiple data sets".
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc, fdtrc, ndtr, ndtri

from repro.ranking.inputs.entries import higher_is_better
from repro.stats import average_ranks
from repro.stats.arrays import Floats, finite_columns, whole_number
from repro.stats.frames import from_polars


@dataclass(frozen=True)
class FriedmanTest:
    """The result of `friedman_test`.

    `mean_rank` is each method's mean rank, with 1 the best. `statistic` and `p_value` are
    Friedman's chi-square test, and `f_statistic` and `f_p_value` Iman and Davenport's (1980) less
    conservative F. `standard_error` is that of the difference between two mean ranks.
    """

    mean_rank: pd.Series
    """Each method's mean rank over the data sets. The best rank is 1."""
    statistic: float
    """Friedman's chi-square, with one degree of freedom fewer than there are methods."""
    p_value: float
    f_statistic: float
    """Iman and Davenport's (1980) F, which is less conservative."""
    f_p_value: float
    standard_error: float
    """Of the difference between two mean ranks, if the methods are alike and never tie."""
    _ranks: Floats = field(repr=False)
    _data_sets: pd.Index = field(repr=False)

    @property
    def ranks(self) -> pd.DataFrame:
        """Each method's rank on each data set. Ties share their mean rank."""
        return pd.DataFrame(self._ranks, self._data_sets, self.mean_rank.index, copy=True)

    def critical_difference(
        self, alpha: float = 0.05, test: str = "nemenyi", df: float = np.inf
    ) -> float:
        """Compute how far apart two mean ranks must be to differ. See `critical_value`."""
        return critical_value(len(self.mean_rank), alpha, test, df) * self.standard_error

    def pairwise(self, control: Hashable | None = None) -> pd.DataFrame:
        """Compare every pair of methods, or `control` with each of the others.

        The rows are (first, second). `z` is positive if the second ranks better, `p_value` is
        two-sided and unadjusted, and `p_holm` is adjusted for all the rows by Holm's method.
        """
        methods, means = self.mean_rank.index, self.mean_rank.to_numpy()
        if control is None:
            first, second = np.triu_indices(len(methods), 1)
        elif control in methods:
            second = np.flatnonzero(methods != control)
            first = np.full(len(second), methods.get_loc(control))
        else:
            raise ValueError(f"the control {control!r} is not among {methods.tolist()}")
        z = (means[first] - means[second]) / self.standard_error
        p_value = 2 * ndtr(-abs(z))
        order, holm = np.argsort(p_value), np.empty(len(z))
        holm[order] = np.maximum.accumulate(p_value[order] * np.arange(len(z), 0, -1)).clip(max=1)
        pairs = pd.MultiIndex([methods, methods], [first, second], names=["first", "second"])
        return pd.DataFrame({"z": z, "p_value": p_value, "p_holm": holm}, pairs)


def friedman_test(scores: Any, *, better: str, tie_correction: bool = True) -> FriedmanTest:
    """Test whether some methods rank better than others, over several data sets.

    Args:
        scores: A frame with a row for each data set and a column for each method, and no gaps.
        better: "higher" or "lower".
        tie_correction: Allow for ties, as scipy and R do. Demšar's formula, which many papers
            follow, does not.

    Returns:
        The mean ranks and the tests.
    """
    frame = scores if isinstance(scores, pd.DataFrame) else pd.DataFrame(from_polars(scores))
    values = finite_columns(frame, "scores")
    rows, methods = values.shape
    if rows < 2 or methods < 2:
        raise ValueError(f"the test needs at least 2 data sets and 2 methods, not {values.shape}")
    if not frame.columns.is_unique:
        raise ValueError(f"the method {frame.columns[frame.columns.duplicated()][0]!r} is repeated")
    ranks = average_ranks(-higher_is_better(values, better))
    sums, middle = np.einsum("ij->j", ranks), (methods + 1) / 2
    # Ranks are multiples of a half, so these sums of squares are exact.
    between = float(np.sum((sums - rows * middle) ** 2))
    if tie_correction:
        total = rows * (float(np.vdot(ranks, ranks)) - ranks.size * middle**2)
    else:
        total = rows**2 * (methods**3 - methods) / 12
    if not total:
        raise ValueError("the methods tie on every data set, so there is nothing to test")
    statistic = rows * (methods - 1) * between / total
    f_statistic = (rows - 1) * between / (total - between) if between < total else np.inf
    return FriedmanTest(
        mean_rank=pd.Series(sums / rows, frame.columns, copy=False),
        statistic=statistic,
        p_value=float(chdtrc(methods - 1, statistic)),
        f_statistic=f_statistic,
        f_p_value=float(fdtrc(methods - 1, (methods - 1) * (rows - 1), f_statistic)),
        standard_error=(methods * (methods + 1) / (6 * rows)) ** 0.5,
        _ranks=ranks,
        _data_sets=frame.index,
    )


@cache
def critical_value(
    methods: int, alpha: float = 0.05, test: str = "nemenyi", df: float = np.inf
) -> float:
    """Compute how many standard errors apart two mean ranks must be to differ significantly.

    Args:
        methods: How many methods are compared.
        alpha: The chance of any false finding among all the comparisons.
        test: "nemenyi" for all pairs, or "bonferroni-dunn" for each method against one control.
        df: The degrees of freedom of Nemenyi's studentized range. Demšar's are infinite; the R
            package scmamp takes methods · (data sets - 1).

    Returns:
        The critical value, in standard errors.
    """
    whole_number(methods, "methods", least=2)
    if not 0 < alpha < 1:
        raise ValueError(f"alpha must be between 0 and 1, not {alpha}")
    if test not in ("nemenyi", "bonferroni-dunn"):
        raise ValueError(f'test must be "nemenyi" or "bonferroni-dunn", not {test!r}')
    if not df >= 1 or (test != "nemenyi" and df != np.inf):
        raise ValueError(f"df is an option of Nemenyi's test, and must be at least 1, not {df}")
    if test == "bonferroni-dunn":
        return -float(ndtri(alpha / 2 / (methods - 1)))
    from scipy.stats import studentized_range  # Slow to import.

    return float(studentized_range.ppf(1 - alpha, methods, df) / np.sqrt(2))
