"""`repro check`: run the cases and judge them."""

from argparse import Namespace

from repro.cli.common import publish, session_for, verdicts_of
from repro.harness.spec.selecting import select


def run(options: Namespace) -> int:
    with session_for(options, "check", keeps_records=True) as session:
        cases = select(session.cases, options.k, options.m)
        verdicts = verdicts_of(session, cases)
        notes = []
        if options.shard:
            part = "/".join(map(str, options.shard))
            notes.append(f"shard {part}: {len(verdicts)} of {len(cases)} cases are judged here")
        return publish(options, session.conclude(verdicts), notes)
