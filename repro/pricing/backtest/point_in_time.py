"""Keeps the future out of an estimator's reach."""

from dataclasses import replace

import numpy as np

from repro.pricing.views.arrays import ViewArrays, read_only


class PointInTimeArrays:
    """Cuts a view's arrays from a blank copy of the data, which is filled in as time moves on.

    A slice of the full arrays would still lead to the later rows, through `ndarray.base`. Here
    they are not yet written. Each row is copied once, however many folds there are.
    """

    def __init__(self, source: ViewArrays) -> None:
        self._source = source
        self._returns, self._features = _Copy(source.returns), _Copy(source.features)
        self._listed = None if source.listed is None else _Copy(source.listed)
        self._copy = replace(
            source,
            returns=self._returns.visible,
            features=self._features.visible,
            listed=self._listed.visible if self._listed else None,
            source=None,
        )

    def cut(self, floor: int, start: int, stop: int, known: int) -> ViewArrays:
        """Cut out the dates from `start` to `stop`, with returns on only the first `known`."""
        self._returns.fill_to(known)
        self._features.fill_to(self._source.axes.offsets[stop])
        if self._listed:
            self._listed.fill_to(stop)
        return self._copy.cut(floor, start, stop, known)


class _Copy:
    """A copy of an array, of which only the first rows have been written."""

    def __init__(self, source: np.ndarray) -> None:
        self._source, self._rows = source, 0
        self._values = np.zeros(source.shape, source.dtype)
        self.visible = read_only(self._values)

    def fill_to(self, stop: int) -> None:
        if stop > self._rows:
            self._values[self._rows : stop] = self._source[self._rows : stop]
            self._rows = stop
