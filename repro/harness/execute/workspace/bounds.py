"""Where a run may write, and what follows if it tries elsewhere."""

import errno
import os
from typing import NamedTuple

from repro.harness.files import is_below
from repro.harness.provenance.accesses import Refused, Use

_MODULES = (".py", ".so", ".pyd")
"""An editable install points at the user's own folder, and importing from there harms nothing."""


class OutOfBounds(BaseException):
    """The run must stop before the use of `path` takes place."""

    def __init__(self, path: str, use: Use, *, is_original: bool = False) -> None:
        super().__init__(path)
        self.breach = Breach(path, use, is_original)


class Breach(NamedTuple):
    """What a run was about to do when it was stopped."""

    path: str
    use: Use
    is_original: bool
    """Whether a run in a copy went to the user's own folder. Else it can start again."""


class Bounds(NamedTuple):
    """The folders that matter to one run, with links followed. `in_place` has none."""

    originals: tuple[str, ...] = ()
    """The user's folders, which the run must not change."""
    private: tuple[str, ...] = ()
    """The folders that stand in for them. An overlay has the same paths."""
    shared: tuple[str, ...] = ()
    """Parts of the originals that a copy links to, such as a virtual environment."""
    free: tuple[str, ...] = ()
    """The worker's own folder, and a cache or a temporary folder that lies among the originals."""

    @property
    def is_copy(self) -> bool:
        return bool(self.private) and self.private != self.originals

    def guard(self, given: str, real: str, use: Use) -> None:
        """Raise unless the run may use a path. `real` is `given` with its links followed."""
        if use == "read":
            if self.is_copy and self._is_original(given, real) and not real.endswith(_MODULES):
                raise OutOfBounds(real, use, is_original=True)
        elif is_below(real, self.private):
            if use == "rename" and not self.is_copy:  # An overlay cannot.
                raise OutOfBounds(real, use)
        elif is_below(real, self.free):
            return
        elif is_below(real, self.originals) or is_below(given, self.originals + self.private):
            if "__pycache__" in real.split(os.sep):
                raise Refused(errno.EACCES)  # Python does without its cache.
            raise OutOfBounds(
                real, use, is_original=self.is_copy and self._is_original(given, real)
            )

    def _is_original(self, given: str, real: str) -> bool:
        is_shared = is_below(real, self.shared + self.free) or is_below(given, self.private)
        return is_below(real, self.originals) and not is_shared
