"""Measures that are often printed side by side, and that never stand for each other."""

import re
from functools import lru_cache

from repro.documents.folding import fold

_MEDIAN = "median med p50 50% 50thpercentile"
_FAMILIES = (
    ("mean avg average", _MEDIAN, "sd std stddev", "iqr", "skew skewness", "kurt kurtosis"),
    (
        "min minimum",
        "q1 p25 25% 1stqu 25thpercentile firstquartile lowerquartile",
        _MEDIAN,
        "q3 p75 75% 3rdqu 75thpercentile thirdquartile upperquartile",
        "max maximum",
    ),
    (
        "lower lwr lb lcl cilow cilower lowerci conflow lowerbound",
        "upper upr ub ucl cihigh ciupper upperci confhigh upperbound",
    ),
    ("mse msfe mspe", "rmse rmsfe rmspe", "mae mafe", "mape", "r2 rsquared"),
    (
        "accuracy acc",
        "precision ppv",
        "recall sensitivity tpr",
        "specificity tnr",
        "f1 f1score",
        "auc auroc rocauc",
    ),
    ("pearson pearsonr", "spearman spearmanr", "kendall kendalltau"),
)
"""Each family lists its measures by their spellings. The `mean` of many runs may be an `accuracy`,
so only measures of one family exclude each other."""


def are_other_measures(one: str, other: str) -> bool:
    """Say whether two labels name different measures of one family, as RMSE and MAE do."""
    ours, theirs = _measures(one), _measures(other)
    return any(theirs.get(family, measure) != measure for family, measure in ours.items())


@lru_cache(maxsize=65_536)
def _measures(label: str) -> dict[int, str]:
    """Return the measure that a label names in each family that has it."""
    spelling = re.sub(r"\(.*\)|[^\w%.]|_|(?<!\d)\.|\.(?!\d)", "", fold(label))
    return {
        number: measure
        for number, family in enumerate(_FAMILIES)
        for measure in family
        if spelling in measure.split()
    }
