"""Contain a stranger's code, as `offline: true` asks: no secrets, network or outside writes.

It guards against what honest scripts do by mistake. It is no defence against an attack.
"""

import os
import re
import struct
from collections.abc import Collection, Sequence
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING

from repro.harness.files import is_below

if TYPE_CHECKING:
    from repro.harness.execute.workspace.namespace import Mounts

NOT_CONTAINED = (
    "this system cannot contain the package, so its code can use the network "
    "and write wherever you can"
)
_SECRET_NAME = re.compile(
    r"SECRET|TOKEN|PASSW|PASSPHRASE|CREDENTIAL|PRIVATE|COOKIE|AUTH(?!OR(?!IZ))|API_?KEY|ACCESS_?KEY"
    r"|(^|_)(KEYS?|PAT|PASS|PW|CREDS?|DSN|JWT|SESSION|WEBHOOK|CONNECTION_STRING)(_|$)|_PWD$",
    re.IGNORECASE,
)
_SECRET_VALUE = re.compile(r"://[^/@\s]+@|-----BEGIN |password=", re.IGNORECASE)
_NEW_NETWORK, _SET_INTERFACE_FLAGS, _UP = 0x40000000, 0x8914, 1
_DROP_FROM_BOUNDING_SET, _CAPABILITIES_VERSION = 24, 0x20080522
_FILE_CAPABILITIES = (0, 1, 3)
"""CHOWN, DAC_OVERRIDE and FOWNER, with which root can use a project that is another user's."""


def drop_secrets(needed: Collection[str]) -> None:
    """Remove the variables that look like secrets, but for those that the spec lists in `env`."""
    for name, value in list(os.environ.items()):
        if name not in needed and (_SECRET_NAME.search(name) or _SECRET_VALUE.search(value)):
            del os.environ[name]


def confine_files(writable: Sequence[str], home: str, mounts: "Mounts") -> None:
    """Make all but some folders read-only, until `Mounts.end`. Raises OSError if it cannot.

    Programs expect to write in the user's home and in temporary folders. Those get overlays,
    whose changes go to `home` and are thrown away.
    """
    from tempfile import gettempdir

    from repro.harness.execute.workspace.namespace import bind, held, set_writable

    usual = (os.path.expanduser("~"), gettempdir(), "/tmp", "/var/tmp", "/dev/shm")
    usable = {os.path.realpath(folder) for folder in usual if os.path.isdir(folder)} - {"/"}
    thrown_away = sorted(folder for folder in usable if not is_below(folder, writable))
    layers = [os.path.join(home, f"thrown-away-{n}") for n, _ in enumerate(thrown_away)]
    for layer in layers:
        os.mkdir(layer)
    covered: list[str] = []
    with ExitStack() as files:
        sources = {folder: files.enter_context(held(folder)) for folder in writable}
        for folder, lower, layer in [
            (folder, files.enter_context(held(folder)), files.enter_context(held(layer)))
            for folder, layer in zip(thrown_away, layers, strict=True)
        ]:
            with suppress(OSError):  # It then stays read-only.
                if not _has_mounts_of_others(folder, writable, covered):
                    mounts.overlay(lower, layer, folder)
                    covered.append(folder)
        for folder in sorted(sources):
            bind(sources[folder], folder)
    set_writable("/", False)
    for folder in (*covered, *writable):
        set_writable(folder, True)


def _has_mounts_of_others(folder: str, writable: Sequence[str], covered: list[str]) -> bool:
    """Say whether an overlay on a folder would hide a file system that is mounted inside it."""
    from repro.harness.execute.workspace.namespace import mount_points

    inner = (point for point in mount_points() if point != folder and is_below(point, [folder]))
    return any(not is_below(point, [*writable, *covered]) for point in inner)


def leave_network() -> None:
    """In the run's process: get a network with only its own loopback, then give up privileges."""
    import fcntl
    import socket

    from repro.harness.linux import call, libc

    call("unshare", _NEW_NETWORK)
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    for capability in range(64):
        if capability not in _FILE_CAPABILITIES:
            libc.prctl(_DROP_FROM_BOUNDING_SET, capability, 0, 0, 0)
    kept = sum(1 << capability for capability in _FILE_CAPABILITIES)
    header, sets = struct.pack("Ii", _CAPABILITIES_VERSION, 0), struct.pack("2I16x", kept, kept)
    call("capset", header, sets)
