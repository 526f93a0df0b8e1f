"""`repro verify`: run a paper's package once, write its spec, and judge the whole paper."""

import atexit
import gc
from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from repro.cli.common import publish, verdicts_of
from repro.harness.errors import UsageError, short_path
from repro.harness.results.record import Step
from repro.harness.session import Options, Outcome, Session
from repro.harness.spec import draft
from repro.harness.spec.case import Case
from repro.harness.spec.loading import load_cases
from repro.paper.drafting import paper_keys, spec_path, spec_text
from repro.report.files import REPORTS, clear_reports


def run(options: Namespace) -> int:
    """Judge the paper by its spec, which is drafted first if there is none, and write the page."""
    atexit.register(gc.freeze)  # A last collection of the ledgers would take a tenth of the time.
    path = spec_path(options.dir, options.papers[0])
    options.html = options.html or path.with_suffix(".html")
    options.data_dir = []
    clear_reports([file for name in REPORTS if (file := getattr(options, name))])
    keys = paper_keys(path, options.papers)
    if path.exists():
        outcome, notes = _judge_spec(path, options)
    else:
        outcome, notes = draft_and_judge(path, keys, options)
    return publish(options, outcome, [*notes, f"the report is {short_path(options.html)}"])


def _judge_spec(path: Path, options: Namespace) -> tuple[Outcome, list[str]]:
    """Judge a spec as it stands, on the kept run if nothing that it read has changed."""
    cases = load_cases([path])
    known = {file.path.resolve() for case in cases for file in case.paper}
    if others := [paper for paper in options.papers if paper.resolve() not in known]:
        raise UsageError(
            f"{short_path(path)} exists and does not answer for {others[0]}; "
            "add that file to its `paper`, or give another folder with --dir"
        )
    if not all(_runs_as_asked(case, options) for case in cases if case.paper):
        raise UsageError(
            f"{short_path(path)} exists and names another command or other outputs; "
            "edit or delete it, or give another folder with --dir"
        )
    here = Path.cwd().resolve()
    for folder in (Path(case.run.folder).resolve() for case in cases if case.paper):
        if not (here.is_relative_to(folder) or folder.is_relative_to(here)):
            raise UsageError(
                f"{short_path(path)} exists and is for the package in {short_path(folder)}; "
                "run this there, or give another folder with --dir"
            )
    note = f"used {short_path(path)} as it stands"
    if options.timeout:
        cases = [replace(c, run=c.run._replace(timeout=float(options.timeout))) for c in cases]
        note += f", with a timeout of {options.timeout:,} s"
    return _judged(path, cases, options, changed=True), [note]


def _runs_as_asked(case: Case, options: Namespace) -> bool:
    """Say whether a case has the command, or else the outputs, that the command line gives."""
    if options.command:
        return draft.command_words(options.command) == list(case.run.command)
    named = {Path(path).resolve() for path in case.run.output_paths().values()}
    is_same = case.run.only_reads and named == {path.resolve() for path in options.outputs}
    return is_same or not options.outputs


def draft_and_judge(
    path: Path, keys: dict[str, Any], options: Namespace, source: str = ""
) -> tuple[Outcome, list[str]]:
    """Run what the options name, judge the paper, and write a spec that keeps what was found.

    Args:
        path: Where the spec is to be.
        keys: Those of its keys that are known already, `paper` among them.
        options: The command line.
        source: Where the numbers were published. By default, the name of the paper's file.

    Returns:
        The outcome, and what to tell the user of the draft.
    """
    source = source or options.papers[0].name
    keys = keys | {"timeout": options.timeout}
    notes: list[str] = []
    said = [f"wrote {short_path(path)}"]
    if "run" not in keys:
        keys |= draft.run_keys(path, None, options.command, {}, {}, 0)
    if "run" in keys or "command" in keys:
        keys |= {"offline": "command" in keys and options.subcommand == "verify"}
        if options.outputs:
            said.append("all that the run writes is searched, so --outputs is not needed")
        outcome = _first_run(path, source, keys, options)
    elif options.outputs:
        keys["outputs"] = draft.output_keys(path, keys, _existing(options.outputs))
        outcome = _first_run(path, source, keys, options)
    else:
        keys, outcome, notes = _run_package(path, source, keys, options)
    (verdict,) = outcome.verdicts
    draft.write_spec(path, spec_text(source, keys, notes, verdict.papers[0].run.located))
    case = replace(verdict.case, notes="\n".join(notes))
    return outcome._replace(verdicts=[verdict._replace(case=case)]), said[::-1]


def _existing(outputs: Sequence[Path]) -> Sequence[Path]:
    if missing := [output for output in outputs if not output.exists()]:
        raise UsageError(f"there is no output {missing[0]}")
    return [output.absolute() for output in outputs]


def _run_package(
    path: Path, source: str, keys: dict[str, Any], options: Namespace
) -> tuple[dict[str, Any], Outcome, list[str]]:
    """Find the package's steps and run them, again with other software if that may help."""
    from repro.package.plan import plan_package
    from repro.package.tries import best_try

    plan = plan_package(Path.cwd(), options.papers, install=options.install)
    if "steps" not in plan.keys:
        raise UsageError(f"{plan.unrunnable}; to judge the files that it ships, give --outputs")
    keys = keys | plan.keys | {"offline": True}
    if plan.shipped:
        keys["outputs"] = draft.output_keys(path, keys, [Path(n).absolute() for n in plan.shipped])

    def run_with(software: dict[str, Any]) -> Outcome:
        return _first_run(path, source, keys | {"software": software}, options)

    first = _first_run(path, source, keys, options)
    changed, outcome, notes = best_try(plan, first, run_with, _steps)
    return keys | changed, outcome, [*plan.notes, *notes]


def _steps(outcome: Outcome) -> Sequence[Step]:
    return outcome.verdicts[0].records[0].steps


def _first_run(path: Path, source: str, keys: dict[str, Any], options: Namespace) -> Outcome:
    draft.write_schema(path.parent)  # Now, so that the run sees the folder as it will stay.
    case = draft.load_draft(path, spec_text(source, keys))
    return _judged(path, [case], options, changed=False)


def _judged(path: Path, cases: Sequence[Case], options: Namespace, *, changed: bool) -> Outcome:
    settings = Options(
        data_dirs=options.data_dir, changed=changed, keeps_records=True, install=options.install
    )
    with closing(Session([path.parent], settings, cases)) as session:
        return session.conclude(verdicts_of(session, cases))
