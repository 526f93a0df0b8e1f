"""Rate teams from a table of games and their scores."""

import numpy as np
import pandas as pd

from repro.ranking.inputs.ballots import Ballots, best_first
from repro.ranking.inputs.connectivity import check_connected
from repro.ranking.inputs.entries import by_score, number_labels
from repro.ranking.methods.combine import scorer
from repro.stats.frames import from_polars

GAME_METHODS = ("massey", "colley", "thurstone", "plackett_luce")


def rate_games(
    games: pd.DataFrame,
    method: str = "massey",
    *,
    teams: tuple[str, str] = ("home", "away"),
    points: tuple[str, str] = ("home_points", "away_points"),
) -> pd.Series:
    """Rate each team from a frame with a row for each game, best first.

    Args:
        games: A pandas or polars frame. A game with no points for either side is left out.
        method: "massey" fits the margins. "colley", "thurstone" and "plackett_luce" use only
            who won.
        teams: The two columns that name the sides.
        points: The two columns that hold their points, in the same order. More is better.

    Returns:
        A Series of ratings by team, best first.
    """
    if method not in GAME_METHODS:
        raise ValueError(f"method must be one of {', '.join(GAME_METHODS)}, not {method!r}")
    ballots = _to_ballots(from_polars(games), teams, points)
    check_connected(ballots)
    return best_first(scorer(method)(ballots), ballots.labels, method)


def _to_ballots(games: pd.DataFrame, teams: tuple[str, str], points: tuple[str, str]) -> Ballots:
    if not isinstance(games, pd.DataFrame):
        raise TypeError(f"games must be a DataFrame, not a {type(games).__name__}")
    if len(teams) != 2 or len(points) != 2 or any(c not in games for c in (*teams, *points)):
        raise ValueError(
            f"teams={teams!r} and points={points!r} must each name two of the columns "
            f"{games.columns.tolist()}"
        )
    try:
        scores = np.column_stack([games[c].to_numpy(np.float64, na_value=np.nan) for c in points])
    except (TypeError, ValueError) as error:
        raise ValueError(f"the columns {points!r} must hold numbers: {error}") from None
    played = ~np.isnan(scores).all(axis=1)
    if not played.any():
        raise ValueError("no game has been played")
    sides = np.column_stack([games[column].to_numpy(object) for column in teams])
    scores = scores[played].ravel()
    labels, items = number_labels(sides[played].ravel().tolist())
    faults = {
        "lacks a team or one side's points": (items < 0) | np.isnan(scores),
        "has one team on both sides": np.repeat(items[::2] == items[1::2], 2),
    }
    for fault, found in faults.items():
        if found.any():
            row = games.index[played].tolist()[found.argmax() // 2]
            raise ValueError(f"the game in row {row!r} {fault}")
    entries = by_score(labels, items, scores, np.full(played.sum(), 2), "higher")
    counts = np.ones(len(entries.lengths))
    return Ballots(**entries._asdict(), counts=counts)
