"""Find a run's data files and fingerprint them. Nothing here touches the network."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from repro.harness.digests import Digest, Digests, folder_digest
from repro.harness.errors import UsageError, short_path
from repro.harness.files import cache_folder, signature


class DataFile(NamedTuple):
    """One entry of a spec's `data`."""

    path: str
    url: str = ""
    sha256: str = ""
    obtain: str = ""


class Located(NamedTuple):
    """The data files that were found for a run, and what is missing or damaged."""

    paths: Mapping[str, Path] = {}
    digests: Mapping[str, Digest] = {}
    signatures: Mapping[str, str] = {}
    """Each file's signature from before it was hashed, so that an edit during the run shows."""
    missing: Sequence[str] = ()
    """A sentence for each file or variable that is not there."""
    damaged: Sequence[str] = ()


class Fingerprint(NamedTuple):
    """The digest of a file or folder, and the signature of each file from before it was hashed."""

    digest: Digest
    signatures: Mapping[str, str]


_Tree = dict[str, "str | _Tree"]
"""A folder's entries by name, in order: the path of a file, or another folder."""


class DataFinder:
    """Looks in each data folder in order, then beside the spec, then in the download cache."""

    def __init__(self, folders: Sequence[Path], digests: Digests) -> None:
        named = [
            Path(entry) for entry in os.environ.get("REPRO_DATA", "").split(os.pathsep) if entry
        ]
        self.folders = [folder.expanduser().absolute() for folder in (*folders, *named)]
        for folder in self.folders:
            if not folder.is_dir():
                raise UsageError(f"the data folder {folder} does not exist")
        self._digests = digests

    def locate(
        self,
        data: Mapping[str, DataFile],
        env: Sequence[str],
        beside: str,
        seen: dict[Path, Fingerprint],
    ) -> Located:
        """Find and verify all that a run needs. Data is hashed only if the run can take place.

        Runs that are located at one moment share `seen`, so that their data is looked at once.
        """
        missing = [
            f"the environment variable {name} is not set" for name in env if not os.getenv(name)
        ]
        paths, damaged = {}, []
        for name, entry in data.items():
            try:
                if path := self.find(entry, beside):
                    paths[name] = path
                else:
                    missing.append(_how_to_get(entry))
            except (OSError, ValueError) as error:
                damaged.append(str(error))
        digests = {}
        signatures: dict[str, str] = {}
        for name, path in paths.items():
            try:
                if data[name].sha256 or not missing:
                    if path not in seen:
                        seen[path] = self._fingerprint(path)
                    digests[name] = _as_pinned(seen[path].digest, path, data[name])
                    signatures |= seen[path].signatures
            except (OSError, ValueError) as error:
                damaged.append(str(error))
        return Located(paths, digests, signatures, missing, damaged)

    def find(self, entry: DataFile, beside: str) -> Path | None:
        """Return the first place that has the file, under its own or another letter case."""
        for folder in (*self.folders, Path(beside)):
            if path := _in_any_case(folder, entry.path):
                return path
        return cache_path(entry) if entry.url and cache_path(entry).exists() else None

    def verified(self, path: Path, entry: DataFile) -> Digest:
        """Hash a file or folder, and raise ValueError unless it has the entry's `sha256`."""
        return _as_pinned(self._fingerprint(path).digest, path, entry)

    def _fingerprint(self, path: Path) -> Fingerprint:
        """Hash a file, or the names and the contents of a folder's visible files."""
        if path.is_dir():
            signatures: dict[str, str] = {}
            tree = _survey(str(path), signatures)
            return Fingerprint(_combined(tree, self._digests.of_all(signatures)), signatures)
        signatures = {str(path): signature(path)}
        return Fingerprint(self._digests.of_all(signatures)[str(path)], signatures)


def _survey(folder: str, signatures: dict[str, str]) -> _Tree:
    """List the visible files below a folder, and add the signature of each to `signatures`."""
    with os.scandir(folder) as entries:
        visible = {entry.name: entry for entry in entries if not entry.name.startswith(".")}
    tree: _Tree = {}
    for name, entry in sorted(visible.items()):
        if os.path.isdir(entry) if entry.is_symlink() else entry.is_dir():
            tree[name] = _survey(entry.path, signatures)
        else:
            tree[name], signatures[entry.path] = entry.path, signature(entry.path)
    return tree


def _combined(tree: _Tree, digests: Mapping[str, Digest]) -> Digest:
    return folder_digest(
        (name, digests[entry] if isinstance(entry, str) else _combined(entry, digests))
        for name, entry in tree.items()
    )


def _as_pinned(digest: Digest, path: Path, entry: DataFile) -> Digest:
    check_sha256(digest.sha256, entry, f"{short_path(path)} is changed or truncated")
    return digest


def check_sha256(digest: str, entry: DataFile, what: str) -> None:
    """Raise ValueError, starting with `what`, if the entry pins another sha256 than `digest`."""
    if entry.sha256 and digest != entry.sha256:
        raise ValueError(f"{what}: its sha256 is {digest}, and the spec wants {entry.sha256}")


def cache_path(entry: DataFile) -> Path:
    """Return where a download is kept. Two projects may both call a file data.csv."""
    key = hashlib.sha256(f"{entry.url} {entry.path} {entry.sha256}".encode()).hexdigest()[:16]
    return cache_folder() / key / Path(entry.path).name


def _in_any_case(folder: Path, name: str) -> Path | None:
    if (folder / name).exists():
        return folder / name
    fits = [folder]
    for part in Path(name).parts:
        fits = [child for parent in fits for child in _children_named(parent, part)]
    if len(fits) > 1:
        first, second = map(short_path, sorted(fits)[:2])
        raise ValueError(f"{name} is not there, and both {first} and {second} differ only in case")
    return fits[0] if fits else None


def _children_named(parent: Path, name: str) -> list[Path]:
    if name == ".." or os.path.isabs(name):
        return [parent / name]
    entries = os.listdir(parent) if parent.is_dir() and os.access(parent, os.R_OK) else []
    alike = [parent / entry for entry in entries if entry.casefold() == name.casefold()]
    return [path for path in alike if path.exists()]


def _how_to_get(entry: DataFile) -> str:
    ways = [f"`repro fetch` downloads it from {entry.url}"] if entry.url else []
    ways += [" ".join(entry.obtain.split()).rstrip(".")] if entry.obtain else []
    ways.append("If you have it, name its folder with --data-dir or REPRO_DATA")
    return f"{entry.path} was not found. {'. '.join(ways)}."
