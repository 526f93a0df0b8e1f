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
from repro.harness.provenance.trace import Trace

_WORKING_FOLDER = -100 & 0xFFFFFFFF
_NAME_SERVICES = ("/nscd/", "/run/systemd/", "/lib/sss/", "/dev/log", "/dbus/", "/.X11-unix/")
"""Servers that the C library or a toolkit asks by itself, and that read no file of the user's."""
_ENCODING = sys.getfilesystemencoding()
_NO_SERVER_PORTS = (0, 53)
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
        self._sockets: set[str | int] = set()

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
        return trace._replace(has_children=self._has_children, unobserved=self._unobserved)

    def _note(self, listener: Listener) -> None:
        """Note one paused call, and answer it."""
        error = 0
        try:
            paused = listener.receive()
        except FileNotFoundError:
            return
        try:
            if not self._accesses:  # The child may be loading a library, which may start a program.
                error = errno.ECANCELED if self.is_ending and paused[1] != self._child else 0
            elif paused[3] == self._filter.machine:
                self._sort(self._accesses, self._filter.calls[paused[2]], paused[1], paused[4:])
            else:
                self._unobserved = "it started a program for another kind of processor"
        except Refused as refusal:
            error = refusal.args[0]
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
            self._on_socket(action, thread, address)
            return
        path = self._path(thread, arguments, *paths[0])
        if action == "move":
            target = self._path(thread, arguments, *paths[1])
            if path and target:
                accesses.move(path, target)
            elif target:  # An open file that had no name gets one.
                accesses.replace(target)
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

    def _on_socket(self, action: str, thread: int, address: bytes) -> None:
        """Notice a server that is not the run's own, since what that reads cannot be seen."""
        family = int.from_bytes(address[:2], "little")
        server: str | int
        if family == _socket.AF_UNIX:
            server = os.fsdecode(address[2:].partition(b"\0")[0])
            server = server and os.path.join(os.readlink(f"/proc/{thread}/cwd"), server)
            is_a_server = os.path.exists(server) and not any(s in server for s in _NAME_SERVICES)
        else:  # The system may choose the port of the run's own server, so all ports count as one.
            server = 0
            port = int.from_bytes(address[2:4], "big")
            is_internet = family in (_socket.AF_INET, _socket.AF_INET6)
            is_a_server = is_internet and port not in _NO_SERVER_PORTS and not self._is_offline
            if not is_internet:
                return
        if action == "bind":
            self._sockets.add(server)
        elif is_a_server and not (server in self._sockets and _is_local(family, address)):
            if self._is_offline:
                raise Refused(errno.ECONNREFUSED)
            self._unobserved = "it asked a server, such as a database, a website or Docker"


def _is_local(family: int, address: bytes) -> bool:
    """Say whether a socket's address is on this machine."""
    if family == _socket.AF_INET:
        return address[4] in (0, 127)
    return family == _socket.AF_UNIX or address[8:18] == bytes(10)
