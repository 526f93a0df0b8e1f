"""Have Linux pause a process tree at each system call that names a file, and tell us of it.

This is seccomp's user notification, described in seccomp_unotify(2). It needs Linux 5.5 and no
privileges. A filter is inherited by every child, and cannot be removed.
"""

import ctypes
import errno
import os
import re
import struct
from fcntl import ioctl
from typing import NamedTuple

from repro.harness.linux import call, libc


class SystemCall(NamedTuple):
    """What a system call does, and which of its arguments say to what."""

    action: str
    x86_64: int | None
    aarch64: int | None
    paths: tuple[tuple[int | None, int], ...]
    """For each path: the argument with the folder that it starts from, if any, and its own."""
    flags: int | None = None


_PLAIN, _AT = ((None, 0),), ((0, 1),)
_CALLS = {
    "openat": SystemCall("open", 257, 56, _AT, flags=2),
    "newfstatat": SystemCall("look", 262, 79, _AT, flags=3),
    "statx": SystemCall("look", 332, 291, _AT, flags=2),
    "open": SystemCall("open", 2, None, _PLAIN, flags=1),
    "stat": SystemCall("look", 4, None, _PLAIN),
    "lstat": SystemCall("look", 6, None, _PLAIN),
    "access": SystemCall("look", 21, None, _PLAIN),
    "faccessat": SystemCall("look", 269, 48, _AT),
    "faccessat2": SystemCall("look", 439, 439, _AT),
    "readlink": SystemCall("look", 89, None, _PLAIN),
    "readlinkat": SystemCall("look", 267, 78, _AT),
    "chdir": SystemCall("look", 80, 49, _PLAIN),
    "execve": SystemCall("execute", 59, 221, _PLAIN),
    "execveat": SystemCall("execute", 322, 281, _AT),
    "creat": SystemCall("create", 85, None, _PLAIN),
    "mkdir": SystemCall("make", 83, None, _PLAIN),
    "mkdirat": SystemCall("make", 258, 34, _AT),
    "mknod": SystemCall("make", 133, None, _PLAIN),
    "mknodat": SystemCall("make", 259, 33, _AT),
    "symlink": SystemCall("make", 88, None, ((None, 1),)),
    "symlinkat": SystemCall("make", 266, 36, ((1, 2),)),
    "unlink": SystemCall("remove", 87, None, _PLAIN),
    "rmdir": SystemCall("remove", 84, None, _PLAIN),
    "unlinkat": SystemCall("remove", 263, 35, _AT),
    "rename": SystemCall("move", 82, None, ((None, 0), (None, 1))),
    "renameat": SystemCall("move", 264, 38, ((0, 1), (2, 3))),
    "renameat2": SystemCall("move", 316, 276, ((0, 1), (2, 3)), flags=4),
    "link": SystemCall("link", 86, None, ((None, 0), (None, 1))),
    "linkat": SystemCall("link", 265, 37, ((0, 1), (2, 3))),
    "truncate": SystemCall("alter", 76, 45, _PLAIN),
    "chmod": SystemCall("alter", 90, None, _PLAIN),
    "fchmodat": SystemCall("alter", 268, 53, _AT),
    "fchmodat2": SystemCall("alter", 452, 452, _AT),
    "chown": SystemCall("alter", 92, None, _PLAIN),
    "lchown": SystemCall("alter", 94, None, _PLAIN),
    "fchownat": SystemCall("alter", 260, 54, _AT),
    "utime": SystemCall("alter", 132, None, _PLAIN),
    "utimes": SystemCall("alter", 235, None, _PLAIN),
    "futimesat": SystemCall("alter", 261, None, _AT),
    "utimensat": SystemCall("alter", 280, 88, _AT),
    "bind": SystemCall("bind", 49, 200, ()),
    "connect": SystemCall("connect", 42, 203, ()),
}
_REFUSED = (425, 437)
"""io_uring_setup and openat2, which would open files unseen. Callers fall back to openat."""
_MACHINES = {"x86_64": (0xC000003E, 317), "aarch64": (0xC00000B7, 277)}
"""Each one's code in a notification, and its number for seccomp(2)."""

_LOAD, _IF_EQUAL, _IF_BITS, _RETURN = 0x20, 0x15, 0x45, 0x06
_ALLOW, _NOTIFY, _FAIL = 0x7FFF0000, 0x7FC00000, 0x00050000
_AT_EMPTY_PATH = 0x1000
_NO_NEW_PRIVILEGES, _SET_FILTER = 38, 1
_ALLOW_SPECULATION, _NEW_LISTENER, _WAIT_KILLABLE = 4, 8, 32
_RECEIVE, _SEND, _SET_FLAGS = 0xC0502100, 0xC0182101, 0x40082104
_CONTINUE, _SAME_CORE = 1, 1
_NOTIFICATION, _RESPONSE = struct.Struct("QI4xiI8x6Q"), struct.Struct("QqiI")
_SPAN = struct.Struct("2Q")
_USUAL_PATH, _LONGEST_PATH, _PAGE = 256, 4096, 4096


class Filter:
    """The filter for this machine. Raises OSError if there can be none."""

    def __init__(self) -> None:
        system = os.uname()
        version = tuple(map(int, re.findall(r"\d+", system.release)[:2]))
        if system.machine not in _MACHINES or version < (5, 5) or struct.calcsize("P") != 8:
            raise OSError(errno.ENOSYS, "it needs Linux 5.5 on x86-64 or 64-bit Arm")
        self.machine, self._seccomp = _MACHINES[system.machine]
        numbered = ((getattr(each, system.machine), each) for each in _CALLS.values())
        self.calls = {number: each for number, each in numbered if number is not None}
        self._flags = _ALLOW_SPECULATION | _NEW_LISTENER
        self._flags |= _WAIT_KILLABLE if version >= (5, 19) else 0
        code = b"".join(struct.pack("HBBI", *instruction) for instruction in self._instructions())
        self._code = ctypes.create_string_buffer(code)
        self._program = struct.pack("HP", len(code) // 8, ctypes.addressof(self._code))
        self._prctl, self._syscall = libc.prctl, libc.syscall

    def install(self) -> int:
        """Put this process under the filter, and return the file that tells of its calls, or -1."""
        self._prctl(_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
        listener: int = self._syscall(self._seccomp, _SET_FILTER, self._flags, self._program)
        return listener

    def _instructions(self) -> list[tuple[int, int, int, int]]:
        """Write the filter in classic BPF. A jump counts the instructions that it passes over."""
        allow, notify = (_RETURN, 0, 0, _ALLOW), (_RETURN, 0, 0, _NOTIFY)
        program = [(_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, self.machine), notify, (_LOAD, 0, 0, 0)]
        plain = []
        for number, each in self.calls.items():
            if each.action == "look" and each.flags is not None:  # It may be about an open file.
                program += [(_IF_EQUAL, 0, 4, number), (_LOAD, 0, 0, 16 + 8 * each.flags)]
                program += [(_IF_BITS, 0, 1, _AT_EMPTY_PATH), allow, notify]
            else:
                plain.append(number)
        for number in _REFUSED:
            program += [(_IF_EQUAL, 0, 1, number), (_RETURN, 0, 0, _FAIL | errno.ENOSYS)]
        program += [(_IF_EQUAL, len(plain) - n, 0, number) for n, number in enumerate(plain)]
        return [*program, allow, notify]


class Listener:
    """Receives paused calls, reads their arguments, and lets them go on."""

    def __init__(self) -> None:
        self._buffer = ctypes.create_string_buffer(_LONGEST_PATH)
        self._ours = (ctypes.c_size_t * 2)(ctypes.addressof(self._buffer), _LONGEST_PATH)
        self._theirs = (ctypes.c_size_t * 2)()
        self._view = memoryview(self._buffer)
        self._copy = libc.process_vm_readv
        self.file = -1

    def attach(self, file: int) -> None:
        """Listen to the file that `Filter.install` returned."""
        self.file = file
        libc.ioctl(file, ctypes.c_ulong(_SET_FLAGS), ctypes.c_ulong(_SAME_CORE))  # Since Linux 6.6.

    def receive(self) -> tuple[int, ...]:
        """Return the next call: its id, its thread, its number, its machine and six arguments.

        Raises FileNotFoundError if the thread has gone meanwhile.
        """
        notification = bytearray(_NOTIFICATION.size)
        ioctl(self.file, _RECEIVE, notification)
        return _NOTIFICATION.unpack(notification)

    def answer(self, identity: int, error: int | None = None) -> None:
        """Let a call go on. Given an errno or 0, have it return that without taking place."""
        flags = _CONTINUE if error is None else 0
        ioctl(self.file, _SEND, _RESPONSE.pack(identity, 0, -(error or 0), flags))

    def memory(self, thread: int, address: int, size: int) -> bytes:
        """Read a paused thread's memory. Raises OSError if that is not allowed."""
        _SPAN.pack_into(self._theirs, 0, address, size)
        if self._copy(thread, self._ours, 1, self._theirs, 1, 0) < 0:
            call("process_vm_readv", thread, self._ours, 1, self._theirs, 1, 0)
        return self._view[:size].tobytes()

    def text(self, thread: int, address: int) -> bytes:
        """Read a C string. A read must not cross into a page that may be missing."""
        size = _PAGE - address % _PAGE
        piece, end, _ = self.memory(thread, address, min(size, _USUAL_PATH)).partition(b"\0")
        while not end and len(piece) < _LONGEST_PATH:
            start = address + len(piece)
            more, end, _ = self.memory(thread, start, _PAGE - start % _PAGE).partition(b"\0")
            piece += more
        return piece
