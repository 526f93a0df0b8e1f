"""The one verdict engine: the CLI, pytest and `ReferenceResult.check` all end here."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from repro.harness.errors import ResultError
from repro.harness.judge.numbers import check_number, check_random
from repro.harness.judge.verdict import (
    InvariantCheck,
    Measure,
    NumberCheck,
    Status,
    Verdict,
    unjudged,
)
from repro.harness.project.home import NO_HOME
from repro.harness.results.names import Finder, extend
from repro.harness.results.record import Record
from repro.harness.results.values import Attempt, Other, Results, Value, point
from repro.harness.spec.case import Case, Combination, Invariant, Number
from repro.harness.spec.matrix import with_variants
from repro.harness.spec.nodes import Invalid

if TYPE_CHECKING:
    from repro.harness.judge.replicates import Replicates

_MOST_ERRORS = 5


def judge(case: Case, records: Sequence[Record]) -> Verdict:
    """Hold the records of a case's runs, one for each, to its checks.

    For a parametrized test, the verdict's `case` has a row for each variant.
    """
    pairs = list(zip(case.runs, records, strict=True))
    done = [(run, record) for run, record in pairs if not record.error]
    failed = [(run, record) for run, record in pairs if record.error]
    if case.run.test and done and (variants := records[0].attempts[0].returned.variants):
        try:
            case = with_variants(case, list(variants))
        except Invalid as fault:
            return unjudged(case, Status.ERROR, str(fault), records)
        failed = [
            (Combination((variant,), case.run), Record(error=skip, is_unavailable=True))
            for variant, skip in variants.items()
            if skip
        ]
    if failed:
        return _without_results(case, failed, done)._replace(records=list(records))
    try:
        return _judge_results(case, done)._replace(records=records)
    except ResultError as error:
        return unjudged(case, Status.ERROR, str(error), records)


def _without_results(
    case: Case, failed: list[tuple[Combination, Record]], done: list[tuple[Combination, Record]]
) -> Verdict:
    """Judge a case in which some runs gave no results.

    It is unavailable if those runs only lacked data, and the others pass.
    """
    is_excused = case.tier != "public" and all(record.is_unavailable for _, record in failed)
    if is_excused and done:
        from repro.harness.judge.rows import fails_in_part

        try:
            partly = _judge_results(case, done)
        except ResultError as error:
            return unjudged(case, Status.ERROR, str(error))
        if fails_in_part(partly, [run for run, _ in failed]):
            return partly
    errors = list(dict.fromkeys(_about(run, record.error) for run, record in failed))
    if len(errors) > _MOST_ERRORS:
        errors[_MOST_ERRORS:] = [f"and {len(errors) - _MOST_ERRORS} more of its runs"]
    status = Status.UNAVAILABLE if is_excused else Status.ERROR
    return unjudged(case, status, "\n".join(errors))


def _about(run: Combination, message: str) -> str:
    return f"{extend('the run', run.labels)}: {message}" if run.labels else message


def _judge_results(case: Case, pairs: list[tuple[Combination, Record]]) -> Verdict:
    if case.combinations and case.run.command:
        from repro.harness.judge.rows import require_parameters_used

        require_parameters_used(case, pairs)
    count = len(pairs[0][1].attempts)
    rows = [_joined(case, [(run, r.attempts[n]) for run, r in pairs]) for n in range(count)]
    if fault := _protocol_fault(case, rows):
        return unjudged(case, Status.FAILED, fault)
    replicates = None
    if case.run.replicates:
        from repro.harness.judge.replicates import Replicates

        replicates = Replicates([row.values for row in rows])
    values = replicates.values if replicates else rows[0].values
    finder = Finder(values, [output.name for output in case.run.outputs])
    numbers = [_check_number(number, values, finder) for number in case.numbers]
    invariants = [
        _check_invariant(each, values, finder, replicates, case) for each in case.invariants
    ]
    if replicates:
        numbers = _as_random(case, numbers, invariants, replicates)
    statuses = {check.status for check in numbers} | {check.status for check in invariants}
    worst = (bad for bad in (Status.FAILED, Status.INCONCLUSIVE) if bad in statuses)
    verdict = Verdict(case, next(worst, Status.PASSED), numbers, invariants)
    if Status.FAILED in statuses:
        verdict = verdict._replace(values=values)
    return verdict


def _joined(case: Case, attempts: list[tuple[Combination, Attempt]]) -> Results:
    """Put together what was returned and what was written, over all the rows of a matrix."""
    if not case.combinations and not case.run.outputs:
        return attempts[0][1].returned
    values: dict[str, Value] = {}
    protocols: set[str] = set()
    for run, attempt in attempts:
        parts = [attempt.returned, *(attempt.files[output.key] for output in case.run.outputs)]
        if faults := [part for part in parts if isinstance(part, str)]:
            raise ResultError(_about(run, "\n".join(faults)))
        for part in parts:
            assert not isinstance(part, str)
            protocols.update(part.protocols)
            for name, value in part.values.items():
                if (labelled := extend(name, run.labels)) in values:
                    raise ResultError(f"two results have the name {labelled!r}")
                values[labelled] = value
    return Results(values, sorted(protocols))


def _protocol_fault(case: Case, rows: Sequence[Results]) -> str:
    if not case.protocol:
        return ""
    carried = {protocol for row in rows for protocol in row.protocols}
    if others := carried - {case.protocol}:
        return f"the results carry the protocol {', '.join(sorted(others))}, not {case.protocol}"
    if not carried:
        return (
            f"no result confirms the protocol {case.protocol}; return it as a text result or a "
            "column named `protocol`, or move it to `notes`"
        )
    return ""


def _check_number(number: Number, values: Mapping[str, Value], finder: Finder) -> NumberCheck:
    try:
        name = _result_for(number, finder)
    except ResultError as error:
        missed = NumberCheck(number, number.result, Status.FAILED, number.band)
        return missed._replace(message=str(error), is_missing=True)
    return check_number(number, name, values[name])


def _result_for(number: Number, finder: Finder) -> str:
    try:
        return finder.result(number.result)
    except ResultError:
        with suppress(ResultError):
            if number.fallback:
                return finder.result(number.fallback)
        raise


def _check_invariant(
    invariant: Invariant,
    values: Mapping[str, Value],
    finder: Finder,
    replicates: "Replicates | None",
    case: Case,
) -> InvariantCheck:
    from repro.harness.judge.invariants import bind
    from repro.harness.judge.rounding import rounded_violation

    try:
        bindings = bind(invariant.tree, values, finder)
        message, is_in_doubt = rounded_violation(invariant.tree, bindings, values)
    except ResultError as error:
        return InvariantCheck(invariant, Status.FAILED, str(error))
    used = {}
    for name in (name for column in bindings.values() for name in column.values()):
        value = values[name]
        assert not isinstance(value, Other)
        used[name] = Measure(point(value), replicates.deviations[name] if replicates else None)
    if is_in_doubt:
        message = f"{message or 'true as printed'}, but the output has too few digits to decide"
        return InvariantCheck(invariant, Status.INCONCLUSIVE, message, used)
    if replicates:
        from repro.harness.judge.resampling import share_overturned

        share = share_overturned(invariant.tree, bindings, replicates, not message, case.level)
        if share > 1 - case.level:
            unsure = f"{message or 'true on the means'}, but resampling the replicates overturns"
            message = f"{unsure} that {share:.1%} of the time; add replicates"
            return InvariantCheck(invariant, Status.INCONCLUSIVE, message, used)
    return InvariantCheck(invariant, Status.FAILED if message else Status.PASSED, message, used)


def _as_random(
    case: Case,
    checks: list[NumberCheck],
    invariants: list[InvariantCheck],
    replicates: "Replicates",
) -> list[NumberCheck]:
    """Judge again, on their spread, the numbers that have a mean."""
    names = list(dict.fromkeys(check.name for check in checks if check.computed is not None))
    checked = [*names, *(name for invariant in invariants for name in invariant.used)]
    if how := replicates.repetition(checked, in_blocks=case.run.home != NO_HOME):
        source = "`seed`" if case.run.command else "`rng`"
        raise ResultError(
            f"{how}, so they show no spread; draw from {source} alone, or remove `replicates`"
        )
    spreads = replicates.spreads(case, names)
    checks = [
        check
        if check.computed is None
        else check_random(check.number, check.name, spreads[check.name])
        for check in checks
    ]
    return _as_one_draw(case, checks, replicates) if case.published_as == "draw" else checks


def _as_one_draw(
    case: Case, checks: list[NumberCheck], replicates: "Replicates"
) -> list[NumberCheck]:
    """Fail numbers that each pass, if together they cannot be one run of ours."""
    from repro.harness.judge.draws import joint_fault

    once: dict[str, NumberCheck] = {}  # A result that is also quoted is still one number.
    for check in checks:
        if check.status is Status.PASSED and check.spread:
            once.setdefault(check.name, check)
    if not (passed := list(once.values())):
        return checks
    lows = [float(check.number.band.low) for check in passed]
    highs = [float(check.number.band.high) for check in passed]
    fault = joint_fault(replicates.sample([c.name for c in passed]), lows, highs, case.level)
    return [
        check._replace(status=Status.FAILED, message=fault, grade=None)
        if fault and check.status is Status.PASSED and check.spread
        else check
        for check in checks
    ]
