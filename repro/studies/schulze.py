"""Worked examples of Schulze's method."""

from typing import Any

from repro.ranking import build_graph, combine, strongest_paths


def elections(voters: dict[str, dict[str, int]]) -> dict[str, Any]:
    """Count each election, given how many voters cast each order of one-letter candidates."""
    results = {}
    for name, cast in voters.items():
        orders, counts = [list(order) for order in cast], list(cast.values())
        graph = build_graph(orders, counts=counts)
        results[f"pairwise_{name}"] = graph
        results[f"path_{name}"] = strongest_paths(graph)
        results[f"beaten_{name}"] = combine(orders, counts=counts, method="schulze")
    return results
