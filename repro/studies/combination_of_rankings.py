"""The blog post "A Monte Carlo study of the 'Combination of Rankings' methods"."""

import numpy as np
import pandas as pd

from repro.ranking import monte_carlo


def table(rng: np.random.Generator) -> pd.DataFrame:
    """Run the study once, and name the columns as the post does."""
    names = {"rank_sum": "avg", "network": "graph", "agreement": "correl"}
    return monte_carlo(seed=rng).rename(columns=names)
