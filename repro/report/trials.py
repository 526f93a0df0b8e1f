"""The output of `repro explain`."""

from collections.abc import Sequence

from repro.diagnose.explain import Effect, Score, Trial, effects
from repro.harness.judge.verdict import Verdict
from repro.report.listings import columns
from repro.report.text import inert

_MOST_ROWS = 20
_MOST_VALUES = 6
_MOST_ERRORS = 3
_COUNTED = ("as printed", "reproduced", "invariants held", "off in the last digit")


def render(names: Sequence[str], trials: Sequence[Trial], best: Verdict) -> str:
    """Write the ranking. `trials` has the best first, and `best` is the verdict on that one."""
    case = best.case
    reused = sum(all(record.reused for record in trial.records) for trial in trials)
    tried = _counted(len(trials), "combination")
    head = f"{case.name}: tried {tried} on {_counted(len(case.numbers), 'number')}"
    lines = [head + (f" ({reused:,} reused)" if reused else ""), ""]
    lines += [*_table(names, trials, bool(case.invariants)), ""]
    if found := effects(names, trials):
        lines += ["which choice matters, by the best combination with each value:"]
        lines += [*(f"    {effect.name}: {_worth(effect)}" for effect in found), ""]
    lines += [*_errors(names, trials), _winner(names, trials, len(case.numbers))]
    lines += [f"hint: {hint.text}" for hint in best.hints]
    lines.append(
        f"{tried} tried: a wide search finds matches by luck, so report it with the result"
    )
    return "\n".join(map(inert, lines))


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def _choices(names: Sequence[str], trial: Trial) -> str:
    return " ".join(f"{n}={label}" for n, label in zip(names, trial.variant.labels, strict=True))


def _table(names: Sequence[str], trials: Sequence[Trial], has_invariants: bool) -> list[str]:
    """List the best, and the spec's own choices wherever they rank."""
    shown = [t for rank, t in enumerate(trials) if rank < _MOST_ROWS or t.variant.is_the_spec]
    kept = [at for at, word in enumerate(_COUNTED) if has_invariants or word != "invariants held"]
    rows = [[*names, *(_COUNTED[at] for at in kept), ""]]
    for trial in shown:
        counts = [str(trial.score[at]) if trial.score else "-" for at in kept]
        remarks = ["as in the spec"] if trial.variant.is_the_spec else []
        remarks += [] if trial.score else ["not judged"]
        rows.append([*trial.variant.labels, *counts, ", ".join(remarks)])
    more = [f"and {len(trials) - len(shown):,} more"] if len(shown) < len(trials) else []
    return [*columns(rows).split("\n"), *more]


def _worth(effect: Effect) -> str:
    """Give the first count in which the values differ."""
    if not effect.changes_results:
        return "changes no checked result"
    for position, word in enumerate(_COUNTED):
        counts = {label: score[position] for label, score in effect.best.items()}
        if len(set(counts.values())) > 1:
            (label, count), *others = counts.items()
            parts = [f"{count} {word} with {label}", *(f"{n} with {other}" for other, n in others)]
            if len(parts) > _MOST_VALUES:
                parts[_MOST_VALUES - 1 :] = [f"down to {parts[-1]}"]
            return ", ".join(parts)
    return "changes results, but no value does better than another"


def _errors(names: Sequence[str], trials: Sequence[Trial]) -> list[str]:
    """Give the last line of each distinct error, which in a traceback is the exception."""
    errors: dict[str, list[Trial]] = {}
    for trial in trials:
        if not trial.score:
            errors.setdefault(trial.message.splitlines()[-1], []).append(trial)
    lines = []
    for message, (first, *others) in list(errors.items())[:_MOST_ERRORS]:
        more = f" and {len(others):,} more" if others else ""
        lines.append(f"not judged, {_choices(names, first)}{more}: {message}")
    if len(errors) > _MOST_ERRORS:
        lines.append(f"not judged: {_counted(len(errors) - _MOST_ERRORS, 'other error')}")
    return lines


def _winner(names: Sequence[str], trials: Sequence[Trial], total: int) -> str:
    score = trials[0].score
    if score is None or score == Score(0, 0, 0, 0):
        return "no combination reproduces any number"
    ties = sum(trial.score == score for trial in trials) - 1
    tie = f"; it ties with {_counted(ties, 'other')}" if ties else ""
    return f"best: {_choices(names, trials[0])}, with {score.as_printed} of {total} as printed{tie}"
