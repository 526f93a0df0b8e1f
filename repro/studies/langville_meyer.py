"""Langville and Meyer (2012), Who's #1?, and related examples."""

from pathlib import Path

import pandas as pd

from repro.ranking import (
    build_graph,
    build_markov_chain,
    combine,
    friedman_test,
    rate_games,
    stationary_distribution,
)


def markov(beat: dict[str, list[str]]) -> dict[str, pd.Series]:
    """Rate teams by the Markov method, in which a loser votes once for each team that beat it."""
    games = [[winner, loser] for winner, losers in beat.items() for loser in losers]
    return {"rating": _stationary(build_graph(games))}


def ratings(
    acc: Path, govan: Path, third_order: list[str], movies: dict[str, list[int | None]]
) -> dict[str, pd.Series]:
    """Rate the five teams of `acc`, the six of `govan`, and films from their users' stars."""
    games, six_teams = pd.read_csv(acc), pd.read_csv(govan)
    massey, colley = rate_games(games, "massey"), rate_games(games, "colley")
    orders = [massey.index.tolist(), colley.index.tolist(), third_order]
    places = pd.DataFrame({team: place for place, team in enumerate(order)} for order in orders)
    stars = pd.DataFrame(movies)
    return {
        "massey": massey,
        "colley": colley,
        "markov_margins": _stationary(_votes(games, margins=True)),
        "markov_points": _stationary(_votes(games, margins=False)),
        "borda": combine(orders, method="borda"),
        "average_rank": friedman_test(places, better="lower").mean_rank,
        "govan": _stationary(_votes(six_teams, margins=True), damping=0.85),
        "movies_colley": combine(stars, method="colley", better="higher"),
        "movies_massey": combine(stars, method="massey", better="higher"),
    }


def _votes(games: pd.DataFrame, margins: bool) -> pd.DataFrame:
    """The graph of the points that each team (row) scored against another, or won by."""
    sides = games[["home", "away"]].to_numpy()
    points = games[["home_points", "away_points"]].to_numpy()
    if margins:
        points = points - points.min(axis=1, keepdims=True)
    return build_graph([*sides, *sides[:, ::-1]], counts=points.T.ravel())


def _stationary(graph: pd.DataFrame, damping: float = 1) -> pd.Series:
    """Rate teams by the stationary distribution of the reversed graph, in which losers vote."""
    return stationary_distribution(build_markov_chain(graph.T), damping)
