"""Agresti (2002), Categorical Data Analysis: the 1987 American League East."""

import pandas as pd

from repro.ranking import combine


def baseball(wins: dict[str, list[int]], baseline: str) -> dict[str, pd.Series]:
    """Fit the teams' Bradley-Terry log-strengths, with `baseline` at 0.

    `wins` gives each team's wins over every team, in the order of its own keys.
    """
    games = [[winner, loser] for winner in wins for loser in wins if winner != loser]
    counts = [wins[winner][list(wins).index(loser)] for winner, loser in games]
    strength = combine(games, counts=counts, method="plackett_luce", prior=0)
    return {"strength": strength - strength[baseline]}
