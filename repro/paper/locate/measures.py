"""The names of common statistics, and which of them never stand for each other."""

import re
from functools import lru_cache

from repro.documents.folding import fold

STATISTICS = {
    "n": "n count freq frequency nobservations",
    "const": "const",
    "mean": "mean avg average",
    "median": "median p50 med",
    "sd": "sd std stddev stdev standarddeviation stdeviation stddeviation",
    "variance": "variance var",
    "min": "min minimum",
    "max": "max maximum",
    "r2": "r2 multiplersquared",
    "adjusted r2": "adjustedr2",
    "log likelihood": "loglikelihood",
    "aic": "aic",
    "bic": "bic",
    "odds ratio": "oddsratio or",
}
"""The usual name of each statistic, with its spellings."""

_MEDIAN = STATISTICS["median"] + " 50% 50thpercentile"
_FAMILIES = (
    (STATISTICS["mean"], _MEDIAN, STATISTICS["sd"], "iqr", "skew skewness", "kurt kurtosis"),
    (
        STATISTICS["min"],
        "q1 p25 25% 1stqu 25thpercentile firstquartile lowerquartile",
        _MEDIAN,
        "q3 p75 75% 3rdqu 75thpercentile thirdquartile upperquartile",
        STATISTICS["max"],
    ),
    (
        "lower lwr lb lcl cilow cilower lowerci conflow lowerbound",
        "upper upr ub ucl cihigh ciupper upperci confhigh upperbound",
    ),
    ("mse msfe mspe", "rmse rmsfe rmspe", "mae mafe", "mape", STATISTICS["r2"] + " rsquared"),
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
