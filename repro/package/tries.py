"""Run a package again with other software, if its errors suggest that this would mend it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from repro.harness.errors import UsageError
from repro.harness.results.record import Step
from repro.package import failures
from repro.package.plan import Plan, is_better, older_software
from repro.package.software.detect import with_libraries

Run = TypeVar("Run")

_MOST_ADDITIONS = 3
"""A library may ask for the next one only when it has been given the first."""


def best_try(
    plan: Plan,
    first: Run,
    run: Callable[[dict[str, Any]], Run],
    steps_of: Callable[[Run], Sequence[Step]],
) -> tuple[dict[str, Any], Run, list[str]]:
    """Try again with the libraries that the errors ask for, and then with older software.

    A try is judged by its errors alone, and never by its numbers.

    Args:
        plan: How the package was run.
        first: The outcome of that run.
        run: Runs the package with another value of `software`.
        steps_of: Returns how the steps of a run ended.

    Returns:
        The keys that differ from the plan's, the run to keep, and a sentence on each change.
    """
    best, software = first, plan.software
    added: list[str] = []
    notes = []
    with suppress(UsageError):  # Software may not get built, and the best run so far then stands.
        for _ in range(_MOST_ADDITIONS):
            more, names = with_libraries(software, *_asked_for(steps_of(best), plan))
            if not names:
                break
            again = run(more)
            before, after = steps_of(best), steps_of(again)
            if is_better(before, after) or _asked_for(before, plan) == _asked_for(after, plan):
                break
            best, software, added = again, more, added + names
    if added:
        notes.append(f"The run asked for more libraries, which were added: {', '.join(added)}.")
    if older := older_software(plan, steps_of(best)):
        with suppress(UsageError):
            again = run(older | software)
            if is_better(steps_of(again), steps_of(best)):
                best, software = again, older | software
                notes.append(
                    "The code failed on today's software, so that of its own time is used."
                )
    return {"software": software} if notes else {}, best, notes


def _asked_for(steps: Sequence[Step], plan: Plan) -> tuple[list[str], list[str]]:
    """Return the Python modules and the R packages that errors name, apart from the package's."""
    modules, packages = failures.missing_libraries("\n".join(step.error for step in steps))
    return sorted(modules - plan.own_names), sorted(packages - plan.own_names)
