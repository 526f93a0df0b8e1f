"""Cases and records that are made in hand, so that judging them starts no process."""

from repro import ReferenceResult
from repro.harness.judge.cases import judge
from repro.harness.results.record import Record
from repro.harness.results.values import Attempt, Results

UNAVAILABLE = Record(error="no data", is_unavailable=True)


def case_of(**keys):
    return ReferenceResult(source="s", **keys)


def record(*rows, protocols=(), **fields):
    """Make a record that has one attempt for each mapping of results."""
    return Record([Attempt(Results(row, protocols)) for row in rows], **fields)


def replicated(**columns):
    rows = zip(*columns.values(), strict=True)
    return record(*(dict(zip(columns, row, strict=True)) for row in rows))


def judged(*records, **keys):
    return judge(case_of(**keys), records)
