"""Demšar (2006), "Statistical comparisons of classifiers over multiple data sets"."""

from pathlib import Path
from typing import Any

import pandas as pd

from repro.ranking import critical_value, friedman_test, signed_rank_test


def comparison(auc: Path) -> dict[str, Any]:
    """Compare four variants of C4.5 by their AUC, and tabulate the critical values."""
    scores = pd.read_csv(auc, index_col=0)
    # Two AUCs print as 0.975 here, and the paper ranks this one first.
    scores.loc["voting", "C4.5+cf"] += 0.0001
    test = friedman_test(scores, better="higher", tie_correction=False)
    return {
        "rank": test.ranks,
        "friedman": test,
        "cd": {alpha: test.critical_difference(alpha) for alpha in (0.05, 0.1)},
        "z": test.pairwise(control="C4.5")["z"].droplevel("first"),
        "wilcoxon": signed_rank_test(scores["C4.5+m"], scores["C4.5"]),
        "nemenyi": {k: critical_value(k) for k in range(2, 11)},
        "bonferroni_dunn": {k: critical_value(k, test="bonferroni-dunn") for k in range(2, 11)},
    }
