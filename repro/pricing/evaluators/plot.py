"""Realised against predicted mean returns."""

from collections.abc import Iterable
from itertools import cycle
from typing import TYPE_CHECKING

from repro.pricing.backtest.outputs import PricingOutput, group_means, group_starts
from repro.stats.figures import new_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_means(
    outputs: PricingOutput | Iterable[PricingOutput], ax: "Axes | None" = None
) -> "Axes":
    """Draw mean realised against mean predicted returns, on `ax` or on a new pyplot figure.

    Each asset has a point, whose height above the diagonal is its pricing error. Walking forward,
    it has one for each fold, as the evaluators score them.

    Args:
        outputs: One pricing output, or several.
        ax: The axes to draw on. By default a new pyplot figure, which needs the `plot` extra.

    Returns:
        The matplotlib axes.
    """
    outputs = list(outputs) if isinstance(outputs, Iterable) else [outputs]
    if not outputs or not all(isinstance(output, PricingOutput) for output in outputs):
        raise TypeError("plot_means draws the outputs of price_entries or of a pricing backtest")
    ax = ax or new_axes((6, 6))
    for output, marker in zip(outputs, cycle("os^Dv<>PX")):
        predicted, realized, counts = group_means(output, group_starts(output)[0])
        label = f"{output.method} ({output.protocol.replace('_', ' ')})"
        ax.scatter(
            predicted[counts > 0], realized[counts > 0], marker=marker, alpha=0.75, label=label
        )
    limits = (*ax.get_xlim(), *ax.get_ylim())
    ends = min(limits), max(limits)
    ax.plot(ends, ends, color="grey", linewidth=0.8, zorder=0)
    ax.set(xlim=ends, ylim=ends, aspect="equal")
    ax.set(xlabel="Mean predicted return", ylabel="Mean realised return")
    ax.locator_params(nbins=6)
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, frameon=False)
    return ax
