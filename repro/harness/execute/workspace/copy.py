"""A private copy of folders, for systems that allow no overlay."""

import os
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from repro.harness.execute.task import Reply
from repro.harness.execute.workspace.bounds import Bounds
from repro.harness.files import is_below, signature, signature_of
from repro.harness.project.home import is_environment
from repro.harness.provenance.survey import OF_TOOLS, own_folders_in
from repro.harness.provenance.trace import Trace

_FOLDER = "folder"
_NEVER = 10**9
"""The time of access, in nanoseconds, of a file that nothing has read."""


class Copy:
    """Copies of some folders, each at its whole path below `home`. Raises OSError on failure.

    The folders above them hold links to the user's other files, so that `../data` still works.
    Environments and `.git` are linked too, and bytecode is left out. One of `folders` may be a
    single file, or a path that is not there yet.
    """

    def __init__(self, folders: tuple[str, ...], home: str) -> None:
        self._home, self._folders = home, folders
        self._shared: list[str] = []
        self._own_folders = own_folders_in(folders)
        self._originals: dict[str, str] = {}
        """The signature that each file of the user's had when it was copied."""
        self._above = {str(parent) for folder in folders for parent in Path(folder).parents}
        self._above = {parent for parent in self._above if not is_below(parent, folders)}
        for parent in sorted(self._above):
            self._link_entries(parent)
        for folder in folders:
            if os.path.isfile(folder):
                self._copy_file(folder)
            elif os.path.isdir(folder) and not is_below(os.path.dirname(folder), folders):
                self._copy_folder(folder)
        self.bounds = Bounds(folders, tuple(map(self._place, folders)), tuple(self._shared))
        self._as_made = dict(self._entries())

    def inside(self, path: str) -> str:
        """Return the path by which a run knows a file of the user's."""
        real = os.path.realpath(path)
        return self._place(real) if is_below(real, self._folders) else path

    def outside(self, reply: Reply) -> Reply:
        """Spell a run's reply in the user's paths."""
        back = self._original
        return reply._replace(
            trace=self._original_trace(reply.trace),
            error=reply.error.replace(self._home, ""),
            warnings=[(kind, text, back(file), line) for kind, text, file, line in reply.warnings],
            lines=[(back(file), found) for file, found in reply.lines],
        )

    def _original_trace(self, trace: Trace) -> Trace:
        back = self._original
        read = {}
        for path, mark in trace.read.items():
            copied = self._originals.get(back(os.path.realpath(path)))
            read[back(path)] = copied if copied and is_below(path, [self._home]) else mark
        return trace._replace(
            read=read,
            looked_up={back(path): found for path, found in trace.looked_up.items()},
            listed={back(path): count for path, count in trace.listed.items()},
            written=list(map(back, trace.written)),
            installed=list(map(back, trace.installed)),
            reached=list(map(back, trace.reached)),
            libraries={name: (v, back(file)) for name, (v, file) in trace.libraries.items()},
        )

    def is_untouched(self) -> bool:
        """Say whether another run may have it as it is. Python's bytecode may stay."""
        return dict(self._entries()) == self._as_made

    def written(self) -> Iterator[tuple[str, str]]:
        """Yield the user's path of each file that was written, and where its content is."""
        for path, mark in list(self._entries()):
            if mark != self._as_made.get(path):
                yield self._original(path), path

    def watch_reads(self) -> Callable[[], list[str]] | None:
        """Clear the times of access, or return None if this file system does not record them.

        The function that is returned lists the user's files whose copy was since read, moved or
        replaced.
        """
        probe = Path(self._home, os.urandom(8).hex())
        probe.write_bytes(b".")
        _clear_access_time(str(probe))
        probe.read_bytes()
        is_recorded = _was_opened(str(probe))
        probe.unlink()
        if not is_recorded:
            return None
        copies = {path: self._place(path) for path in self._originals}
        for copy in filter(os.path.exists, copies.values()):
            _clear_access_time(copy)
        self._as_made = dict(self._entries())
        return lambda: [path for path, copy in copies.items() if _was_opened(copy)]

    def close(self) -> None:
        """There is nothing to undo but its files."""

    def _place(self, path: str) -> str:
        drive, rest = os.path.splitdrive(path)
        return os.path.normpath(f"{self._home}{os.sep}{_as_name(drive)}{rest}")

    def _original(self, path: str) -> str:
        if not is_below(path, [self._home]):
            return path
        for folder in (*self._folders, *sorted(self._above, reverse=True)):
            if is_below(path, [place := self._place(folder)]):
                return os.path.normpath(os.path.join(folder, os.path.relpath(path, place)))
        return path

    def _link_entries(self, parent: str) -> None:
        os.makedirs(self._place(parent), exist_ok=True)
        with suppress(PermissionError):  # One may be allowed through a folder, and not to list it.
            for path in (os.path.join(parent, name) for name in os.listdir(parent)):
                if path not in self._above and path not in self._folders:
                    self._link(path, self.inside(path) if os.path.islink(path) else path)

    def _link(self, path: str, target: str) -> None:
        with suppress(OSError):  # Windows may refuse. The run then finds no such file, and fails.
            os.symlink(target, self._place(path), os.path.isdir(path))

    def _copy_folder(self, folder: str) -> None:
        os.makedirs(self._place(folder), exist_ok=True)
        for entry in list(os.scandir(folder)):
            path = entry.path
            if entry.is_symlink():
                real = os.path.realpath(path)
                self._link(path, self._place(real) if is_below(real, self._folders) else real)
            elif entry.is_file():
                self._copy_file(path)
            elif not entry.is_dir() or entry.name == "__pycache__":
                continue
            elif self._is_shared(path):
                self._shared.append(path)
                self._link(path, path)
            elif path != self._home and os.access(path, os.R_OK):
                self._copy_folder(path)

    def _copy_file(self, path: str) -> None:
        self._originals[path] = signature(path)
        with suppress(PermissionError):  # The run could not have read it either.
            shutil.copy2(path, self._place(path))

    def _is_shared(self, folder: str) -> bool:
        is_large = os.path.basename(folder) == ".git" or is_environment(folder)
        is_large = is_large or folder in self._own_folders
        return is_large and not any(is_below(each, [folder]) for each in self._folders)

    def _entries(self, folder: str = "") -> Iterator[tuple[str, str]]:
        """Yield each path in the copy, with what would show a change to it."""
        for entry in list(os.scandir(folder or self._home)):
            facts = entry.stat(follow_symlinks=False)
            if not stat.S_ISDIR(facts.st_mode):
                yield entry.path, signature_of(facts)
            elif entry.name not in OF_TOOLS:
                yield entry.path, _FOLDER
                with suppress(PermissionError):
                    yield from self._entries(entry.path)


def _clear_access_time(path: str) -> None:
    os.utime(path, ns=(_NEVER, os.stat(path).st_mtime_ns))


def _was_opened(path: str) -> bool:
    return not os.path.exists(path) or os.stat(path).st_atime_ns != _NEVER


def _as_name(drive: str) -> str:
    """Spell a drive of Windows, such as `C:`, as the name of a folder."""
    return "".join(letter for letter in drive if letter.isalnum())
