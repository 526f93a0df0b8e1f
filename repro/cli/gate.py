"""`repro gate`: check, and hold the registry to its lock."""

from argparse import Namespace

from repro.cli.common import publish, session_for, verdicts_of
from repro.harness.errors import UsageError


def run(options: Namespace) -> int:
    """Judge every case, hold it to the lock, and return the exit code."""
    with session_for(options, "gate") as session:
        if options.k or options.m:
            flag = "-k" if options.k else "-m"
            raise UsageError(f"the gate cannot be narrowed with {flag}; use `repro check {flag}`")
        return publish(options, session.conclude(verdicts_of(session, session.cases)))
