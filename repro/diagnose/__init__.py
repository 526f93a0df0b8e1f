"""Find out why numbers do not reproduce: hints, `repro explain` and `repro calibrate`."""

from repro.harness.judge.verdict import Status, Verdict

__all__ = ["with_hints"]


def with_hints(verdict: Verdict) -> Verdict:
    """Add a hint for each simple cause that fits a group of a verdict's misses.

    The verdict is otherwise unchanged, and nothing is run again.
    """
    if not verdict.values or all(check.status is not Status.FAILED for check in verdict.numbers):
        return verdict
    from repro.diagnose.hints import find_hints  # Only a case with a miss pays for this.

    return verdict._replace(hints=find_hints(verdict.case, verdict.numbers, verdict.values))
