"""Draft the keys that run a package: `steps`, `software` and `paths`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from repro.harness.errors import UsageError
from repro.harness.results.record import Step
from repro.package import failures
from repro.package.contents import PackageFiles
from repro.package.dates import package_date
from repro.package.languages import installed
from repro.package.paths import served_paths
from repro.package.software.detect import detect_software, own_names
from repro.package.steps import choose_steps, reached_by

_LOGS = (".log", ".smcl", ".lst", ".rout")
_TABLES = (".tex", ".csv", ".tsv", ".txt", ".out", ".xls", ".xlsx", ".rtf", ".html")
_OUTPUT_NAME = re.compile(r"(^|[/_ -])(tab|out|res|log)(le|put|ult)?s?([\W\d_]|$)", re.IGNORECASE)
_MOSTLY = 0.75


@dataclass(frozen=True)
class Plan:
    """How to run a package, and what to read if it cannot run."""

    keys: dict[str, Any]
    """The case's `steps`, with `software` and `paths` if it needs them."""
    notes: list[str]
    """A sentence on each choice that was made."""
    shipped: list[str] = field(default_factory=list)
    """The logs and tables that the authors shipped, if the steps cannot run here."""
    unrunnable: str = ""
    """Why the steps cannot run here."""
    software: dict[str, Any] = field(default_factory=dict)
    """All the software that the code uses, even if this computer's own will do in its place."""
    as_of: str = ""
    """The package's date, if that is known."""
    own_names: frozenset[str] = frozenset()
    """The package's own modules and R packages."""


def plan_package(folder: Path, papers: Sequence[Path], *, install: bool = False) -> Plan:
    """Work out how to run a package, by reading it.

    Args:
        folder: The package.
        papers: Its papers.
        install: Whether software may be built. If not, `software` is left out when the package
            pins nothing and this computer's Python and R have all that it uses.

    Raises:
        UsageError: If there is no code to run.
    """
    contents = PackageFiles(folder.resolve())
    languages = ["python", "r", *filter(installed.program, installed.NAMES)]
    main = _main_language(contents)
    if main and main not in languages:  # Its steps are drafted all the same, for where it is.
        steps, notes = choose_steps(contents, [main])
        reason = f"{installed.NAMES[main]} is not installed, so only shipped results can be read."
        keys = {"steps": [step.spelt(contents) for step in steps]} if steps else {}
        return Plan(keys, [*notes, reason], _shipped(contents, papers), reason)
    steps, notes = choose_steps(contents, languages)
    if not steps:
        raise UsageError(
            f"found no script or notebook to run in {folder}. {' '.join([*notes[1:], ''])}"
            "Say what to run with --command, or name its results with --outputs."
        )
    sources = reached_by(steps, contents)
    tools = [word for step in steps for word in step.command.split()[:1] if word.endswith("make")]
    software, is_here, on_software = detect_software(contents, sources, tools)
    folders = {path: step.folder for step in steps for path in step.files}
    paths, on_paths = served_paths(folders, contents)
    drafted = {
        "steps": [step.spelt(contents) for step in steps],
        "software": software if install or not is_here else {},
        "paths": paths,
    }
    return Plan(
        {key: value for key, value in drafted.items() if value},
        notes + on_software + on_paths,
        software=software,
        as_of=package_date(contents, papers) if software else "",
        own_names=own_names(contents),
    )


def older_software(plan: Plan, steps: Sequence[Step]) -> dict[str, Any] | None:
    """Return the `software` key for a second try, if older libraries might mend what failed."""
    is_outdated = any(failures.may_be_outdated(step.error, step.advice) for step in steps)
    return plan.software | {"as_of": plan.as_of} if is_outdated and plan.as_of else None


def is_better(second: Sequence[Step], first: Sequence[Step]) -> bool:
    """Say whether a second try had fewer failures. How well its numbers agree plays no part."""

    def failed(steps: Sequence[Step]) -> tuple[int, int]:
        return sum(bool(step.error) for step in steps), sum(step.errors for step in steps)

    return failed(second) < failed(first)


def _main_language(contents: PackageFiles) -> str:
    """Return the language that most of the package is in, if its software cannot be built."""
    counts = Counter(s.language for s in contents.sources.values() if s.language != "shell")
    found = (each for each in installed.NAMES if counts[each] >= max(1, _MOSTLY * counts.total()))
    return next(found, "")


def _shipped(contents: PackageFiles, papers: Sequence[Path]) -> list[str]:
    """Return the logs and tables among a package's files."""
    own = {paper.resolve().with_suffix("") for paper in papers}
    names = {
        path: contents.name(path) for path in contents.files if path.with_suffix("") not in own
    }
    return [name for path, name in names.items() if _is_output(path, name)]


def _is_output(path: Path, name: str) -> bool:
    """Say whether a program wrote a file. The paper's own text must never vouch for the paper."""
    suffix = path.suffix.lower()
    if suffix not in _TABLES or not _OUTPUT_NAME.search(name) or "readme" in path.stem.lower():
        return suffix in _LOGS
    if suffix != ".tex":
        return True
    text = path.read_text(encoding="utf-8", errors="replace")
    return "&" in text and not re.search(r"\\((sub)*section|paragraph|input|include)\b", text)
