"""Sessions that judge records made in hand, so that no process is started."""

import os
from contextlib import closing
from pathlib import Path

from repro.harness.cache import Store
from repro.harness.digests import Digests
from repro.harness.lock.file import read_lock
from repro.harness.provenance.checkout import Checkout
from repro.harness.provenance.dependencies import UNOBSERVED
from repro.harness.results.record import Record
from repro.harness.session import Options, Session
from repro.harness.spec.case import scope_of
from tests.harness.judging import record

LOCK = Path("references/repro.lock")


BAND = "expect: {x: {value: 10, abs: 1}}\n"


WITH_DATA = f"{BAND}tier: restricted\ndata: {{d: d.csv}}\n"


def opened(purpose, path="references", **options):
    return closing(Session([Path(path)], Options(purpose, **options)))


def verdicts_of(opened_session, results):
    """Judge the named cases, as if each run had read `study.py` and given this `x` or record."""
    verdicts = []
    for case in opened_session.cases:
        if case.name in results:
            given = results[case.name]
            given = given if isinstance(given, Record) else record({"x": given})
            records = [with_inputs(opened_session, case, run, given) for _, run in case.runs]
            verdicts.append(opened_session.judge(case, records))
    return verdicts


def with_inputs(opened_session, case, run, given):
    if given.error:
        return given
    with closing(Store()) as store:
        checkout = Checkout(Digests(store), {str(each.file) for each in opened_session.cases})
        files = {"study.py": checkout.content(os.path.abspath("study.py"))}
        others = checkout.listing(scope_of([run]), UNOBSERVED)
    data = opened_session.source.locate(run).digests
    inputs = given.inputs._replace(data=data, reads=UNOBSERVED, files=files, others=others)
    return given._replace(inputs=inputs)


def accept(reason="", path="references", **results):
    """Return the refusals."""
    with opened("accept", path) as accepting:
        return list(accepting.accept(verdicts_of(accepting, results), reason)[1].blocks)


def standing(result, purpose="gate"):
    with opened(purpose) as gating:
        return verdicts_of(gating, {"a": result})[0].gate


def entry(name="a"):
    return read_lock(LOCK).cases[name]


def assert_said(lines, *phrases):
    assert len(lines) == len(phrases), lines
    assert all(phrase in line for phrase, line in zip(phrases, lines, strict=True)), lines
