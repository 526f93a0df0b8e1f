"""Combine rankings, rate teams, and compare methods by their ranks.

See docs/reference/libraries/ranking.md.
"""

from repro.ranking.methods.combine import METHODS, combine, learn_confidence
from repro.ranking.methods.fusion import fuse
from repro.ranking.methods.games import rate_games
from repro.ranking.methods.graph import build_graph
from repro.ranking.methods.markov import build_markov_chain, stationary_distribution
from repro.ranking.methods.random_walks import expected_visits, random_walk
from repro.ranking.methods.schulze import strongest_paths
from repro.ranking.models.inference import PlackettLuceFit, fit_plackett_luce
from repro.ranking.significance.diagram import plot_critical_difference
from repro.ranking.significance.friedman import FriedmanTest, critical_value, friedman_test
from repro.ranking.significance.wilcoxon import SignedRankTest, signed_rank_test
from repro.ranking.simulation.monte_carlo import monte_carlo
from repro.ranking.simulation.plot import plot_study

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
