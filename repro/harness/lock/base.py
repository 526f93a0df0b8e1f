"""The locks of a base revision, which `--base` holds today's registries to."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from repro.harness.lock.entries import Lock
from repro.harness.lock.evidence import Baseline
from repro.harness.lock.file import LockError, parse_lock
from repro.harness.lock.git import GitError, Repository
from repro.harness.lock.registries import Registry
from repro.harness.project.home import LOCK_NAME, project_root, registry_folder
from repro.harness.project.settings import default_paths
from repro.harness.spec.finding import absolute


def bases_of(registries: Sequence[Registry], revision: str) -> dict[Path, Baseline]:
    """Return what each registry is held to at a git revision, by the registry's folder.

    That is its own lock, with the cases of any lock that was deleted, moved or dropped from
    `repro_paths` since. Each such case goes to the registry that has it now. If none has, it goes
    to the first, where it counts as removed.

    Raises:
        UsageError: git does not know the revision.
        LockError: One of its locks cannot be read.
    """
    if not revision:
        return {}
    registries = sorted(registries, key=lambda registry: registry.folder)
    try:
        own, lost = _read_locks(registries, revision)
    except GitError as error:
        raise LockError(f"git cannot read the lock at {revision}: {error}") from None
    owners = {case.name: each.folder for each in registries for case in each.cases}
    for path, lock in lost.items():
        for name, entry in lock.cases.items():
            folder = owners.get(name, registries[0].folder)
            file = Path(os.path.relpath(path.parent / entry.file, folder.resolve()))
            base = own[folder]
            key = f"{path.parent.name}/{name}" if name in base.cases else name
            base.cases[key] = replace(entry, file=file.as_posix())
            base.history[key] = lock.history.get(name, [])
            base.listings.update(lock.listings)
    return {
        each.folder: Baseline(own[each.folder], each.lock_path, revision) for each in registries
    }


def _read_locks(
    registries: Sequence[Registry], revision: str
) -> tuple[dict[Path, Lock], dict[Path, Lock]]:
    """Return each registry's own lock by its folder, and the lost locks by their paths."""
    own, lost = {}, {}
    gated = {registry.lock_path.resolve() for registry in registries}
    names = {case.name for registry in registries for case in registry.cases}
    for registry in registries:
        repository = Repository(registry.folder)
        files = repository.files_at(repository.commit(revision))
        locks = {path: blob for path, blob in files.items() if path.name == LOCK_NAME}
        root, dropped = project_root(registry.folder).resolve(), _dropped(repository, files)
        own[registry.folder] = Lock()
        for path, blob in locks.items():
            is_own = path == registry.lock_path.resolve()
            is_dropped = path.parent in dropped
            if not is_own and (path in gated or (path.exists() and not is_dropped)):
                continue
            lock = parse_lock(
                repository.blob(blob), f"{path.parent.name}/{LOCK_NAME} at {revision}"
            )
            if is_own:
                own[registry.folder] = lock
            elif is_dropped or project_root(path.parent) == root or lock.cases.keys() & names:
                lost[path] = lock
    return own, lost


def _dropped(repository: Repository, files: Mapping[Path, str]) -> set[Path]:
    """Return the registries that `repro_paths` named in a commit of these files, and not now."""

    def read(file: Path) -> bytes | None:
        blob = files.get(file.resolve())
        return repository.blob(blob) if blob else None

    def folders(paths: Sequence[Path]) -> set[Path]:
        return {registry_folder(absolute(path)).resolve() for path in paths}

    return folders(default_paths(read)) - folders(default_paths())
