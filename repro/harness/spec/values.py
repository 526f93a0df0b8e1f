"""Read typed values from nodes, and collect every problem on the way."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeVar

from repro.harness.errors import Place, Problem, nearest
from repro.harness.project.home import NO_HOME, Home
from repro.harness.spec.bands import NUMBER, parse_number
from repro.harness.spec.nodes import Invalid, Node

T = TypeVar("T")


@dataclass
class Source:
    """The file being read, and the problems of the whole registry so far."""

    file: Path | None
    problems: list[Problem] = field(default_factory=list)
    home: Home = NO_HOME
    _read: dict[tuple[object, Path], Any] = field(default_factory=dict)

    def once(self, read: Callable[[Path], T], path: Path) -> T:
        """`read(path)`, which is called once however many of this file's tables name the path."""
        if (read, path) not in self._read:
            self._read[read, path] = read(path)
        found: T = self._read[read, path]
        return found

    def place(self, line: int) -> Place:
        return Place(self.file, line)

    def report(self, line: int, message: str) -> None:
        self.problems.append(Problem(self.place(line), message))

    def attempt(self, label: str, read: Callable[..., T], node: Node, *more: Any) -> T | None:
        """`read(node, *more)`, or None once its fault is reported."""
        try:
            return read(node, *more)
        except ValueError as error:
            prefix = f"{label}: " if label else ""
            self.report(getattr(error, "line", 0) or node.line, f"{prefix}{error}")
            return None

    def keys(self, node: Node, known: Collection[str]) -> dict[str, Node]:
        """The known keys of a mapping; the others are reported."""
        entries = mapping(node)
        if "sheet" in entries and "table" in known and "table" not in entries:  # A former name.
            entries = {"table" if key == "sheet" else key: each for key, each in entries.items()}
        for key in (unknown := [key for key in entries if key not in known]):
            hint = nearest(key, known) or f"; the keys are {', '.join(known)}"
            self.report(entries[key].line, f"unknown key {key!r}{hint}")
        return {key: entries[key] for key in entries if key in known} if unknown else entries


def _wrong(node: Node, wanted: str) -> Invalid:
    found = {dict: "a mapping", list: "a list", type(None): "nothing; fill it in"}
    what = found.get(type(node.value)) or repr(node.value)[:80]
    return Invalid(f"expected {wanted}, found {what}", node.line)


def mapping(node: Node) -> dict[str, Node]:
    if not isinstance(node.value, dict):
        raise _wrong(node, "a mapping of `key: value`")
    return node.value


def items(node: Node) -> list[Node]:
    if not isinstance(node.value, list):
        raise _wrong(node, "a list")
    return node.value


def text(node: Node, wanted: str = "text") -> str:
    if not isinstance(node.value, str) or not node.value.strip():
        raise _wrong(node, wanted)
    if "\0" in node.value:
        raise Invalid(r"\0 in double quotes is a null character; use single quotes", node.line)
    return node.value.strip()


def texts(node: Node) -> tuple[str, ...]:
    return tuple(map(text, items(node)))


def file_beside(node: Node, source: Source) -> Path:
    """Return the path of a file that is named from the spec's folder, and is there."""
    path = (source.file.parent if source.file else Path.cwd()) / text(node)
    if not path.is_file():
        raise Invalid(f"there is no file {node.value} beside the spec", node.line)
    return path


def number(node: Node) -> Decimal:
    try:
        return parse_number(text(node, "a number"))
    except ValueError as error:
        raise Invalid(str(error), node.line) from None


def whole_number(node: Node, least: int, most: int) -> int:
    value = number(node)
    if value != int(value) or not least <= value <= most:
        raise _wrong(node, f"a whole number from {least} to {most:,}")
    return int(value)


def boolean(node: Node) -> bool:
    return choice(node, ("true", "false")) == "true"


def choice(node: Node, choices: Collection[str]) -> str:
    value = text(node)
    if value not in choices and value.lower() in choices:  # Such as Python's True.
        return value.lower()
    if value not in choices:
        hint = nearest(value, choices)
        raise Invalid(f"{value!r} is not one of {', '.join(choices)}{hint}", node.line)
    return value


def plain_data(node: Node) -> Any:
    """A parameter, typed by the rules of YAML 1.2: `1e-3` is a float, `no` is text, `010` is 10."""
    value = node.value
    if isinstance(value, dict):
        return {key: plain_data(item) for key, item in value.items()}
    if isinstance(value, list):
        return [plain_data(item) for item in value]
    if value is None or node.style in ("'", '"', "|", ">"):
        return value
    if value.lower() in ("true", "false"):
        return value.lower() == "true"
    if re.fullmatch(r"[-+]?\d+(_\d{3})*", value, re.ASCII):
        return int(value)
    if re.fullmatch(r"[-+]?\.(inf|nan)", value.lower()):
        return float(value.replace(".", ""))
    return float(value) if NUMBER.fullmatch(value) and value[-1] != "%" else value
