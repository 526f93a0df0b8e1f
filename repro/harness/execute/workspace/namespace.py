"""Mount folders so that only this process and its children see them. Linux only."""

import os
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager

from repro.harness.linux import call

_WORKING_FOLDERS, _NEW_MOUNTS, _NEW_USER = 0x200, 0x20000, 0x10000000
_BIND, _RECURSIVE, _SLAVE = 0x1000, 0x4000, 0x80000
_MOUNT_SETATTR, _WORKING_FOLDER, _AT_RECURSIVE, _READ_ONLY = 442, -100, 0x8000, 1


class Mounts:
    """The right to mount. It takes a process with one thread, and raises OSError if refused.

    Anyone but root gets that right in a user namespace, in which they keep their own ids.
    """

    def __init__(self) -> None:
        self._user, self._group = os.geteuid(), os.getegid()
        try:
            call("unshare", _NEW_MOUNTS)
            self._is_root = True
        except OSError:
            call("unshare", _NEW_USER | _NEW_MOUNTS)
            self._is_root = False
            for name, text in (
                ("setgroups", "deny"),
                ("uid_map", f"{self._user} {self._user} 1"),
                ("gid_map", f"{self._group} {self._group} 1"),
            ):
                with open(f"/proc/self/{name}", "w") as file:
                    file.write(text)
        call("mount", None, b"/", None, _RECURSIVE | _SLAVE, None)  # No mount of ours gets out.
        self._plain = os.open("/proc/self/ns/mnt", os.O_RDONLY)
        self.generation = 0
        """Goes up whenever the mounts have changed."""

    def begin(self) -> None:
        """Start a set of mounts, which `end` undoes as a whole."""
        call("unshare", _NEW_MOUNTS)
        self.generation += 1

    def end(self) -> None:
        call("setns", self._plain, _NEW_MOUNTS)
        self.generation += 1

    def follow_parent(self, is_wanted: bool) -> None:
        """In a forked child: take on the parent's present mounts, or else leave them."""
        call("unshare", _WORKING_FOLDERS)  # Threads that libraries have started share them.
        if not is_wanted:
            self.end()
            return
        with open(f"/proc/{os.getppid()}/ns/mnt", "rb") as theirs:
            call("setns", theirs.fileno(), _NEW_MOUNTS)

    def may_copy_up(self, path: str) -> bool:
        """Say whether an overlay can change a file. In a user namespace it must be our own."""
        facts = os.lstat(path)
        return self._is_root or (facts.st_uid, facts.st_gid) == (self._user, self._group)

    def overlay(self, lower: str, layer: str, target: str) -> None:
        """Show the folder `lower` at `target`, with all changes going to `layer`/upper.

        `lower` and `layer` come from `held`, since mount options cannot spell every path.
        """
        facts, upper = os.stat(lower), f"{layer}/upper"
        os.mkdir(upper)
        os.mkdir(f"{layer}/work")
        os.chmod(upper, facts.st_mode)
        options = f"lowerdir={lower},upperdir={upper},workdir={layer}/work"
        options += ",volatile,index=off,metacopy=off,xino=off"
        if self._is_root:
            os.chown(upper, facts.st_uid, facts.st_gid)
        else:
            os.setxattr(layer, "user.repro", b"")  # Without such attributes, an overlay half works.
            options += ",userxattr"
        call("mount", b"overlay", os.fsencode(target), b"overlay", 0, options.encode())


@contextmanager
def held(folder: str) -> Iterator[str]:
    """Yield a path that leads to a folder even after something is mounted over it."""
    file = os.open(folder, os.O_PATH)
    try:
        yield f"/proc/self/fd/{file}"
    finally:
        os.close(file)


def bind(source: str, target: str) -> None:
    """Show a folder at another path too, with the mounts inside it."""
    call("mount", os.fsencode(source), os.fsencode(target), None, _BIND | _RECURSIVE, None)


def set_writable(folder: str, is_writable: bool) -> None:
    """Make a mount and all those below it writable, or read-only. It needs Linux 5.12."""
    change = struct.pack("4Q", *((0, _READ_ONLY) if is_writable else (_READ_ONLY, 0)), 0, 0)
    where = _WORKING_FOLDER, os.fsencode(folder), _AT_RECURSIVE
    call("syscall", _MOUNT_SETATTR, *where, change, len(change))


def mount_points() -> list[str]:
    """List where file systems are mounted, as proc_pid_mountinfo(5) gives them."""
    with open("/proc/self/mountinfo", "rb") as lines:
        escaped = [line.split()[4] for line in lines]
    points = (
        re.sub(rb"\\(\d{3})", lambda code: bytes([int(code[1], 8)]), each) for each in escaped
    )
    return sorted(set(map(os.fsdecode, points)))
