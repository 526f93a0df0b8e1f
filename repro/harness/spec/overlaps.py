"""Files that a registry uses in two ways which do not go together."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from repro.harness.errors import Problem, short_path
from repro.harness.results.placeholders import fill
from repro.harness.spec.case import Case


class _Output(NamedTuple):
    case: Case
    name: str
    path: str
    is_private: bool
    """Whether a run writes it in its workspace, so that the user's file stays as it is."""


def overlaps(cases: Sequence[Case]) -> Iterator[Problem]:
    """Yield a problem for each output that is also published, declared as data or only read."""
    outputs = [(_identity(output.path), output) for case in cases for output in _outputs(case)]
    written = {file: output for file, output in outputs if not output.case.run.only_reads}
    exposed = [(file, output) for file, output in outputs if not output.is_private]
    for case in cases if outputs else ():
        yield from _published_outputs(case, exposed)
        yield from _written_data(case, written)
    for file, output in outputs:
        if output.case.run.only_reads and file in written:
            yield Problem(
                output.case.place,
                f"{output.name}: the run of {written[file].case.name} writes "
                f"{short_path(Path(output.path))}, but this case runs nothing and may read an "
                "old file; give both cases the same run",
            )


def _outputs(case: Case) -> Iterable[_Output]:
    found = {}
    for _, run in case.runs if case.run.outputs else ():
        absolute = {o.name for o in run.outputs if os.path.isabs(fill(o.file, run.params))}
        for name, path in run.output_paths().items():
            is_private = not (run.only_reads or run.in_place or name in absolute)
            found[name, path] = _Output(case, name, path, is_private)
    return found.values()


def _published_outputs(case: Case, exposed: Sequence[tuple[object, _Output]]) -> Iterator[Problem]:
    for document in dict.fromkeys(case.documents if exposed else ()):
        published = _identity(str(document))
        for file, output in exposed:
            if file == published and (output.case is case or not output.case.run.only_reads):
                name = output.name + f" of {output.case.name}" * (output.case is not case)
                yield Problem(
                    case.place,
                    f"{short_path(document)} holds published numbers and is the output {name} "
                    "too, so it would be compared with itself; keep a copy of the published one",
                )
                break


def _written_data(case: Case, written: Mapping[object, _Output]) -> Iterator[Problem]:
    for path in sorted({entry.path for _, run in case.runs for entry in run.data.values()}):
        if output := written.get(_identity(os.path.normpath(Path(case.run.home.folder, path)))):
            yield Problem(
                case.place,
                f"its data {path} is the output {output.name} of {output.case.name}, but no run "
                "gets what another wrote; have one run do both steps, or keep a copy as the data",
            )


def _identity(path: str) -> object:
    """Return what two names of one file have in common, through links and letter case."""
    try:
        facts = os.stat(path)
    except (OSError, ValueError):
        return path
    return facts.st_dev, facts.st_ino
