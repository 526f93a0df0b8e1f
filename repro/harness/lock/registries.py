"""The registries that a selection of paths touches. Each has a lock of its own."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from repro.harness.project.home import LOCK_NAME, project_root, registry_folder
from repro.harness.spec.case import Case
from repro.harness.spec.finding import absolute, spec_files


@dataclass
class Registry:
    """A folder with a lock. `paths` and `cases` are the part of it that was loaded."""

    folder: Path
    paths: list[Path] = field(default_factory=list)
    cases: list[Case] = field(default_factory=list)

    @property
    def lock_path(self) -> Path:
        return self.folder / LOCK_NAME

    def selects(self, file: Path) -> bool:
        """Say whether a spec file lies in the part that was loaded."""
        text = f"{file}{os.sep}"
        return any(text.startswith(os.path.join(path, "")) for path in self.paths)

    def other_specs(self) -> list[Path]:
        """List the specs that the lock covers and that were not loaded.

        A lock in a project's root covers none, since the other YAML files there may be anything.
        """
        if self.folder in self.paths or not self.folder.is_dir():
            return []
        if self.folder == project_root(self.folder):
            return []
        return [file for file in spec_files(self.folder) if not self.selects(file)]


def accepted_seconds(registries: Sequence[Registry]) -> dict[str, float]:
    """Return the recorded time of each slow case, by name. A lock that is unreadable has none."""
    from repro.harness.lock.file import LockError, read_lock  # A plain check never loads this.

    seconds: dict[str, float] = {}
    for registry in registries:
        with suppress(LockError):
            lock = read_lock(registry.lock_path)
            seconds |= {n: e.seconds for n, e in lock.cases.items() if e.seconds} if lock else {}
    return seconds


def registries(paths: Sequence[Path], cases: Sequence[Case]) -> list[Registry]:
    """Group paths and their cases by the folder whose lock covers them."""
    found: dict[Path, Registry] = {}
    for path in map(absolute, paths):
        folder = registry_folder(path)
        found.setdefault(folder, Registry(folder)).paths.append(path)
    groups = list(found.values())
    for case in cases:
        owner = groups[0] if len(groups) == 1 else next(g for g in groups if g.selects(case.file))
        owner.cases.append(case)
    return groups
