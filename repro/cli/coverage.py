"""`repro coverage`: list the tables and sentences of a paper whose numbers no case checks."""

from argparse import Namespace
from collections.abc import Sequence

from repro.cli.common import paths_of
from repro.harness.errors import UsageError
from repro.harness.spec.case import Case
from repro.harness.spec.loading import load_cases
from repro.harness.spec.selecting import select
from repro.paper.unchecked import coverage_of
from repro.report.coverage import render


def run(options: Namespace) -> int:
    """Print what is not checked, and the shares that are. Nothing is run, and the code is 0."""
    if not options.file.is_file():
        raise UsageError(f"there is no file {options.file}")
    print(render(coverage_of(options.file, _cases(options))))
    return 0


def _cases(options: Namespace) -> Sequence[Case]:
    """Load the selected cases. A project that has no registry yet has none."""
    paths = paths_of(options)
    if not options.paths and not any(path.exists() for path in paths):
        return []
    return select(load_cases(paths), options.k, options.m)
