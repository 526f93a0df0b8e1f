"""García and Herrera's (2008) five classifiers, as the R package scmamp compares them."""

from pathlib import Path
from typing import Any

import pandas as pd

from repro.ranking import friedman_test


def comparison(accuracy: Path) -> dict[str, Any]:
    """Compute Friedman's test, the critical difference, and the p-value of each pair."""
    scores = pd.read_csv(accuracy, index_col=0)
    test = friedman_test(scores, better="higher", tie_correction=False)
    data_sets, methods = scores.shape
    return {
        "friedman": test,
        "cd": test.critical_difference(df=methods * (data_sets - 1)),
        "p": test.pairwise()["p_value"],
    }
