"""Turner and Firth (2012), "Bradley-Terry models in R: the BradleyTerry2 package"."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gammaln, xlogy

from repro.ranking import fit_plackett_luce


def examples(citations: Path, baseball: Path) -> dict[str, Any]:
    """Fit the journals' citations, and the 1987 baseball season with and without home advantage."""
    cited = pd.read_csv(citations, index_col=0)
    journals = pd.DataFrame(
        (first, second, cited.loc[first, second], cited.loc[second, first])
        for place, first in enumerate(cited)
        for second in cited.columns[place + 1 :]
    )
    games = pd.read_csv(baseball)
    return {
        "citations": _fit(journals, "Biometrika"),
        "against_jasa": _fit(journals, "JASA"),
        "baseball": _fit(games, "Baltimore"),
        "home": _fit(games, "Baltimore", first_at_home=True),
    }


def _fit(pairs: pd.DataFrame, reference: str, first_at_home: bool = False) -> dict[str, Any]:
    """Fit rows of two sides and their wins. Like R's glm, take each row as one binomial count."""
    sides, wins = pairs.iloc[:, :2].to_numpy(), pairs.iloc[:, 2:].to_numpy()
    fit = fit_plackett_luce(
        [*sides, *sides[:, ::-1]],
        counts=wins.T.ravel(),
        home=np.tile(sides[:, 0], 2) if first_at_home else None,
        reference=reference,
    )
    played = wins.sum(axis=1, keepdims=True)
    saturated = xlogy(wins, wins / played).sum()
    log_binomial_coefficients = gammaln(played + 1).sum() - gammaln(wins + 1).sum()
    return {
        "estimate": fit.params,
        "se": fit.bse,
        "z": fit.tvalues,
        "deviance": 2 * (saturated - fit.llf),
        "null_deviance": 2 * (saturated - fit.llnull),
        "aic": fit.aic - 2 * log_binomial_coefficients,
    }
