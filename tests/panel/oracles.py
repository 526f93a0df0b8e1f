"""Slow, obvious versions of the metrics, on rows of (date, asset, factor, return)."""

import math
from collections import Counter
from itertools import combinations, permutations
from statistics import StatisticsError, correlation, fmean, stdev


def sampled(rows, stride):
    dates = sorted({row[0] for row in rows})[::stride]
    return [row for row in rows if row[0] in dates]


def is_usable(row):
    return all(value is not None and math.isfinite(value) for value in row[2:])


def sections(rows, stride):
    """The usable (factor, return) of each sampled date, earliest first."""
    rows = sampled(rows, stride)
    dates = sorted({row[0] for row in rows})
    return [[row[2:] for row in rows if row[0] == date and is_usable(row)] for date in dates]


def pair_counts(section):
    counts = Counter()
    for (f, r), (g, s) in combinations(section, 2):
        counts["factor_tie_pairs"] += f == g
        counts["return_tie_pairs"] += r == s
        counts["both_tie_pairs"] += f == g and r == s
        counts["n_pairs"] += f != g and r != s
        counts["n_correct_pairs"] += (f > g and r > s) or (f < g and r < s)
    return counts


def ranks(values):
    return [sum(v < x for v in values) + (values.count(x) + 1) / 2 for x in values]


def spearman(section):
    try:
        return correlation(ranks([f for f, _ in section]), ranks([r for _, r in section]))
    except StatisticsError:
        return None


def spread(section, k):
    """The mean over every way to break the ties."""
    orders = (sorted(order, key=lambda row: row[0]) for order in permutations(section))
    return fmean(sum(r for _, r in o[-k:]) / k - sum(r for _, r in o[:k]) / k for o in orders)


def quantile_means(section, quantiles):
    """Each quantile's mean return, over every way to break the ties."""
    orders = [sorted(order, key=lambda row: row[0]) for order in permutations(section)]
    places = [i * quantiles // len(section) for i in range(len(section))]
    return [
        fmean(r for order in orders for (_, r), q in zip(order, places, strict=True) if q == wanted)
        for wanted in range(quantiles)
    ]


def t_statistic(values):
    """None where the values hardly vary, so that t would be mostly rounding."""
    if len(values) < 2 or stdev(values) < 1e-6:
        return None
    return fmean(values) / stdev(values) * math.sqrt(len(values))
