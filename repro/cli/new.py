"""`repro new`: write a spec that lists the result names, and leaves every value to the person."""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from repro.harness.errors import ResultError, UsageError, short_path
from repro.harness.execute.jobs import plan
from repro.harness.files import signature
from repro.harness.results.values import Attempt, Other
from repro.harness.session import Options, Session
from repro.harness.spec import draft
from repro.harness.spec.finding import absolute
from repro.report.text import inert


def run(options: Namespace) -> int:
    """Run what the options name once, and write a spec for what it gives."""
    path = absolute(options.dir) / f"{options.name}.yaml"
    if not (options.run or options.command or options.outputs or options.paper):
        raise UsageError("say what to check, with --run, --command or --outputs")
    if options.table and not options.table.is_file():
        raise UsageError(f"there is no table {options.table}")
    draft.require_free(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    inputs = dict(options.param), dict(options.data), options.replicates
    keys = draft.run_keys(path, options.run, options.command, *inputs)
    if options.timeout:
        keys["timeout"] = options.timeout
    if options.paper:
        return _new_paper(path, keys, options)
    if options.outputs:
        files = files_written(path, keys, options.outputs, options.data_dir)
        keys["outputs"] = draft.output_keys(path, keys, files)
        names = _output_names(path, keys)
    else:
        names = _numbers_in(try_run(path, keys, options.data_dir))
    if not names:
        raise ResultError("the run gave no results that are numbers, so no spec was written")
    text = draft.head(options.source, keys) + draft.blank_checks(names, options.table, path.parent)
    draft.write_spec(path, text)
    print(f"wrote {short_path(path)}; fill in what it leaves blank, then run `repro check`")
    return 0


def _new_paper(path: Path, keys: dict[str, Any], options: Namespace) -> int:
    """Draft a paper's spec as `repro verify` does, and show what was found."""
    from repro.cli.verify import draft_and_judge
    from repro.paper.drafting import paper_keys
    from repro.report.terminal import ledger_details

    options.papers, options.install = options.paper, False
    keys = paper_keys(path, options.papers) | keys
    outcome, notes = draft_and_judge(path, keys, options, options.source)
    lines = [*ledger_details(outcome.verdicts[0]), *map(inert, notes)]
    print("\n".join(lines) + "; read it, then run `repro check`")
    return 0


def try_run(path: Path, keys: dict[str, Any], data_dirs: Sequence[Path] = ()) -> Attempt:
    """Run once what a spec with these keys would run, or raise ResultError."""
    case = draft.as_case(path, keys)
    with closing(Session([path.parent], Options(data_dirs=data_dirs), [case])) as session:
        ((_, record),) = [
            pair for group in session.supply.records(plan([case])[0]) for pair in group
        ]
    if record.error:
        hint = "\ngive its arguments with --param, --data or --replicates"
        printed = f"\n{record.output}" if record.output else ""
        raise ResultError(record.error + (hint if "required" in record.error else printed))
    return record.attempts[0]


def files_written(
    path: Path, keys: dict[str, Any], places: Sequence[Path], data_dirs: Sequence[Path] = ()
) -> list[Path]:
    """Run, and list the files among these files and folders that the run wrote.

    With nothing to run, list them all.
    """
    if "run" not in keys and "command" not in keys:
        return draft.files_in(places)
    before = {file: signature(file) for file in draft.files_in(places, must_exist=False)}
    # A run that has an output need not print JSON.
    try_run(path, keys | {"outputs": {"unused": "{out}/unused"}}, data_dirs)
    written = [file for file in draft.files_in(places) if signature(file) != before.get(file)]
    if not written:
        raise ResultError(f"the run wrote nothing to {', '.join(map(str, places))}")
    return written


def _output_names(path: Path, keys: dict[str, Any]) -> list[str]:
    """Read the outputs, and take those out of `keys` that give no results."""
    reading = {
        "outputs": keys["outputs"],
        "cwd": draft.relative(draft.folder_of(path, keys), path.parent),
    }
    attempt = try_run(path, reading)
    for output in draft.as_case(path, reading).run.outputs:
        if isinstance(fault := attempt.files[output.key], str):
            print(inert(f"left out {fault}"))
            del keys["outputs"][output.name]
    return _numbers_in(attempt)


def _numbers_in(attempt: Attempt) -> list[str]:
    parts = [
        part for part in (attempt.returned, *attempt.files.values()) if not isinstance(part, str)
    ]
    return [n for part in parts for n, value in part.values.items() if not isinstance(value, Other)]
