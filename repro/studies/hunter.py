"""Hunter (2004), "MM algorithms for generalized Bradley-Terry models": NASCAR 2002."""

from pathlib import Path

import pandas as pd

from repro.ranking import combine, fit_plackett_luce


def nascar(races: Path, drop: list[int], baseline: int) -> dict[str, pd.Series]:
    """Fit Plackett-Luce log-worths to rows of race, place and driver, with `baseline` at 0.

    `log_worth` leaves out the drivers in `drop`. `pseudo` keeps them, with pseudo-rankings.
    """
    places = pd.read_csv(races).pivot(index="race", columns="driver", values="place")
    worth = combine(places.drop(columns=drop), method="plackett_luce", prior=0)
    everyone = fit_plackett_luce(places, unranked="unknown", reference=baseline, pseudo_wins=0.5)
    return {
        "log_worth": worth - worth[baseline],
        "pseudo": everyone.params,
        "pseudo_se": everyone.bse,
    }
