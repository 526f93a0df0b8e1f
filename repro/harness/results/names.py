"""The names of results: one rule for writing, parsing and matching them."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from repro.documents.folding import fold as fold
from repro.harness.errors import ResultError, nearest

CONSTANT, OBSERVATIONS, R2, ADJUSTED_R2 = "const", "N", "R2", "Adjusted R2"
_SPELLINGS = {
    CONSTANT: "const cons constant intercept",
    OBSERVATIONS: "nobs obs observations numobs noobs noobservations noofobs noofobservations "
    "numberofobs numberofobservations numobservations samplesize",
    R2: "r2 rsq rsquare rsquared",
    ADJUSTED_R2: "adjr2 adjustedr2 adjrsq adjrsquare adjrsquared adjustedrsquare adjustedrsquared "
    "r2adj r2a r2adjusted rsquaredadj",
    "Within R2": "withinr2 r2within withinrsquared rsquaredwithin",
    "Between R2": "betweenr2 r2between rsquaredbetween",
    "Overall R2": "overallr2 r2overall rsquaredoverall",
    "Pseudo R2": "pseudor2 pseudorsquared prsquared",
    "F": "fstat fstatistic fvalue",
    "Log likelihood": "loglikelihood loglik llf",
    "AIC": "aic akaikeinfcrit",
    "BIC": "bic bayesianinfcrit",
    "Residual SD": "residualsd residualstderror residualstandarderror",
}
_USUAL = {word: label.casefold() for label, words in _SPELLINGS.items() for word in words.split()}
_MOST_HINTS = 20

Key = tuple[str, ...]


class Name(NamedTuple):
    """A result's labels, outermost first. `("grs", "HML")` is written `grs[HML]`."""

    labels: tuple[str, ...]

    def __str__(self) -> str:
        return extend("", self.labels)

    @classmethod
    def parse(cls, text: str) -> "Name":
        """Split a name at its brackets. A label may hold balanced brackets of its own."""
        head, bracket, rest = text.partition("[")
        if not bracket or not head or text[-1] != "]":
            return cls((text,))
        inner = rest[:-1].split("][")
        if rest.count("[") + 1 == len(inner) == rest.count("]"):  # No label holds a bracket.
            return cls((head, *inner))
        labels, depth, start = [head], 1, 0
        for found in re.finditer(r"[\[\]]", rest):
            depth += 1 if found[0] == "[" else -1
            if depth == 0:
                labels.append(rest[start : found.start()])
                start = found.end()
            elif depth == 1 and found[0] == "[" and not rest[start : found.start()].strip():
                start = found.end()
        name = cls(tuple(labels))
        is_whole = depth == 0 and str(name).replace(" ", "") == text.replace(" ", "")
        return name if is_whole else cls((text,))

    def folded(self) -> Key:
        """Drop letter case, padding and typography. `a / b` is two labels, as in a table."""
        return tuple(part for label in self.labels for part in fold(label).split(" / "))

    def usual(self) -> Key:
        """Fold, and give the constant, N, R² and the like one spelling each."""
        parts = (part.strip() for label in self.labels for part in label.split(" / "))
        return tuple("N" if part == OBSERVATIONS else _usual(part) for part in parts)

    def loosest(self) -> Key:
        """As `usual`, and take `n` for `N`, which is a last resort as it may be a regressor."""
        return tuple(part.casefold() for part in self.usual())


def extend(name: str, labels: Iterable[str]) -> str:
    """Write a name with further labels."""
    for label in labels:
        name = f"{name}[{label}]" if name else label
    return name


def is_fit_statistic(name: Name) -> bool:
    """Say whether a name spells N, R² or the like, and so no coefficient."""
    (usual, *more) = name.usual()
    return not more and usual != CONSTANT and usual.casefold() in _USUAL.values()


def _usual(label: str) -> str:
    folded = fold(label)
    usual = _USUAL.get(re.sub(r"[\s._(){}-]", "", folded), folded)
    return "N" if usual == "n" and folded != "n" else usual


_RULES: tuple[Callable[[Name], Key], ...] = (Name.folded, Name.usual, Name.loosest)


class Finder:
    """Finds results by name: as spelt if that is there, and else by ever looser rules.

    `optional` has the names of the case's outputs, which a check may leave off.
    """

    def __init__(self, names: Collection[str], optional: Collection[str] = ()) -> None:
        self._names, self._optional = names, optional
        self._indexes: dict[int, dict[Key, list[str]]] = {}
        self._misses = 0

    def result(self, written: str) -> str:
        """Return the name of the one result that `written` means, or raise ResultError."""
        if written in self._names:
            return written
        if found := self._match(written, self._names, 0):
            return found
        self._misses += 1
        hint = nearest(written, self._names) if self._misses <= _MOST_HINTS else ""
        hint = hint or f"; the names start with {', '.join(islice(self._names, 5))}"
        raise ResultError(f"the run returned no result with this name{hint}")

    def column(self, written: str) -> dict[str, str]:
        """Return one result under the label "", or a column's results by their further labels."""
        if written in self._names:
            return {"": written}
        if written not in self._columns:
            if found := self._match(written, self._names, 0):
                return {"": found}
            if not (found := self._match(written, self._columns, len(_RULES))):
                known = self._names if "[" in written else [*self._columns, *self._names]
                raise ResultError(f"there is no result named {written!r}{nearest(written, known)}")
            written = found
        return {name[len(written) :]: name for name in self._columns[written]}

    @cached_property
    def _columns(self) -> dict[str, list[str]]:
        columns: dict[str, list[str]] = {}
        for name in self._names:
            end = name.find("[", 1)
            while end > 0:
                columns.setdefault(name[:end], []).append(name)
                end = name.find("[", end + 1)
        return columns

    def _match(self, written: str, names: Collection[str], first_index: int) -> str | None:
        labels = Name.parse(written).labels
        spellings = [[Name(labels)], [Name((output, *labels)) for output in self._optional]]
        for alternatives in spellings:
            if len(exact := [str(n) for n in alternatives if str(n) in names]) == 1:
                return exact[0]
            for number, rule in enumerate(_RULES, first_index):
                index = self._index(number, rule, names)
                fits = [name for wanted in alternatives for name in index.get(rule(wanted), ())]
                if len(fits) > 1:
                    raise ResultError(f"the label fits both {fits[0]!r} and {fits[1]!r}")
                if fits:
                    return fits[0]
        return None

    def _index(
        self, number: int, rule: Callable[[Name], Key], names: Collection[str]
    ) -> dict[Key, list[str]]:
        if number not in self._indexes:
            index = self._indexes[number] = {}
            for name in names:
                index.setdefault(rule(Name.parse(name)), []).append(name)
        return self._indexes[number]
