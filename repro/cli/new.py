"""`repro new`: write a spec that lists the result names, and leaves every value to the person."""

from argparse import Namespace
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from repro.harness.errors import ResultError, UsageError, short_path
from repro.harness.execute.jobs import plan
from repro.harness.project.home import home_of
from repro.harness.results.record import Record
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
        with TemporaryDirectory() as copies:
            files = _files_written(path, keys, options, Path(copies))
            keys["outputs"], names = _readable_outputs(path, keys, files)
    else:
        names = _numbers_in(_try_run(path, keys, Options(data_dirs=options.data_dir)).attempts[0])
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


def _try_run(path: Path, keys: dict[str, Any], options: Options) -> Record:
    """Run once what a spec with these keys would run, or raise ResultError."""
    case = draft.as_case(path, keys)
    with closing(Session([path.parent], options, [case])) as session:
        ((_, record),) = [
            pair for group in session.source.records(plan([case])[0]) for pair in group
        ]
    if record.error:
        hint = "\ngive its arguments with --param, --data or --replicates"
        printed = f"\n{record.output}" if record.output else ""
        raise ResultError(record.error + (hint if "required" in record.error else printed))
    return record


def _files_written(
    path: Path, keys: dict[str, Any], options: Namespace, copies: Path
) -> dict[Path, Path]:
    """Run, and return each of the named outputs that the run wrote, with its copy in `copies`.

    With nothing to run, return all the named files themselves.
    """
    places = [absolute(place) for place in options.outputs]
    if "run" not in keys and "command" not in keys:
        return {file: absolute(file) for file in draft.files_in(options.outputs)}
    keys = keys | {"outputs": {"unused": "{out}/unused"}}  # Then it need not print JSON.
    record = _try_run(path, keys, Options(data_dirs=options.data_dir, keep=copies))
    root = Path(home_of(path.parent).root)
    names = record.files.written if record.files else ()
    made = {absolute(root / name): copies / name.replace("../", "") for name in names}
    # What is written outside the project is not private, and stays where it is.
    outside = draft.files_in([p for p in places if not p.is_relative_to(root)], must_exist=False)
    made = {file: file for file in outside} | made
    written = {file: made[file] for file in sorted(made) if any(map(file.is_relative_to, places))}
    if not written:
        raise ResultError(f"the run wrote nothing to {', '.join(map(str, options.outputs))}")
    return written


def _readable_outputs(
    path: Path, keys: dict[str, Any], files: dict[Path, Path]
) -> tuple[dict[str, str], list[str]]:
    """Return the key `outputs` for those of the files that give results, and the results' names."""
    outputs = draft.output_keys(path, keys, list(files))
    reading = {"outputs": dict(zip(outputs, map(str, files.values()), strict=True))}
    attempt = _try_run(path, reading, Options()).attempts[0]
    for output in draft.as_case(path, reading).run.outputs:
        if isinstance(fault := attempt.files[output.key], str):
            print(inert(f"left out {fault.replace(output.file, outputs.pop(output.name))}"))
    return outputs, _numbers_in(attempt)


def _numbers_in(attempt: Attempt) -> list[str]:
    parts = [
        part for part in (attempt.returned, *attempt.files.values()) if not isinstance(part, str)
    ]
    return [n for part in parts for n, value in part.values.items() if not isinstance(value, Other)]
