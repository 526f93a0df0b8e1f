"""Combine rankings, rate teams, and compare methods by their ranks. See docs/ranking.md."""

from repro.ranking.chain import build_markov_chain, stationary_distribution
from repro.ranking.fit import PlackettLuceFit, fit_plackett_luce
from repro.ranking.friedman import FriedmanTest, critical_value, friedman_test
from repro.ranking.fusion import fuse
from repro.ranking.games import rate_games
from repro.ranking.graph import build_graph
from repro.ranking.methods import METHODS, combine, learn_confidence
from repro.ranking.plot import plot_critical_difference, plot_study
from repro.ranking.schulze import strongest_paths
from repro.ranking.signed_rank import SignedRankTest, signed_rank_test
from repro.ranking.study import monte_carlo
from repro.ranking.walks import expected_visits, random_walk

__all__ = [
    "METHODS",
    "FriedmanTest",
    "PlackettLuceFit",
    "SignedRankTest",
    "build_graph",
    "build_markov_chain",
    "combine",
    "critical_value",
    "expected_visits",
    "fit_plackett_luce",
    "friedman_test",
    "fuse",
    "learn_confidence",
    "monte_carlo",
    "plot_critical_difference",
    "plot_study",
    "random_walk",
    "rate_games",
    "signed_rank_test",
    "stationary_distribution",
    "strongest_paths",
]
