"""`repro accept`: run the cases and write the lock."""

from argparse import Namespace

from repro.cli.common import publish, session_for, verdicts_of
from repro.harness.errors import short_path
from repro.harness.spec.selecting import select
from repro.report.differences import render_text
from repro.report.text import inert


def run(options: Namespace) -> int:
    with session_for(options, "accept") as session:
        verdicts = verdicts_of(session, select(session.cases, options.k, options.m))
        acceptance, outcome = session.accept(verdicts, options.reason.strip())
    for path, changes in acceptance.written.items():
        print(f"the lock is up to date: {inert(short_path(path))}")
        print(render_text(changes), end="\n\n")
    return publish(options, outcome)
