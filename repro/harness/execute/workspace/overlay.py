"""A private view of folders at their own paths, which copies a file only when it is changed."""

import errno
import os
from collections.abc import Iterator
from contextlib import ExitStack

from repro.harness.execute.task import Reply
from repro.harness.execute.workspace.bounds import Bounds
from repro.harness.execute.workspace.namespace import Mounts, bind, held, mount_points
from repro.harness.files import is_below
from repro.harness.provenance.survey import OF_TOOLS


class Overlay:
    """Overlays on some folders, with their changes in `home`. Raises OSError if it cannot be.

    It is in force from its creation until `Mounts.end`.
    """

    def __init__(self, folders: tuple[str, ...], home: str, mounts: Mounts) -> None:
        workspace = os.path.dirname(home)
        self.bounds = Bounds(folders, folders)
        inner = (point for point in mount_points() if is_below(point, folders))
        targets = sorted({*folders, *inner})  # An overlay does not show the mounts inside it.
        self._layers = {target: os.path.join(home, str(n)) for n, target in enumerate(targets)}
        for folder in folders:
            with os.scandir(folder) as entries:
                paths = [folder, *(entry.path for entry in entries if entry.is_dir())]
            if not all(map(mounts.may_copy_up, paths)):
                raise OSError(errno.EOVERFLOW, f"{folder} has folders of another user or group")
        for layer in self._layers.values():
            os.mkdir(layer)
        with ExitStack() as lowers, ExitStack() as layers:
            self._held = {t: layers.enter_context(held(self._layers[t])) for t in targets}
            uncovered = lowers.enter_context(held(workspace))
            for target, lower in {t: lowers.enter_context(held(t)) for t in targets}.items():
                mounts.overlay(lower, self._held[target], target)
            if is_below(workspace, folders):  # Its `{out}` must outlast the overlay.
                bind(uncovered, workspace)
            self._files = layers.pop_all()

    def inside(self, path: str) -> str:
        """Return the path by which a run knows a file of the user's."""
        return path

    def outside(self, reply: Reply) -> Reply:
        """Spell a run's reply in the user's paths."""
        return reply

    def is_untouched(self) -> bool:
        """Say whether another run may have it as it is. Python's bytecode may stay."""
        return all(_has_only_bytecode(f"{layer}/upper") for layer in self._held.values())

    def watch_reads(self) -> None:
        """A read through an overlay leaves no time of access."""

    def written(self) -> Iterator[tuple[str, str]]:
        """Yield the user's path of each file that was written, and where its content is.

        Call it after `Mounts.end`.
        """
        for target, layer in self._layers.items():
            upper = os.path.join(layer, "upper")
            for folder, folders, names in os.walk(upper):
                folders[:] = [name for name in folders if name not in OF_TOOLS]
                for path in (os.path.join(folder, name) for name in names):
                    yield target + path.removeprefix(upper), path

    def close(self) -> None:
        self._files.close()


def _has_only_bytecode(folder: str) -> bool:
    for name in os.listdir(folder):
        path = f"{folder}/{name}"
        is_a_parent = os.path.isdir(path) and not os.path.islink(path) and os.listdir(path)
        if name != "__pycache__" and not (is_a_parent and _has_only_bytecode(path)):
            return False
    return True
