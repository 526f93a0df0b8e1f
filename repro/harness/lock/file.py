"""Read and write `repro.lock`. docs/reference/gate.md describes the format."""

import json
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from repro.harness.digests import short_hash
from repro.harness.errors import short_path
from repro.harness.files import write_text
from repro.harness.lock.entries import Lock
from repro.harness.lock.git import GitError, Repository

FORMAT = 3
_SLOTS = 64
"""The cases are spread over this many slots by a hash of their names. Each slot ends in a fixed
line, so two branches that each add a case edit different places, and git merges them."""
_SEPARATOR = "::"
"""Starts the key of that line. No case can have it in its name."""
_CONFLICT = re.compile(
    rb"^<{7}[^\n]*\n(.*?)(?:^\|{7}[^\n]*\n.*?)?^={7}\r?\n(.*?)^>{7}[^\n]*\n?",
    re.MULTILINE | re.DOTALL,
)
_ON_ONE_LINE = ("libraries", "imports")
_one_line = json.JSONEncoder(sort_keys=True, ensure_ascii=False).encode


class LockError(Exception):
    """The lock cannot be used."""


class NewerLock(LockError):
    """The lock was written by a later release, in a format that this one cannot read."""


def read_lock(path: Path) -> Lock | None:
    """Read a lock of any format. Return None if there is none, and raise LockError if it is bad."""
    sides = read_sides(path)
    if len(sides) > 1:
        raise LockError(f"{short_path(path)} has a merge conflict; `repro accept` resolves it")
    return sides[0] if sides else None


def read_sides(path: Path) -> list[Lock]:
    """Read a lock, or both sides of one that git left in conflict, ours first."""
    name = short_path(path)
    try:
        content = path.read_bytes()
    except FileNotFoundError:
        return []
    except OSError as error:
        raise LockError(f"cannot read {name}: {error.strerror}") from None
    if b"<<<<<<<" not in content or not _CONFLICT.search(content):
        return [parse_lock(content, name)]
    try:
        return [parse_lock(_CONFLICT.sub(side, content), name) for side in (rb"\1", rb"\2")]
    except LockError as error:  # The markers may cut across entries, so that no side is whole.
        try:
            staged = [Repository(path.parent).blob(f":{stage}:./{path.name}") for stage in (2, 3)]
        except GitError:
            raise error from None
    return [parse_lock(side, name) for side in staged]


def read_lock_at(path: Path, revision: str, names: Iterable[str] = ()) -> Lock | None:
    """Read a lock as it was at a git revision, or return None if there was none.

    The registry may have moved since. So if no lock was at `path`, the answer is a lock that is
    gone now and had a case with one of these `names`. An unknown revision raises UsageError.
    """
    repository = Repository(path.parent)
    try:
        files = repository.files_at(repository.commit(revision))
        own = files.get(path.resolve())
        gone = [
            blob for file, blob in files.items() if file.name == path.name and not file.exists()
        ]
        for blob in [own] if own else gone:
            lock = parse_lock(repository.blob(blob), f"the lock at {revision}")
            if own or lock.cases.keys() & names:
                return lock
    except GitError as error:
        raise LockError(f"git cannot read the lock at {revision}: {error}") from None
    return None


def parse_lock(content: bytes, name: str) -> Lock:
    """Parse a lock of any format. `name` says which lock it is in an error."""
    try:
        raw = json.loads(content)
        version = raw.pop("format", None) if isinstance(raw, dict) else None
        if isinstance(version, int) and version > FORMAT:
            raise NewerLock(f"{name} has format {version}; upgrade repro to read it")
        if version not in (1, 2, FORMAT):
            raise ValueError("it has no known `format`")
        fields = _from_format_3(raw) if version == FORMAT else _from_older_format(raw, version)
        return msgspec.convert(fields, Lock)
    except (
        ValueError,
        TypeError,
        KeyError,
        AttributeError,
        OverflowError,
        RecursionError,
    ) as error:
        raise LockError(
            f"{name} is damaged ({error}); restore it from version control, "
            "or start it again with `repro accept --reason`"
        ) from None


def _from_format_3(raw: dict[str, Any]) -> dict[str, Any]:
    """Take the reasons out of the entries, and drop the separators and any void evidence."""
    fields: dict[str, dict[str, Any]] = {"cases": {}, "removed": {}, "history": {}}
    for name, entry in sorted(raw["cases"].items()):
        if name.startswith(_SEPARATOR):
            continue
        for key in entry.keys() & {"removed", "history"}:
            fields[key][name] = entry.pop(key)
        if "digest" in entry and entry.pop("digest") != short_hash(entry):
            entry.pop("code", None)
        if entry:
            fields["cases"][name] = entry
    return raw | fields


def _from_older_format(raw: dict[str, Any], version: int) -> dict[str, Any]:
    """Migrate formats 1 and 2. Format 1 kept a case's last reason, which starts its history."""
    reasons = dict(raw.get("removed", {}))
    for name, entry in raw["cases"].items():
        reasons[name] = entry.pop("reason", "")
        if entry["setup"].get("tier") == "credentialed":
            entry["setup"]["tier"] = "restricted"
    history = {name: [{"reason": reason}] for name, reason in reasons.items() if reason}
    return raw | {"history": history} if version == 1 else raw


def write_lock(path: Path, lock: Lock) -> bool:
    """Write the lock atomically, unless the file has the same text. Return whether it wrote."""
    cases = ",\n".join(f"    {line}" for line in _cases(lock))
    listings = f',\n  "listings": {_json(lock.listings, 1)}' if lock.listings else ""
    text = f'{{\n  "format": {FORMAT},\n  "cases": {{\n{cases}\n  }}{listings}\n}}\n'
    old = path.read_bytes().replace(b"\r\n", b"\n") if path.is_file() else None
    if old == text.encode(errors="backslashreplace"):
        return False
    write_text(path, text)
    return True


def _cases(lock: Lock) -> Iterator[str]:
    """Yield the members of the JSON object `cases`, slot by slot."""
    slots: list[list[str]] = [[] for _ in range(_SLOTS)]
    for name in sorted({*lock.cases, *lock.removed, *lock.history}):
        slots[zlib.crc32(name.encode(errors="backslashreplace")) % _SLOTS].append(name)
    for number, names in enumerate(slots):
        for name in names:
            yield f"{_one_line(name)}: {_json(_fields(name, lock), 2)}"
        yield f'"{_SEPARATOR}{number:02}": null'


def _fields(name: str, lock: Lock) -> dict[str, Any]:
    """Return all that is stored under a case's name.

    A restricted case gets a `digest` of its entry, and its evidence is void if that does not fit.
    Otherwise git could merge two branches' lines into evidence for code that never ran together.
    """
    entry = lock.cases.get(name)
    fields = msgspec.to_builtins(entry) if entry else {}
    if entry and not entry.is_public:
        fields["digest"] = short_hash(fields)
    if name in lock.removed:
        fields["removed"] = lock.removed[name]
    if name in lock.history:
        fields["history"] = msgspec.to_builtins(lock.history[name])
    return fields


def _json(value: Any, depth: int, key: str = "") -> str:
    """Write JSON with four levels spread out, which gives each number and each file a line."""
    is_short = depth == 3 and key in _ON_ONE_LINE
    if depth == 4 or is_short or not value or not isinstance(value, dict | list):
        return _one_line(value)
    if isinstance(value, list):
        parts, ends = [_json(item, depth + 1) for item in value], "[]"
    else:
        keys = value if depth == 2 and "setup" in value else sorted(value)  # An entry has an order.
        parts, ends = [f"{_one_line(k)}: {_json(value[k], depth + 1, k)}" for k in keys], "{}"
    indent = "\n" + "  " * depth
    return f"{ends[0]}{indent}  " + f",{indent}  ".join(parts) + f"{indent}{ends[1]}"


def commits_of_values(blamed: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    """Return the commits that wrote each case's accepted values, from `git blame` of a lock."""
    commits: dict[str, set[str]] = {}
    own: set[str] = set()
    for line, commit in blamed:
        if start := re.fullmatch(r' {4}(".*"): \{\r?', line):
            own = commits.setdefault(json.loads(start[1]), set())
        elif '{"' in line and '"computed": ' in line:
            own.add(commit)
    return commits
