"""Portfolios of the assets that are listed on each date."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from repro.pricing.views.base import View
from repro.stats.arrays import Flags, Floats

Rule = Callable[[Flags], Floats]
"""Gives each asset's weight, from flags of the assets that may be held."""


class FittedPortfolio:
    """A portfolio rule, applied on each date to the assets that have a return on that date.

    `rule` works on the assets of the training view. With `needs_history` False it takes any number
    of assets, and so also holds those that list later.
    """

    def __init__(self, train: View, rule: Rule, *, needs_history: bool = True) -> None:
        self.assets = train.assets
        self._rule, self._needs_history = rule, needs_history
        self._known: dict[bytes, Floats] = {}
        self._apply(_listed(train)[-1])  # So that too short a history is an error of `fit`.

    def to_weights(self, view: View) -> pd.DataFrame:
        """Return the weights on each date of the view, with NaN where nothing can be held."""
        weights = self.weights(view)
        rows = weights.repeat(len(view.calendar), axis=0) if len(weights) == 1 else weights
        return pd.DataFrame(rows, view.calendar, view.assets, copy=False)

    def weights(self, view: View) -> Floats:
        """Compute `to_weights` as an array, which has one row if all assets are always listed."""
        listed = _listed(view)
        if not self._needs_history or self.assets.equals(view.assets):
            return np.array([self._apply(row) for row in listed])
        # An index of -1 takes the padding: an asset that one of the two views lacks is not held.
        listed = np.pad(listed, [(0, 0), (0, 1)])[:, view.assets.get_indexer(self.assets)]
        weights = np.array([self._apply(row) for row in listed])
        padded = np.pad(weights, [(0, 0), (0, 1)], constant_values=np.nan)
        return np.asarray(padded[:, self.assets.get_indexer(view.assets)])

    def _apply(self, listed: Flags) -> Floats:
        if (key := listed.tobytes()) not in self._known:
            self._known[key] = self._rule(listed) if listed.any() else np.full(len(listed), np.nan)
        return self._known[key]


def _listed(view: View) -> Flags:
    """Flag the view's assets that have a return, with a row for each date or one for all."""
    arrays = view.arrays
    if arrays.listed is None:
        return np.ones((1, len(view.assets)), dtype=bool)
    return arrays.listed[arrays.start : arrays.stop, arrays.columns()]
