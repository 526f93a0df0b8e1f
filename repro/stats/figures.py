"""The one place where the libraries import matplotlib, which is optional."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def new_axes(size: tuple[float, float] | None = None) -> "Axes":
    """Open a pyplot figure of this size in inches, and return its axes."""
    try:
        from matplotlib import pyplot
    except ImportError as error:
        raise ImportError("plots need matplotlib: install repro-harness[plot]") from error
    return pyplot.subplots(figsize=size, layout="constrained")[1]
