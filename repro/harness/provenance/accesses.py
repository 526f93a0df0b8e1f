"""Sort a run's uses of files into reads, look-ups, listings and writes, as they happen."""

import os
import re
import stat
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Literal

from repro.harness.files import is_below, signature_of
from repro.harness.provenance.trace import FOLDER, Trace

NO_FILES = ("/proc/", "/sys/", "/dev/")
_OF_LIBRARIES, _SITE_PACKAGES = "/lib/python3.", f"{os.sep}site-packages{os.sep}"
_BYTECODE = re.compile(r"(.*[/\\])__pycache__[/\\]([^./\\]+)\.[^/\\]*\.pyc")

Use = Literal["read", "write", "rename"]
"""`rename` is one that an overlay would refuse, as that of a folder which was there before."""
Guard = Callable[[str, str, Use], None]
"""Is told a path as it was given, the same with links followed, and its use. It may raise."""


class Refused(Exception):
    """A guard raises this to have the use fail with the errno that it is given."""


class Accesses:
    """Each method is called just before the use takes place, with an absolute path.

    `folders` are the project's, as the run sees them.
    """

    def __init__(self, guard: Guard, folders: Sequence[str]) -> None:
        self._guard, self._folders = guard, folders
        self._read: dict[str, str] = {}
        self._looked_up: dict[str, str] = {}
        self._listed: Counter[str] = Counter()
        self._installed: set[str] = set()
        self._reached: set[str] = set()
        self._own: set[str] = set()
        """Files and folders that hold nothing from before the run."""
        self._altered: dict[str, str] = {}
        """Files that were changed in part, each with its signature from before."""
        self._real_folders: dict[str, str] = {}

    def open(self, path: str, flags: int) -> None:
        """Note a file or folder that is opened with the flags of `os.open`."""
        mode = flags & (os.O_WRONLY | os.O_RDWR)
        if flags & os.O_CREAT and flags & os.O_EXCL:
            self.make(path)
            return
        if flags & os.O_TRUNC or (flags & os.O_CREAT and not os.path.exists(path)):
            self.replace(path, follow=True)
            return
        if mode != os.O_WRONLY:
            self.read(path)
        if mode:
            self.alter(path)

    def read(self, path: str) -> None:
        """Note a file that is read or run, or a folder that is listed."""
        if _is_library(path):  # These are most of all uses, so they are looked at later.
            self._installed.add(path)
            return
        if path in self._read:
            return
        if "__pycache__" in path and (cached := _BYTECODE.fullmatch(path)):
            path = f"{cached[1]}{cached[2]}.py"
        given, real, facts = self._resolve(path)
        if facts and stat.S_ISREG(facts.st_mode):
            self._guard(given, real, "read")
        if self._is_own(real):
            return
        for each in (real,) if given == real or self._is_own(given) else (given, real):
            if facts is None:
                self._looked_up.setdefault(each, "")
            elif stat.S_ISDIR(facts.st_mode):
                self._listed[each] += 1
            elif each not in self._read:
                self._read[each] = self._altered.get(real) or signature_of(facts)
                if ".." in path and is_below(path, self._folders):
                    self._reached.add(each)

    def look_up(self, path: str) -> None:
        """Note a path that is asked about, as by `stat`."""
        if _is_library(path):
            self._installed.add(path)
        elif path not in self._looked_up:
            given, real, facts = self._resolve(path)
            if not (self._is_own(given) or self._is_own(real) or real in self._altered):
                self._looked_up.setdefault(given, found_by(facts))

    def make(self, path: str) -> None:
        """Note a path that is made only if nothing is there, as a folder or a link is."""
        if os.path.lexists(path):
            self.look_up(path)
        else:
            self.replace(path)

    def remove(self, path: str) -> None:
        """Note a path that is removed, if anything is there."""
        if os.path.lexists(path):
            self.replace(path)

    def replace(self, path: str, *, follow: bool = False) -> None:
        """Note a path that is emptied or made anew, so that reading it later reads no input."""
        given, real, facts = self._resolve(path, follow=follow)
        self._guard_change(path, given, real, "write")
        if facts and stat.S_ISDIR(facts.st_mode) and os.listdir(real):
            return  # The call will fail, and the folder's files stay.
        self._own.add(real)
        if not follow:  # It may be a folder or a link, through which other paths lead.
            self._real_folders.clear()

    def alter(self, path: str) -> None:
        """Note a file that is changed and keeps some of what it held, as one that is added to."""
        given, real, facts = self._resolve(path)
        if facts and not self._is_own(real):
            if stat.S_ISREG(facts.st_mode) or stat.S_ISDIR(facts.st_mode):  # Not a pipe or device.
                self._guard_change(path, given, real, "write")
            if stat.S_ISREG(facts.st_mode):
                self._altered.setdefault(real, signature_of(facts))

    def move(self, source: str, target: str, *, replaces: bool = True) -> None:
        """Note a file or a folder that gets another name, which counts as reading all of it.

        Without `replaces`, the call fails if the target is there, as making a hard link does.
        """
        if not os.path.lexists(source):
            self.look_up(source)
            return
        if not os.path.isdir(source):
            self.read(source)
        for folder, _, names in os.walk(source):
            for name in names:
                self.read(os.path.join(folder, name))
        given, real, facts = self._resolve(source, follow=False)
        is_old_folder = facts and stat.S_ISDIR(facts.st_mode) and not self._is_own(real)
        self._guard_change(source, given, real, "rename" if is_old_folder else "write")
        if replaces:
            self.replace(target)
        else:
            self.make(target)

    def crosses_file_systems(self, source: str, target: str) -> bool:
        """Say whether a file is to be renamed between the project and another file system."""
        ends = [os.path.realpath(os.path.dirname(path)) for path in (source, target)]
        if not os.path.lexists(source) or not os.path.isdir(ends[1]):
            return False
        is_of_the_project = any(is_below(end, self._folders) for end in ends)
        return is_of_the_project and os.stat(ends[0]).st_dev != os.stat(ends[1]).st_dev

    def trace(self) -> Trace:
        """Return what was seen. A file of the project that was changed in part counts as read."""
        altered = {p: mark for p, mark in self._altered.items() if is_below(p, self._folders)}
        read = altered | self._read
        return Trace(
            read,
            {path: found for path, found in self._looked_up.items() if path not in read},
            dict(self._listed),
            sorted({*self._own, *self._altered}),
            sorted(path for path in self._installed if "__pycache__" not in path),
            sorted(self._reached),
        )

    def _guard_change(self, path: str, given: str, real: str, use: Use) -> None:
        """Ask the guard. A path like `../results` keeps its spelling: it starts in the project."""
        if self._is_own(given):  # A link that the run made says nothing of the user's folders.
            given = real
        elif ".." in path and is_below(path, self._folders):
            given = path
        self._guard(given, real, use)

    def _is_own(self, path: str) -> bool:
        while self._own and path not in self._own:
            path, name = os.path.split(path)
            if not name:
                return False
        return bool(self._own)

    def _resolve(self, path: str, *, follow: bool = True) -> tuple[str, str, os.stat_result | None]:
        """Return a path in its plain form, the same with links followed, and what is there."""
        folder, _, name = path.rpartition(os.sep)
        if name in ("", ".", ".."):
            real = os.path.realpath(path)
        else:
            if folder not in self._real_folders:
                self._real_folders[folder] = os.path.realpath(folder + os.sep).rstrip(os.sep)
            real = f"{self._real_folders[folder]}{os.sep}{name}"
        try:
            facts = os.lstat(real)
            if follow and stat.S_ISLNK(facts.st_mode):
                real = os.path.realpath(real)
                facts = os.stat(real)
        except OSError:
            facts = None
        if path == real:
            return real, real, facts
        given = os.path.normpath(path)
        is_misleading = ".." in path and os.path.realpath(given) != os.path.realpath(real)
        return real if is_misleading else given, real, facts


def found_by(facts: os.stat_result | None) -> str:
    """Spell what a look-up found. A file's time counts, since tools such as make go by it."""
    if facts is None:
        return ""
    return FOLDER if stat.S_ISDIR(facts.st_mode) else f"{facts.st_size}:{facts.st_mtime_ns}"


def _is_library(path: str) -> bool:
    """Say whether a path is in Python's own library or in site-packages."""
    return _OF_LIBRARIES in path or _SITE_PACKAGES in path
