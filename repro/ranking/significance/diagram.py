"""The critical difference diagram."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

import numpy as np

from repro.ranking.significance.friedman import FriedmanTest
from repro.stats.arrays import Floats
from repro.stats.figures import new_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_critical_difference(
    result: FriedmanTest,
    alpha: float = 0.05,
    *,
    control: Hashable | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw Demšar's (2006) diagram: the methods on an axis of mean ranks, best on the left.

    A bar joins each group that Nemenyi's test cannot tell apart. With a `control`, one bar reaches
    Bonferroni and Dunn's critical difference to either side of it.

    Args:
        result: What `friedman_test` returned.
        alpha: The level of the test.
        control: A method to compare all others with.
        ax: The axes to draw on. By default a new pyplot figure, which needs the `plot` extra.

    Returns:
        The matplotlib axes.
    """
    means = result.mean_rank.sort_values(kind="stable")
    ranks, count = means.to_numpy(), len(means)
    if control is None:
        reach = result.critical_difference(alpha)
        bars = _alike(ranks, reach)
    elif control in means.index:
        reach = result.critical_difference(alpha, "bonferroni-dunn")
        bars = [(max(1, means.loc[control] - reach), min(count, means.loc[control] + reach))]
    else:
        raise ValueError(f"the control {control!r} is not among {means.index.tolist()}")

    # The axis is at height 0. Below it come the bars, and then two columns of names.
    names_from = 1 + len(bars) / 2
    depth, margin = names_from + (count + 1) // 2, (count - 1) / 20
    ax = ax or new_axes((7, 0.9 + 0.3 * depth))
    leaders: list[tuple[float, float]] = []
    for place, (name, rank) in enumerate(means.items()):
        on_left = place < count / 2
        edge = 1 - margin if on_left else count + margin
        height = -names_from - (place if on_left else count - 1 - place)
        leaders += [(rank, 0), (rank, height), (edge, height), (np.nan, np.nan)]
        label, side = f" {name} ({rank:.2f}) ", "right" if on_left else "left"
        ax.text(edge, height, label, ha=side, va="center", parse_math=False)
    ax.plot(*np.transpose(leaders), color="black", linewidth=0.8)
    for row, ends in enumerate(bars, 1):
        ax.plot(ends, [-row / 2] * 2, color="black", linewidth=4, label="_alike")
    ax.set(xlim=(1 - margin, count + margin), ylim=(-depth, 0), yticks=[])
    ax.set_xlabel(f"Mean rank (critical difference {reach:.2f} at the {100 * alpha:g}% level)")
    ax.locator_params(axis="x", integer=True)
    ax.xaxis.set(ticks_position="top", label_position="top")
    ax.spines["top"].set_bounds(1, count)
    ax.spines[["left", "right", "bottom"]].set_visible(False)
    return ax


def _alike(ranks: Floats, reach: float) -> list[tuple[float, float]]:
    """The ends of each longest run of two or more sorted ranks that spans less than `reach`."""
    lasts = np.searchsorted(ranks, ranks + reach) - 1
    return [
        (ranks[first], ranks[last])
        for first, last in enumerate(lasts)
        if last > first and (first == 0 or last > lasts[first - 1])
    ]
