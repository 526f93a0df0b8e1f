"""Rank tests of whether methods differ over several data sets."""
