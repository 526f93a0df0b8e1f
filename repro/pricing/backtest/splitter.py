"""FoldPredictions-forward folds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeVar

from repro.pricing.views.base import View
from repro.stats.arrays import whole_number

AnyView = TypeVar("AnyView", bound=View)


class Fold(NamedTuple):
    """One fit and its predictions, as positions in the calendar.

    The fit sees the dates from `train_start` to `train_stop`, and may look back as far as `floor`.
    It predicts at the dates from `start` to `stop`.
    """

    floor: int
    train_start: int
    train_stop: int
    start: int
    stop: int


class Splitter(Protocol):
    """Cuts a view into (train, test) pairs, in order of time."""

    def split(self, view: AnyView) -> Iterator[tuple[AnyView, AnyView]]: ...


@dataclass(frozen=True)
class WalkForwardSplitter:
    """Cuts a view into folds of `test_size` dates, each trained on what is known at its start t.

    The training dates end at t itself, whose return is known by then, or `embargo` dates before
    it. The first fold has `min_train` of them; later folds have all there are, or, unless
    `expanding`, the last `min_train`. The last h dates have no outcome and belong to no fold.
    A short last fold is kept.
    """

    min_train: int
    test_size: int = 1
    expanding: bool = True
    embargo: int = 0

    def __post_init__(self) -> None:
        whole_number(self.min_train, "min_train")
        whole_number(self.test_size, "test_size")
        whole_number(self.embargo, "embargo", least=0)

    def split(self, view: AnyView) -> Iterator[tuple[AnyView, AnyView]]:
        """Yield (train, test). The test view's returns after its first date are NaN."""
        for fold in self.folds(view):
            train = view.arrays.cut(fold.floor, fold.train_start, fold.train_stop)
            test = view.arrays.cut(fold.floor, fold.start, fold.stop, known=fold.start + 1)
            yield view.over(train), view.over(test)

    def folds(self, view: View) -> Iterator[Fold]:
        """Yield the folds of `split` as positions in the calendar."""
        warm_up = self.min_train - 1 + self.embargo
        begin, end = view.arrays.start + warm_up, view.arrays.stop - view.horizon
        if begin >= end:
            raise ValueError(
                f"{self} at horizon {view.horizon} needs at least {warm_up + 1 + view.horizon} "
                f"dates, and the view has {len(view.calendar)}"
            )
        for first in range(begin, end, self.test_size):
            cutoff = first + 1 - self.embargo
            start = view.arrays.start if self.expanding else cutoff - self.min_train
            yield Fold(start, start, cutoff, first, min(first + self.test_size, end))


def folds_of(splitter: Splitter | None, view: View) -> list[Fold]:
    """List a splitter's folds, and refuse look-ahead. With None, one fold covers the view."""
    if splitter is None:
        whole = view.arrays
        return [Fold(whole.floor, whole.start, whole.stop, whole.start, whole.stop)]
    if type(splitter) is WalkForwardSplitter:
        return list(splitter.folds(view))
    folds: list[Fold] = []
    for train_view, test_view in splitter.split(view):
        train, test = train_view.arrays, test_view.arrays
        if train.axes is not view.arrays.axes or test.axes is not view.arrays.axes:
            raise ValueError("a splitter must cut its views with window, between and tail")
        if train.start >= train.stop or test.start >= test.stop:
            raise ValueError("the splitter gave a view with no dates")
        if train.stop > test.start + 1:
            raise ValueError("the splitter looks ahead: it trains past a fold's first date")
        if folds and test.start < folds[-1].stop:
            raise ValueError("the splitter's folds overlap, or are not in order of time")
        folds.append(Fold(train.floor, train.start, train.stop, test.start, test.stop))
    return folds
