"""`repro calibrate`: rerun a random case on fresh seeds."""

from argparse import Namespace

from repro.cli.common import session_for
from repro.diagnose.calibrate import calibration, reseeded
from repro.harness.session import in_order
from repro.harness.spec.selecting import named
from repro.report import terminal
from repro.report.listings import render_calibration


def run(options: Namespace) -> int:
    with session_for(options, "check") as session, terminal.progress_bar("running") as progress:
        case = named(session.cases, options.name)
        verdicts = in_order(session.verdicts(reseeded(case, options.runs), progress))
    print(render_calibration(calibration(case, verdicts)))
    return 0
