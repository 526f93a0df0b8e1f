"""`repro list`: list the cases without running them."""

from argparse import Namespace

from repro.cli.common import paths_of
from repro.harness.spec.loading import load_cases
from repro.harness.spec.selecting import select
from repro.report.listings import render_list


def run(options: Namespace) -> int:
    """Print the selected cases."""
    print(render_list(select(load_cases(paths_of(options)), options.k, options.m)))
    return 0
