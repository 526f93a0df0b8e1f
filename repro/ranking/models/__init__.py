"""Likelihood models of rankings and games, and the solvers that fit them."""
