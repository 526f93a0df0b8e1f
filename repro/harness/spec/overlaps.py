"""Files that a registry uses in two ways which do not go together."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from repro.harness.errors import Problem, short_path
from repro.harness.spec.case import Case


def overlaps(cases: Sequence[Case]) -> Iterator[Problem]:
    """Yield a problem for each output that is also published, declared as data or only read."""
    outputs = [
        (case, name, path, _identity(path))
        for case in cases
        if case.run.outputs
        for name, path in dict.fromkeys(p for _, r in case.runs for p in r.output_paths().items())
    ]
    if not outputs:
        return
    written = {file: (case, name) for case, name, _, file in outputs if not case.run.only_reads}
    own = {(case.name, file): (case, name) for case, name, _, file in outputs}
    for case in cases:
        for document in dict.fromkeys(case.documents):
            file = _identity(str(document))
            if found := own.get((case.name, file)) or written.get(file):
                output = found[1] if found[0] is case else f"{found[1]} of {found[0].name}"
                yield Problem(
                    case.place,
                    f"{short_path(document)} holds published numbers and is the output {output} "
                    "too, so it would be compared with itself; keep a copy of the published one",
                )
    for case, name, path, file in outputs:
        if case.run.only_reads and file in written:
            yield Problem(
                case.place,
                f"{name}: the run of {written[file][0].name} writes {short_path(Path(path))}, "
                "so this verdict would depend on which goes first; give both cases the same run",
            )
    for case in cases if written else ():
        paths = {entry.path for _, run in case.runs for entry in run.data.values()}
        for path in sorted(paths):
            if found := written.get(_identity(os.path.normpath(Path(case.run.home.folder, path)))):
                yield Problem(
                    case.place,
                    f"its data {path} is the output {found[1]} of {found[0].name}, so this verdict "
                    "would depend on which goes first; have one run do both steps, or keep a copy",
                )


def _identity(path: str) -> object:
    """Return what two names of one file have in common, through links and letter case."""
    try:
        facts = os.stat(path)
    except (OSError, ValueError):
        return path
    return facts.st_dev, facts.st_ino
