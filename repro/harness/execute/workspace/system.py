"""Find out what this system allows: mounts of our own, and the containing of a run."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

from repro.harness.errors import UsageError

if TYPE_CHECKING:
    from repro.harness.execute.workspace.namespace import Mounts

_PARTS = ("overlay", "observer")


def is_disabled(part: str) -> bool:
    """Say whether REPRO_DISABLE turns off the `overlay` or the `observer`."""
    named = os.environ.get("REPRO_DISABLE", "").replace(",", " ").lower().split()
    if unknown := set(named) - set(_PARTS):
        raise UsageError(f"REPRO_DISABLE has {min(unknown)!r}; it takes overlay, observer or both")
    return sys.platform != "linux" or part in named


def own_mounts() -> "Mounts | None":
    """Move this process into a namespace in which it may mount, if the system allows that.

    A child tries first, since a process cannot leave a user namespace that turns out useless.
    """
    if is_disabled("overlay"):
        return None
    from repro.harness.execute.workspace.namespace import Mounts

    with suppress(OSError):
        return Mounts() if _succeeds_in_a_child(Mounts) else None
    return None


def can_cut_off_network() -> bool:
    """Say whether a child of this process, which has `own_mounts`, can leave the network."""
    from repro.harness.execute.workspace.containment import leave_network

    return _succeeds_in_a_child(leave_network)


def _succeeds_in_a_child(attempt: Callable[[], object]) -> bool:
    child = os.fork()
    if not child:
        try:
            attempt()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0


def main() -> NoReturn:
    """Exit with 0 if a run can be contained here."""
    from repro.harness.execute.workspace.namespace import set_writable

    if not (own_mounts() and can_cut_off_network()):
        sys.exit(1)
    set_writable("/", False)
    sys.exit(0)
