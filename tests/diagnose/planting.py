"""Plant causes, or plain noise, in results that equal the bundled tables but for their rounding."""

import math
import re
from dataclasses import dataclass, replace
from functools import cache

from repro.diagnose import with_hints
from repro.harness.judge.cases import judge
from repro.harness.project.home import bundled_registry
from repro.harness.results.names import Name
from repro.harness.results.record import Record
from repro.harness.results.values import Attempt, Results
from repro.harness.spec.case import Case, Run
from repro.harness.spec.loading import load_cases

_FEWEST_CELLS = 6
_FACTORS = {"100": 100, "10": 10, "1,000": 1000}
_FACTORS |= {f"{n}": n for n in (12, 4, 52, 252)} | {f"√{n}": n**0.5 for n in (12, 4, 52, 252)}


@dataclass
class Table:
    """The numbers of one case whose names differ only in their last two labels."""

    case: Case
    prefix: tuple
    numbers: dict
    """By (column, row)."""

    def labels(self, axis):
        return list(dict.fromkeys(at[axis] for at in self.numbers))

    def name(self, at):
        return str(Name((*self.prefix, *at)))

    def line(self, axis, label):
        return [at for at in self.numbers if at[axis] == label]

    def unit(self, at):
        return float(self.numbers[at].printed.high - self.numbers[at].printed.low)

    def published(self, at):
        return float(self.numbers[at].printed.value)

    def exact(self, rng):
        """Draw results that round to the published numbers, and are inside their bands."""
        results = {}
        for at, number in self.numbers.items():
            drawn = self.published(at) + rng.uniform(-0.49, 0.49) * self.unit(at)
            results[at] = drawn if number.band.holds(drawn) else self.published(at)
        return results

    def judge(self, results):
        values = {self.name(at): value for at, value in results.items()}
        return with_hints(judge(self.case, [Record([Attempt(Results(values))])]))


@cache
def bundled_tables():
    tables = []
    for case in load_cases([bundled_registry()]):
        groups = {}
        for number in case.numbers:
            *prefix, row = Name.parse(number.name).labels
            if prefix and number.printed and not number.ours:
                groups.setdefault(tuple(prefix[:-1]), {})[prefix[-1], row] = number
        for prefix, numbers in groups.items():
            own = Case(case.name, case.source, case.place, Run())
            if len(numbers) >= _FEWEST_CELLS:
                tables.append(Table(replace(own, numbers=tuple(numbers.values())), prefix, numbers))
    return tables


def _some_cells(table, rng):
    """The whole table, a column or a row."""
    axis = rng.choice([None, 0, 1])
    return list(table.numbers) if axis is None else table.line(axis, rng.choice(table.labels(axis)))


def _changed(results, cells, change):
    return results | {at: change(results[at]) for at in cells}


def _moved(table, results, axis, labels):
    def source(at):
        return tuple(labels.get(label, label) if n == axis else label for n, label in enumerate(at))

    return {at: results.get(source(at), results[at]) for at in table.numbers}


# Each planter returns the results and a pattern for the right hint, or None if it cannot plant.


def factor(table, results, rng):
    text, value = rng.choice(list(_FACTORS.items()))
    larger, value = rng.choice([("result", value), ("published number", 1 / value)])
    changed = _changed(results, _some_cells(table, rng), lambda x: x * value)
    return changed, f"the {larger} is {text} times"


def degrees_of_freedom(table, results, rng):
    n, k = rng.randint(15, 200), rng.choice([1, rng.randint(2, 6)])
    value = math.sqrt(n / (n - k)) ** rng.choice([1, -1])
    changed = _changed(results, _some_cells(table, rng), lambda x: x * value)
    return changed | {("sample", "N"): n}, f"n = {n}, so the degrees of freedom"


def sign(table, results, rng):
    return _changed(results, _some_cells(table, rng), lambda x: -x), "other sign"


def variance(table, results, rng):
    cells = _some_cells(table, rng)
    if all(results[at] > 0 for at in cells):
        return _changed(results, cells, lambda x: x * x), "variance"
    return None


def t_for_error(table, results, rng):
    """Errors are columns named as errors, or rows such as `se_beta` beside `beta`."""
    pairs = {}
    for column, row in results:
        for estimate in [
            (re.sub("^se_|_se$", "", column), row),
            (column, re.sub("^se_|_se$", "", row)),
            *((name, row) for name in ("estimate", "coef") if column in ("se", "std_error")),
        ]:
            if estimate != (column, row) and estimate in results and results[column, row]:
                pairs[column, row] = results[estimate] / results[column, row]
    return (results | pairs, "t statistic") if pairs else None


def swapped(table, results, rng):
    axis = rng.randrange(2)
    if len(table.labels(axis)) < 2:
        return None
    first, second = rng.sample(table.labels(axis), 2)
    return _moved(table, results, axis, {first: second, second: first}), "are swapped"


def shifted(table, results, rng):
    axis, step = rng.randrange(2), rng.choice([1, -1])
    labels = table.labels(axis)
    if len(labels) < 3 or len(table.numbers) < len(labels) * len(table.labels(1 - axis)):
        return None
    after = dict(zip(labels, labels[step:] + labels[:step], strict=True))
    return _moved(table, results, axis, after), "are shifted"


def transposed(table, results, rng):
    return {(row, column): value for (column, row), value in results.items()}, "transposed"


def truncated(table, results, rng):
    def cut_off(at):
        published = table.published(at)
        return published + math.copysign(rng.uniform(0, 0.99) * table.unit(at), published)

    return {at: cut_off(at) for at in results}, "truncated"


def swapped_digits(table, results, rng):
    at = rng.choice(list(results))
    minus, digits, exponent = table.numbers[at].printed.value.as_tuple()
    places = [n for n in range(len(digits) - 1) if digits[n] != digits[n + 1]]
    if not places:
        return None
    n, digits = rng.choice(places), list(map(str, digits))
    digits[n : n + 2] = digits[n + 1], digits[n]
    value = float(f"{'-' if minus else ''}{''.join(digits)}e{exponent}")
    return results | {at: value + results[at] - table.published(at)}, "digits are swapped"


CAUSES = [
    factor,
    degrees_of_freedom,
    sign,
    variance,
    t_for_error,
    swapped,
    shifted,
    transposed,
    truncated,
    swapped_digits,
]


def _noise(table, results, rng, draw):
    cells = rng.choice([_some_cells(table, rng), rng.sample(list(results), rng.randint(1, 5))])
    noisy = results | {at: draw(at) for at in cells}
    return noisy | {("sample", "N"): rng.randint(15, 200)}, ""


def noise_in_the_last_digits(table, results, rng):
    size = 10 ** rng.uniform(-0.3, 2)
    return _noise(table, results, rng, lambda at: rng.gauss(results[at], size * table.unit(at)))


def relative_noise(table, results, rng):
    size = 10 ** rng.uniform(-2.5, 0)
    return _noise(table, results, rng, lambda at: results[at] * rng.gauss(1, size))


def unrelated_results(table, results, rng):
    return _noise(table, results, rng, lambda at: results[at] * rng.lognormvariate(0, 2))


NOISES = [noise_in_the_last_digits, relative_noise, unrelated_results]


def tries(plant, count, rng):
    """Yield the verdicts on `count` plantings that made a miss, each with its right hint."""
    while count:
        table = rng.choice(bundled_tables())
        if planted := plant(table, table.exact(rng), rng):
            verdict = table.judge(planted[0])
            if any(check.status == "failed" for check in verdict.numbers):
                count -= 1
                yield verdict, planted[1]
