"""Tell a run's own servers from those of others, which read files unseen. Linux only."""

import _socket
import os
from contextlib import suppress

_NAME_SERVICES = ("/nscd/", "/run/systemd/", "/lib/sss/", "/dev/log", "/dbus/", "/.X11-unix/")
"""Servers that the C library or a toolkit asks by itself, and that read no file of the user's."""
_NO_SERVER_PORTS = (0, 53)
_LISTENING = "0A"


class Servers:
    """The sockets that one run has bound. An address is the bytes of a `struct sockaddr`."""

    def __init__(self) -> None:
        self._paths: set[str] = set()
        self._sockets: set[str] = set()
        """The system may choose a port, so an internet socket is known by its inode."""

    def bind(self, thread: int, file: int, address: bytes) -> None:
        """Note a socket that is about to be bound."""
        if _family(address) == _socket.AF_UNIX:
            self._paths.add(_socket_path(thread, address))
        elif _family(address) in (_socket.AF_INET, _socket.AF_INET6):
            self._sockets.add(os.readlink(f"/proc/{thread}/fd/{file}"))

    def is_another_s_file(self, thread: int, address: bytes) -> bool:
        """Say whether an address is the socket file of a server that the run did not start."""
        if _family(address) != _socket.AF_UNIX:
            return False
        path = _socket_path(thread, address)
        is_known = path in self._paths or any(name in path for name in _NAME_SERVICES)
        return os.path.exists(path) and not is_known

    def is_another_s_port(self, thread: int, address: bytes) -> bool:
        """Say whether an address is the port of a server that the run did not start."""
        family, port = _family(address), int.from_bytes(address[2:4], "big")
        if family not in (_socket.AF_INET, _socket.AF_INET6) or port in _NO_SERVER_PORTS:
            return False
        is_local = address[4] in (0, 127) if family == _socket.AF_INET else not any(address[8:18])
        return not (is_local and self._sockets and _listeners(thread, port) <= self._sockets)


def _family(address: bytes) -> int:
    return int.from_bytes(address[:2], "little")


def _socket_path(thread: int, address: bytes) -> str:
    name = os.fsdecode(address[2:].partition(b"\0")[0])
    return name and os.path.join(os.readlink(f"/proc/{thread}/cwd"), name)


def _listeners(thread: int, port: int) -> set[str]:
    """Name the sockets that listen on a TCP port, as the links in /proc/PID/fd do."""
    found: set[str] = set()
    for table in ("tcp", "tcp6"):
        with suppress(FileNotFoundError), open(f"/proc/{thread}/net/{table}") as lines:
            rows = (line.split() for line in lines if f":{port:04X} " in line)
            listening = (row for row in rows if row[3] == _LISTENING)
            found.update(f"socket:[{row[9]}]" for row in listening)
    return found
