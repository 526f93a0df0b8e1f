"""The format of `repro.lock`: sorted JSON with one line for each fact. See docs/gate.md."""

import json
import math
import re
from decimal import Decimal
from pathlib import Path
from typing import Any

import msgspec

from repro.harness.errors import short_path
from repro.harness.files import write_text
from repro.harness.spec.bands import Band

FORMAT = 2
_CONFLICT = re.compile(
    rb"^<{7}[^\n]*\n(.*?)(?:^\|{7}[^\n]*\n.*?)?^={7}\r?\n(.*?)^>{7}[^\n]*\n?",
    re.MULTILINE | re.DOTALL,
)
_ON_ONE_LINE = ("libraries", "imports")


class LockError(Exception):
    """The lock cannot be used."""


class NewerLock(LockError):
    """The lock is whole, but this release cannot read it."""


class _Strict(
    msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False
):
    """Refuses a field that it does not know, and leaves out those that have their default."""


class Used(_Strict, frozen=True):
    """A result that only invariants use."""

    computed: int | float
    sd: float | None = None

    def __post_init__(self) -> None:
        _require_finite(self.computed, self.sd)


class Accepted(_Strict, frozen=True):
    """One published number: its bands, and what we computed."""

    published: Decimal | None
    low: Decimal
    high: Decimal
    computed: int | float | None
    """None only for a check by `is`."""
    ours: tuple[Decimal, Decimal] | None = None
    sd: float | None = None
    better: str = ""
    exactly: str = ""
    first: tuple[Decimal, Decimal] | None = None
    """The band when it was first accepted, if it has been widened since."""

    def __post_init__(self) -> None:
        edges = (self.low, self.high, self.published or self.low, *(self.ours or ()))
        if any(map(Decimal.is_nan, (*edges, *(self.first or ())))):
            raise ValueError("a number is NaN")
        if self.computed is None and not self.exactly:
            raise ValueError("a number has no computed value")
        _require_finite(self.computed, self.sd)

    @property
    def band(self) -> Band:
        return Band(self.published, self.low, self.high)


class Entry(_Strict, frozen=True):
    """One case, as it was when it passed."""

    file: str
    setup: dict[str, Any]
    numbers: dict[str, Accepted] = {}
    invariants: list[str] = []
    results: dict[str, Used] = {}
    data: dict[str, str] = {}
    data_content: dict[str, str] = {}
    """The digest that is blind to line ends, for data where that is another than `data`'s start."""
    libraries: dict[str, str] | None = None
    code: dict[str, str] | None = None
    if_present: dict[str, str] = {}
    imports: list[str] = []
    others: str = ""
    has_children: bool = False
    reason: str = ""

    @property
    def is_of_format_1(self) -> bool:
        """Such an entry stays as it is, even in a newer lock, until its case is accepted again."""
        return self.libraries is None


class Reason(_Strict, frozen=True):
    """A reason that was given, with the changes that it excused."""

    reason: str
    excused: list[str] = []


class Lock(_Strict, frozen=True):
    format: int
    cases: dict[str, Entry]
    removed: dict[str, str] = {}
    """The reason for each case that was taken out."""
    history: dict[str, list[Reason]] = {}
    """Every reason, oldest first, by the name of a case that may since have been removed."""
    listings: dict[str, dict[str, str]] = {}
    """What the `others` of a case stands for."""


EMPTY = Lock(FORMAT, {})


def _require_finite(*numbers: float | None) -> None:
    if not all(math.isfinite(number) for number in numbers if number is not None):
        raise ValueError("a number is NaN")


def read_lock(path: Path) -> Lock | None:
    """Read a lock of any format, or return None if there is none."""
    sides = read_sides(path)
    if len(sides) > 1:
        raise LockError(f"{short_path(path)} has a merge conflict; `repro accept` resolves it")
    return sides[0] if sides else None


def read_sides(path: Path) -> list[Lock]:
    """Read a lock, or both sides of one that git left in conflict."""
    try:
        content = path.read_bytes()
    except FileNotFoundError:
        return []
    except OSError as error:
        raise LockError(f"cannot read {short_path(path)}: {error.strerror}") from None
    if b"<<<<<<<" not in content or not _CONFLICT.search(content):
        return [parse_lock(content, short_path(path))]
    name = short_path(path)
    try:
        return [parse_lock(_CONFLICT.sub(side, content), name) for side in (rb"\1", rb"\2")]
    except LockError:  # git's markers may cut across entries, so that neither side is whole.
        if not (staged := _staged_sides(path)):
            raise
    return [parse_lock(side, name) for side in staged]


def _staged_sides(path: Path) -> list[bytes]:
    """Return our lock and theirs as git holds them during a merge, or nothing."""
    import subprocess

    commands = (["git", "cat-file", "blob", f":{stage}:./{path.name}"] for stage in (2, 3))
    try:
        return [
            subprocess.run(command, cwd=path.parent, capture_output=True, check=True).stdout
            for command in commands
        ]
    except (OSError, subprocess.CalledProcessError):
        return []


def parse_lock(content: bytes, name: str) -> Lock:
    """Parse a lock, and bring it to the present format."""
    try:
        raw = json.loads(content)
        version = raw.get("format") if isinstance(raw, dict) else None
        if isinstance(version, int) and version > FORMAT:
            raise NewerLock(f"{name} has format {version}; upgrade repro to read it")
        if version not in (1, FORMAT):
            raise ValueError("it has no known `format`")
        lock = msgspec.convert(raw, Lock)
    except (ValueError, OverflowError, RecursionError, msgspec.MsgspecError) as error:
        raise LockError(
            f"{name} is damaged ({error}); restore it from version control, "
            "or start it again with `repro accept --reason`"
        ) from None
    return lock if lock.format == FORMAT else _from_format_1(lock)


def _from_format_1(lock: Lock) -> Lock:
    """Format 1 kept only a case's last reason, which now starts its history."""
    reasons = lock.removed | {name: entry.reason for name, entry in lock.cases.items()}
    history = {name: [Reason(reason)] for name, reason in reasons.items() if reason}
    return Lock(FORMAT, lock.cases, lock.removed, history)


def write_lock(path: Path, lock: Lock) -> None:
    """Write the lock atomically, unless the file says the same already."""
    text = _spelt(msgspec.to_builtins(lock), 0) + "\n"
    if not path.is_file() or path.read_bytes().replace(b"\r\n", b"\n") != text.encode(
        errors="backslashreplace"
    ):
        write_text(path, text)


_one_line = json.JSONEncoder(sort_keys=True, ensure_ascii=False).encode


def _spelt(value: Any, depth: int, key: str = "") -> str:
    """Four levels are spread out, which gives each number and each file a line of its own."""
    is_short = depth == 3 and key in _ON_ONE_LINE
    if depth == 4 or is_short or not value or not isinstance(value, dict | list):
        return _one_line(value)
    if isinstance(value, list):
        parts, ends = [_spelt(item, depth + 1) for item in value], "[]"
    else:
        keys = sorted(value) if depth % 2 else value  # A structure keeps the order of its fields.
        parts, ends = [f"{_one_line(k)}: {_spelt(value[k], depth + 1, k)}" for k in keys], "{}"
    indent = "\n" + "  " * depth
    return f"{ends[0]}{indent}  " + f",{indent}  ".join(parts) + f"{indent}{ends[1]}"
