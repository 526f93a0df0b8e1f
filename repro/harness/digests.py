"""Digests of files' contents. A file that has not been touched is never hashed twice."""

import hashlib
import json
import os
import re
import time
from collections.abc import Iterable, Mapping
from typing import BinaryIO, NamedTuple

from repro.harness.cache import Store
from repro.harness.files import REPORT_HEAD, is_report, signature

_KIND = "digest 2"
_CHUNK = 1 << 20
_PYTHON_PIECE = re.compile(
    rb'''("""(?:[^\\]|\\.)*?"""|\'\'\'(?:[^\\]|\\.)*?\'\'\''''
    rb"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
    rb"|(?:(?:[ \t]*#[^\n]*)?[ \t]*\n)+",
    re.DOTALL,
)
"""A string, or the end of a line with its comment and the empty lines after it."""


class Digest(NamedTuple):
    sha256: str
    """Of the bytes as they are."""
    content: str
    """Shorter, and blind to CRLF line ends and to comments and blank lines in Python."""
    is_report: bool = False


MISSING = Digest("", "")


class Digests:
    """Hashes files, and remembers each digest with the file's signature."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._known: dict[str, tuple[str, Digest]] = {}

    def of(self, path: str) -> Digest:
        """Hash one file. Raises OSError if it is there and cannot be read."""
        return self.of_all({path: signature(path)})[path]

    def of_all(self, signatures: Mapping[str, str]) -> dict[str, Digest]:
        """Hash files whose signatures have just been taken."""
        fresh: dict[str, str | None] = {}
        for path in self.unknown(signatures):
            mark = signatures[path]
            digest = _hash(path) if mark else MISSING
            self._known[path] = mark, digest
            if mark and _has_settled(mark) and signature(path) == mark:
                fresh[path] = f"{mark} {digest.sha256} {digest.content} {digest.is_report}"
        self._store.put(_KIND, fresh)
        return {path: self._known[path][1] for path in signatures}

    def unknown(self, signatures: Mapping[str, str]) -> list[str]:
        """List the files that would have to be read."""
        for path, text in self._store.get(_KIND, self._stale(signatures)).items():
            mark, sha256, content, is_ours = text.split(" ")
            self._known[path] = mark, Digest(sha256, content, is_ours == "True")
        return self._stale(signatures)

    def _stale(self, signatures: Mapping[str, str]) -> list[str]:
        known = self._known
        return [p for p, mark in signatures.items() if p not in known or known[p][0] != mark]


def size_of(mark: str) -> int:
    """Return the size in bytes that a signature holds."""
    return int(mark.partition(":")[0] or 0)


def short_hash(value: object, length: int = 12) -> str:
    """Hash anything that JSON can spell."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:length]


def folder_digest(entries: Iterable[tuple[str, Digest]]) -> Digest:
    """Combine the digests of a folder's entries, given in order with their names."""
    entries = list(entries)
    listing = "".join(f"{digest.sha256} {name}\n" for name, digest in entries)
    contents = [(name, digest.content) for name, digest in entries]
    return Digest(hashlib.sha256(os.fsencode(listing)).hexdigest(), short_hash(contents, 16))


def _has_settled(mark: str) -> bool:
    """Say whether the clock has ticked since the last edit, so that the next one will show.

    Windows gives the time of creation in place of the last status change, so there it cannot.
    """
    changed = int(mark.rpartition(":")[2])
    tick = 2 * 10**9 if changed % 10**9 == 0 else 20 * 10**6
    return os.name != "nt" and time.time_ns() - changed > tick


def _hash(path: str) -> Digest:
    if not os.path.isfile(path):  # A pipe or a device has no lasting content.
        return MISSING
    with open(path, "rb") as stream:
        start = stream.read(REPORT_HEAD)
        stream.seek(0)
        if b"\0" in start:
            sha256 = hashlib.file_digest(stream, "sha256").hexdigest()
            return Digest(sha256, sha256[:16])
        if path.endswith(".py"):
            source = stream.read()
            code = hashlib.sha256(_without_comments(source.replace(b"\r\n", b"\n")))
            return Digest(hashlib.sha256(source).hexdigest(), code.hexdigest()[:16])
        is_junit = start.startswith(b"<?xml") and b"<testsuite" in start
        return Digest(*_hash_text(stream), is_report(start) or is_junit)


def _hash_text(stream: BinaryIO) -> tuple[str, str]:
    """Hash the bytes, and from the first CRLF on hash them a second time with LF in its place."""
    raw, plain = hashlib.sha256(), None
    while chunk := stream.read(_CHUNK):
        if chunk.endswith(b"\r"):
            chunk += stream.read(1)
        if plain is None and b"\r" in chunk:
            plain = raw.copy()
        raw.update(chunk)
        if plain:
            plain.update(chunk.replace(b"\r\n", b"\n"))
    return raw.hexdigest(), (plain or raw).hexdigest()[:16]


def _without_comments(source: bytes) -> bytes:
    """Drop comments and blank lines, in the same way whatever Python's version."""
    pieces = []
    end = 0
    source = b"\n" + source + b"\n"
    for found in _PYTHON_PIECE.finditer(source):
        before, string = source[end : found.start()], found[1]
        is_formatted = string and before[-2:].lower().rstrip(b"r").endswith((b"f", b"t"))
        if is_formatted and string.count(b"{") != string.count(b"}"):
            return source  # Quotes nest in this f-string, so a # may be part of it.
        pieces += [before, string or b"\n"]
        end = found.end()
    return b"".join(pieces)
