"""Turner, van Etten, Firth and Kosmidis, "Introduction to PlackettLuce"."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from repro.ranking import PlackettLuceFit, fit_plackett_luce


def examples(pudding: Path, toy: list[list[str]], extra_game: list[str]) -> dict[str, Any]:
    """Fit Davidson's puddings and the toy games. `extra_game` adds an item that never wins."""
    table = pd.read_csv(pudding)
    games = [
        game
        for first, second in zip(table["first"], table["second"], strict=True)
        for game in ([first, second], [second, first], [{first, second}])
    ]
    counts = table[["first_wins", "second_wins", "ties"]].to_numpy().ravel()
    brands = fit_plackett_luce(games, counts=counts, reference=1)
    pseudo = fit_plackett_luce([*toy, extra_game], reference="A", pseudo_wins=0.5)
    return {
        "pudding": _summary(brands),
        "worth": {**brands.worth, "(tie)": np.exp(brands.params["(tie)"])},
        "centred": _summary(fit_plackett_luce(games, counts=counts)),
        "toy": _summary(fit_plackett_luce(toy, reference="A")),
        "pseudo": _summary(pseudo),
    }


def _summary(fit: PlackettLuceFit) -> dict[str, Any]:
    """What the R package prints for a fit."""
    return {
        "estimate": fit.params,
        "se": fit.bse,
        "z": fit.tvalues,
        "deviance": -2 * fit.llf,
        "aic": fit.aic,
    }
