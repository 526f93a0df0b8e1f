"""Keeps the future out of an estimator's reach."""

from dataclasses import replace

import numpy as np

from repro.pricing.views.arrays import Stretch, read_only


class Feed:
    """Cuts stretches from a blank copy of the data, which is filled in as time moves on.

    A slice of the full arrays would still lead to the later rows, through `ndarray.base`. Here
    they are not yet written. Each row is copied once, however many folds there are.
    """

    def __init__(self, source: Stretch) -> None:
        self._source = source
        self._returns = np.zeros(source.returns.shape)
        self._features = np.zeros(source.features.shape)
        self._copy = replace(
            source, returns=read_only(self._returns), features=read_only(self._features)
        )
        self._dates_copied = self._rows_copied = 0

    def cut(self, floor: int, start: int, stop: int, known: int) -> Stretch:
        """Cut out the dates from `start` to `stop`, with returns on only the first `known`."""
        if known > self._dates_copied:
            dates = slice(self._dates_copied, known)
            self._returns[dates] = self._source.returns[dates]
            self._dates_copied = known
        if (needed := self._source.axes.offsets[stop]) > self._rows_copied:
            rows = slice(self._rows_copied, needed)
            self._features[rows] = self._source.features[rows]
            self._rows_copied = needed
        return self._copy.cut(floor, start, stop, known)
