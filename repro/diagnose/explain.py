"""`repro explain`: score each combination of parameters, and see which choices matter."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from repro.harness.judge.verdict import Grade, Status, Verdict
from repro.harness.results.record import Record
from repro.harness.spec.varying import Variant


class Score(NamedTuple):
    """Counts in the order in which they rank. More is better."""

    as_printed: int
    reproduced: int
    invariants_held: int
    last_digit: int


class Trial(NamedTuple):
    """How one combination came out. It has no score if its results could not be judged."""

    variant: Variant
    records: Sequence[Record]
    score: Score | None
    message: str
    fingerprint: int
    """Equal for trials whose checked results are all equal."""


class Effect(NamedTuple):
    """What one parameter is worth."""

    name: str
    best: dict[str, Score]
    """For each value, the best score of any combination that has it. The best comes first."""
    changes_results: bool


def trial_of(variant: Variant, verdict: Verdict) -> Trial:
    """Reduce a verdict to its score, since a search may have thousands of verdicts."""
    grades = Counter(check.grade for check in verdict.numbers)
    score = Score(
        grades[Grade.AS_PRINTED],
        sum(check.status is Status.PASSED for check in verdict.numbers),
        sum(check.status is Status.PASSED for check in verdict.invariants),
        grades[Grade.LAST_DIGIT],
    )
    results = [(check.computed, check.message) for check in verdict.numbers]
    results += [(m.computed, name) for c in verdict.invariants for name, m in c.used.items()]
    fingerprint = hash(repr(results))
    return Trial(
        variant, verdict.records, None if verdict.message else score, verdict.message, fingerprint
    )


def ranked(trials: Sequence[Trial]) -> list[Trial]:
    """Put the best first. In a tie the spec's own choices lead, and then the order is kept."""
    return sorted(trials, key=lambda t: (t.score or (), t.variant.is_the_spec), reverse=True)


def effects(names: Sequence[str], trials: Sequence[Trial]) -> list[Effect]:
    """Return each parameter's effect, that of the parameter which matters most first."""
    found = [_effect(name, position, trials) for position, name in enumerate(names)]
    return sorted((effect for effect in found if len(effect.best) > 1), key=_lead, reverse=True)


def _effect(name: str, position: int, trials: Sequence[Trial]) -> Effect:
    best: dict[str, Score] = {}
    outcomes: dict[tuple[str, ...], set[int]] = {}
    for trial in ranked(trials):
        labels = trial.variant.labels
        if trial.score:
            best.setdefault(labels[position], trial.score)
            others = labels[:position] + labels[position + 1 :]
            outcomes.setdefault(others, set()).add(trial.fingerprint)
    is_comparable = len(outcomes) < sum(trial.score is not None for trial in trials)
    return Effect(name, best, not is_comparable or any(len(each) > 1 for each in outcomes.values()))


def _lead(effect: Effect) -> list[int]:
    first, *_, last = effect.best.values()
    return [most - least for most, least in zip(first, last, strict=True)] + [
        effect.changes_results
    ]
