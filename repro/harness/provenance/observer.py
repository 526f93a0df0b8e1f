"""Observe, from outside, every file that a run's processes use. Linux only."""

import _socket
import errno
import os
import select
import struct
import sys
import time

from repro.harness.provenance.accesses import NO_FILES, Accesses, Refused
from repro.harness.provenance.seccomp import Filter, Listener, SystemCall
from repro.harness.provenance.servers import Servers
from repro.harness.provenance.trace import Trace

_WORKING_FOLDER = -100 & 0xFFFFFFFF
_ASKED_A_SERVER = "it asked a server, such as a database, a website or Docker"
_ENCODING = sys.getfilesystemencoding()
_FILE_NUMBER = struct.Struct("i")


class Observer:
    """Observes the descendants of one child, a run at a time. Raises OSError if it cannot."""

    def __init__(self) -> None:
        self._filter, self._listener = Filter(), Listener()
        self._ours, self._theirs = _socket.socketpair()
        self._events = select.poll()
        self._accesses: Accesses | None = None
        self.is_ending = False
        """While this is set, whatever is left of a run can use no file."""

    def enter(self) -> None:
        """In a forked child: come under observation, with every process that it will start."""
        listener = self._filter.install()
        rights = [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, _FILE_NUMBER.pack(listener))]
        self._theirs.sendmsg([b"."], rights if listener >= 0 else [])
        for each in (self._ours, self._theirs):
            each.close()
        if listener < 0:
            os._exit(1)
        os.close(listener)
        os.access("/", os.F_OK)

    def attach(self, child: int, awaited: int) -> None:
        """Take up the child that calls `enter`, and try reading its memory.

        `serve` returns once the file `awaited` can be read.
        """
        self._theirs.close()
        _, rights, _, _ = self._ours.recvmsg(1, _socket.CMSG_SPACE(_FILE_NUMBER.size))
        self._ours.close()
        if not rights:
            raise OSError(errno.EPERM, "a container or an outer observer forbids a filter")
        self._child, listener = child, self._listener
        listener.attach(*_FILE_NUMBER.unpack(rights[0][2]))
        identity, thread, number, _, *arguments = listener.receive()
        listener.text(thread, arguments[self._filter.calls[number].paths[0][1]])
        listener.answer(identity)
        self._events.register(listener.file, select.POLLIN)
        self._events.register(awaited, select.POLLIN)

    def start(self, accesses: Accesses, *, is_offline: bool) -> None:
        """Begin to note calls."""
        self._accesses, self._is_offline = accesses, is_offline
        self._unobserved, self._has_children = "", False
        self._servers, self._asks_server = Servers(), False

    def serve(self, seconds: float) -> bool:
        """Let calls go on for so long, and say whether the awaited file can be read.

        Whatever the guard raises is raised here, while the call is still paused.
        """
        deadline, listener, poll = time.monotonic() + seconds, self._listener, self._events.poll
        while (left := deadline - time.monotonic()) > 0:
            for file, event in poll(1000 * left):
                if file != listener.file:
                    return True
                if event & select.POLLIN:
                    self._note(listener)
        return False

    def stop(self) -> Trace:
        """Return what was seen."""
        assert self._accesses
        trace, self._accesses = self._accesses.trace(), None
        return trace._replace(
            has_children=self._has_children,
            unobserved=_ASKED_A_SERVER if self._asks_server else self._unobserved,
            asks_server=self._asks_server,
        )

    def _note(self, listener: Listener) -> None:
        """Note one paused call, and answer it."""
        error = None
        try:
            paused = listener.receive()
        except FileNotFoundError:
            return
        try:
            if not self._accesses:  # The child may be loading a library, which may start a program.
                error = errno.ECANCELED if self.is_ending and paused[1] != self._child else None
            elif paused[3] == self._filter.machine:
                self._sort(self._accesses, self._filter.calls[paused[2]], paused[1], paused[4:])
            else:
                self._unobserved = "it started a program for another kind of processor"
        except Refused as refusal:
            error = refusal.args[0]
        except _Done:
            error = 0
        except PermissionError:
            self._unobserved = "it started a program that may not be observed"
        except OSError:  # The thread has gone, or it gave a bad argument and its call will fail.
            pass
        try:  # noqa: SIM105  (`suppress` is slow for what runs at every call)
            listener.answer(paused[0], error)
        except FileNotFoundError:
            pass

    def _sort(
        self, accesses: Accesses, call: SystemCall, thread: int, arguments: tuple[int, ...]
    ) -> None:
        action, _, _, paths, flags_at = call
        if not paths:
            address = self._listener.memory(thread, arguments[1], min(arguments[2] & 0xFFFF, 128))
            if action == "bind":
                self._servers.bind(thread, arguments[0] & 0xFFFFFFFF, address)
            else:
                self._connect(thread, address)
            return
        path = self._path(thread, arguments, *paths[0])
        if len(paths) == 2:
            target = self._path(thread, arguments, *paths[1])
            has_flags = flags_at is not None and arguments[flags_at] & 0xFFFFFFFF
            self._move(accesses, path, target, replaces=action == "move" and not has_flags)
        elif action == "execute":
            self._has_children = True
            if path:
                accesses.read(path)
        elif not path:
            return
        elif action == "look":
            accesses.look_up(path)
        elif action == "open":
            flags = arguments[flags_at or 0]
            if flags & os.O_PATH or flags & os.O_TMPFILE == os.O_TMPFILE:
                accesses.look_up(path)
            else:
                accesses.open(path, flags)
        elif action == "create":
            accesses.open(path, os.O_TRUNC)
        else:
            getattr(accesses, action)(path)

    def _path(self, thread: int, arguments: tuple[int, ...], folder: int | None, name: int) -> str:
        """Return the absolute path that a call names, or nothing if that is no ordinary file."""
        if not (address := arguments[name]):
            return ""
        path = self._listener.text(thread, address).decode(_ENCODING, "surrogateescape")
        if path and path[0] != "/":
            start = _WORKING_FOLDER if folder is None else arguments[folder] & 0xFFFFFFFF
            link = "cwd" if start == _WORKING_FOLDER else f"fd/{start}"
            path = f"{os.readlink(f'/proc/{thread}/{link}')}/{path}"
        return "" if path.startswith(NO_FILES) and not path.startswith("/dev/shm/") else path

    def _move(self, accesses: Accesses, source: str, target: str, *, replaces: bool) -> None:
        if not target:
            return
        if not source:  # An open file that had no name gets one.
            accesses.make(target)
            return
        accesses.move(source, target, replaces=replaces)
        if replaces and accesses.crosses_file_systems(source, target):
            _rename_by_copying(source, target)

    def _connect(self, thread: int, address: bytes) -> None:
        """Notice a server that is not the run's own, since what that reads cannot be seen."""
        if self._servers.is_another_s_file(thread, address):
            if self._is_offline:
                raise Refused(errno.ECONNREFUSED)
            self._asks_server = True
        elif not self._is_offline:  # Else it has a network to itself.
            self._asks_server |= self._servers.is_another_s_port(thread, address)


class _Done(Exception):
    """The observer has done what a call asked for, and the call is to return 0."""


def _rename_by_copying(source: str, target: str) -> None:
    """Rename across the edge of a workspace, as from a temporary file. Linux would refuse that.

    In the project's own folder the same call may well succeed, so it must here too.
    """
    import shutil

    replaces_a_file = os.path.isfile(source) and os.path.isfile(target)
    if replaces_a_file:
        os.remove(target)
    if not os.path.lexists(target):
        shutil.move(source, target)
        raise _Done
