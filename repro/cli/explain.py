"""`repro explain`: run a case with other parameters, and rank them by what they reproduce."""

from argparse import Namespace
from contextlib import closing

from repro.cli.common import paths_of
from repro.diagnose import with_hints
from repro.diagnose.explain import ranked, trial_of
from repro.harness.errors import ResultError, UsageError
from repro.harness.judge.cases import judge
from repro.harness.session import Options, Session
from repro.harness.spec.loading import load_cases
from repro.harness.spec.selecting import named
from repro.harness.spec.varying import read_grid, variants
from repro.report import terminal
from repro.report.trials import render


def run(options: Namespace) -> int:
    grid, paths = read_grid(options.vary), paths_of(options)
    registry = load_cases(paths)
    varied = variants(named(registry, options.name), grid)
    cases = [variant.case for variant in varied]
    settings = Options(
        "explain", options.data_dir, options.jobs, scheduler=options.scheduler, changed=True
    )
    with (
        closing(Session(paths, settings, [*registry, *cases])) as session,
        terminal.progress_bar("running") as progress,
    ):
        found = {n: trial_of(varied[n], each) for n, each in session.verdicts(cases, progress)}
    trials = ranked([found[n] for n in sorted(found)])
    best = trials[0]
    if best.score is None:
        for name in grid:
            if f"unexpected keyword argument {name!r}" in best.message:
                raise UsageError(f"{options.name} has no parameter {name!r}")
        raise ResultError(f"{options.name}: no combination could be judged\n{best.message}")
    print(render(list(grid), trials, with_hints(judge(best.variant.case, best.records))))
    return 0
