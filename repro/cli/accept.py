"""`repro accept`: run the cases and write the lock."""

from argparse import Namespace

from repro.cli.common import publish, session_for, verdicts_of
from repro.harness.errors import short_path
from repro.harness.spec.selecting import select
from repro.report.differences import render_text
from repro.report.text import inert


def run(options: Namespace) -> int:
    """Accept the selected cases, print what changed in each lock, and return the exit code."""
    with session_for(options, "accept") as session:
        verdicts = verdicts_of(session, select(session.cases, options.k, options.m))
        acceptance, outcome = session.accept(verdicts, options.reason.strip())
    for path, changes in acceptance.written.items():
        name = inert(short_path(path))
        print(f"nothing has changed in {name}" if changes is None else f"wrote {name}")
        print(f"{render_text(changes)}\n" if changes else "")
    return publish(options, outcome)
