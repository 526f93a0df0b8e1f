"""The sample that a baseline estimates its moments from."""

from dataclasses import dataclass

from repro.pricing.returns import compound
from repro.pricing.views.base import View
from repro.stats.arrays import Floats, whole_number


@dataclass(frozen=True, kw_only=True)
class WindowEstimator:
    """An estimator that uses every training date, or only the last `window`."""

    window: int | None = None

    def __post_init__(self) -> None:
        if self.window is not None:
            whole_number(self.window, "window")

    def _sample(self, view: View) -> Floats:
        """Every h-period return that lies within those dates. They overlap for h > 1."""
        recent = view if self.window is None else view.tail(self.window)
        return compound(recent.arrays.period_returns(), view.horizon)
