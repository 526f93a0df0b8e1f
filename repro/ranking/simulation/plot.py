"""The figure of the Monte Carlo study."""

from itertools import cycle
from typing import TYPE_CHECKING

import pandas as pd

from repro.stats.figures import new_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_study(table: pd.DataFrame, ax: "Axes | None" = None) -> "Axes":
    """Plot a `monte_carlo` table as the post does: correlation against the number of rankings.

    Args:
        table: What `monte_carlo` returned.
        ax: The axes to draw on. By default a new pyplot figure, which needs the `plot` extra.

    Returns:
        The matplotlib axes.
    """
    ax = ax or new_axes()
    methods = table.drop(columns="agreement", errors="ignore").sort_index()
    for method, marker in zip(methods, cycle("os^Dv")):
        ax.plot(methods.index, methods[method], marker=marker, markersize=4, label=method)
    ax.set(xlabel="Rankings combined", ylabel="Spearman correlation with the truth")
    ax.grid(alpha=0.3)
    ax.legend(loc="lower right")
    return ax
