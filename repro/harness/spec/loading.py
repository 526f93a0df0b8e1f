"""Load a registry's files, with every problem reported at once."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from repro.harness import limits
from repro.harness.collecting import collection_paused
from repro.harness.errors import Problem, SpecError, UsageError, short_path
from repro.harness.project.home import home_of
from repro.harness.spec.case import Case
from repro.harness.spec.cases import read_cases
from repro.harness.spec.finding import SAVED_AS_TEXT, spec_files
from repro.harness.spec.nodes import Invalid, parse_yaml
from repro.harness.spec.overlaps import overlaps
from repro.harness.spec.values import Source


def load_cases(paths: Iterable[Path]) -> list[Case]:
    """Load the cases in these files and folders. Finding none is an error."""
    paths = list(paths)
    problems: list[Problem] = []
    with collection_paused():
        files = dict.fromkeys(file for path in paths for file in spec_files(path))
        homes = cache(home_of)
        sources = (Source(file, problems, homes(file.parent)) for file in files)
        loaded = (case for source in sources for case in _load_file(source))
        cases = list(_within_limits(loaded))
    if problems := [*problems, *_duplicate_names(cases), *overlaps(cases)]:
        raise SpecError(problems)
    if not cases:
        raise UsageError(f"no case found in {', '.join(map(short_path, paths))}")
    return cases


def _load_file(source: Source) -> Iterator[Case]:
    assert source.file
    faults: list[Invalid] = []
    try:
        if source.file.name.lower().endswith(SAVED_AS_TEXT):
            raise Invalid("the name ends in .txt: remove that, or move the file if it is no spec")
        if source.file.stat().st_size > limits.SPEC_BYTES:
            raise Invalid(f"larger than the limit of {limits.SPEC_BYTES:,} bytes for a spec")
        root = parse_yaml(source.file.read_bytes(), faults)
        if root.value is None:
            raise Invalid("the file is empty: no case found")
        yield from read_cases(root, source)
    except Invalid as fault:
        faults.append(fault)
    except OSError as error:
        faults.append(Invalid(f"cannot read {error.filename}: {error.strerror}"))
    for found in faults:
        source.report(found.line, str(found))


def _within_limits(cases: Iterable[Case]) -> Iterator[Case]:
    """Every case inherits its file's keys, so a small file can spell a vast registry."""
    checks = inputs = runs = 0
    for case in cases:
        checks += len(case.numbers) + len(case.invariants)
        count = len(case.combinations) or 1
        inputs += count * (len(case.run.params) + len(case.run.data) + len(case.run.env))
        runs += count * (case.run.replicates or 1)
        for total, most, what in (
            (checks, limits.CHECKS, "checks"),
            (inputs, limits.INPUTS, "inputs"),
            (runs, limits.RUNS, "runs"),
        ):
            if total > most:
                message = f"the registry is over the limit of {most:,} {what}"
                raise SpecError([Problem(case.place, message)])
        yield case


def _duplicate_names(cases: list[Case]) -> Iterator[Problem]:
    first: dict[str, Case] = {}
    for case in cases:
        if (other := first.setdefault(case.name, case)) is not case:
            yield Problem(case.place, f"duplicate case name {case.name!r}, first at {other.place}")
