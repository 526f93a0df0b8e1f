"""Handle the comments, groups and macros of a LaTeX source. Lines keep their numbers."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from repro.documents.formats.latex.siunitx import with_printed_numbers
from repro.readers.text import ReadError

MAX_EXPANSION = 5_000_000
"""How many characters a document's macros may add to it."""
MAX_DEPTH = 20
_STEP_COST = 20
"""Each expansion counts as so many more characters, so that empty ones are limited too."""
_LONGEST_OPTION = 3_000
"""A `[` that is not closed within so many characters is text, and opens no argument."""

_COMMENT = re.compile(r"\\.|(?<=\d)%(?=[^\n%]*(?:%[^\n%]*){0,40}?(?:&|\\\\))|(%.*)")
"""An escape, a percent sign that was typed bare inside a row, or (group 1) a comment."""
_HIDDEN = re.compile(r"\\begin\{(comment|verbatim|lstlisting)\}|\\iffalse\b")
_BRACE = re.compile(r"\\.|[{}\[\]]", re.DOTALL)
_SPACE = re.compile(r"\s*")
_COMMAND = re.compile(r"\\([A-Za-z@]+|.)", re.DOTALL)
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|DeclareRobustCommand|newrobustcmd)\*?\s*"
    r"\{?\s*\\(?P<new>[A-Za-z@]+)\s*\}?\s*(?:\[(?P<count>\d)\])?"
    r"|\\[gex]?def\s*\\(?P<def>[A-Za-z@]+)\s*(?P<parameters>(?:#\d)*)"
)
"""The start of a macro's definition, up to its default argument or its body."""
_PROGRAMMING = re.compile(
    r"\\(?:if(?!mmode)|def\b|let\b|csname|expandafter|pgfmath|FP|[a-z]*@[a-z])"
)
"""Shows that a macro tests, counts or defines, and so cannot just be substituted."""
_INPUTS = ("input", "include", "subfile", "@@input", "expandableinput", "variable")
r"""The commands that include a file. `\variable` is from the package showyourwork."""
_LET_INPUT = re.compile(r"\\let\s*\\([A-Za-z@]+)\s*=?\s*\\(?:@@)?input\b")
r"""Gives `\input` another name, as the preambles for Stata's estout do."""
_OURS = {
    "sym",
    "input",
    "include",
    "caption",
    "label",
    "multicolumn",
    "multirow",
    "num",
    "thetable",
}
"""Commands that the readers know, and which keep that meaning if a document defines them again."""


def newlines(text: str) -> str:
    """Return only the newlines of a text, to stand in for it without moving later lines."""
    return "\n" * text.count("\n")


def without_comments(source: str) -> str:
    """Drop comments. A `%` after a digit and inside a row is an unescaped percent sign."""
    source = _COMMENT.sub(_uncommented, source)
    kept, at = [], 0
    while found := _HIDDEN.search(source, at):
        closing = rf"\\end\{{{found[1]}\}}" if found[1] else r"\\(fi|else)\b"
        end = re.compile(closing).search(source, found.end())
        if end is None:
            break
        kept += [source[at : found.start()], newlines(source[found.start() : end.end()])]
        at = end.end()
    return "".join(kept) + source[at:]


def _uncommented(found: re.Match[str]) -> str:
    if found[1]:
        return ""
    return r"\%" if found[0] == "%" else found[0]


def group(source: str, at: int, opening: str = "{") -> tuple[str | None, int]:
    """Return the content of the `{...}` or `[...]` that comes next, and where it ends.

    If none does, return None and `at`.
    """
    start = _skip_space(source, at)
    if source[start : start + 1] != opening:
        return None, at
    depth = 0
    end = len(source) if opening == "{" else start + _LONGEST_OPTION
    for found in _BRACE.finditer(source, start, end):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if depth <= 0 and found[0] == ("}" if opening == "{" else "]"):
            return source[start + 1 : found.start()], found.end()
    if opening == "[":
        return None, at
    raise ReadError("this { is never closed", source.count("\n", 0, start) + 1)


def arguments(source: str, at: int, shape: str) -> tuple[list[str], int]:
    """Read the arguments that `shape`, such as `[{{`, lists, and return where they end too.

    An optional one that is left out is empty.
    """
    found = []
    for opening in shape:
        content, at = group(source, at, opening)
        start = _skip_space(source, at)
        if content is None and opening == "{" and source[start : start + 1] not in "&}":
            token = _COMMAND.match(source, start)
            at = token.end() if token else start + 1
            content = source[start:at]
        found.append(content or "")
    return found, at


def shapes_by_command(commands: dict[str, str]) -> dict[str, str]:
    """Turn a table of shapes, each with its commands' names in one string, the other way round."""
    return {name: shape.strip() for shape, names in commands.items() for name in names.split()}


def line_breaks(source: str) -> list[int]:
    """List the places of a source's newlines, for `line_at`."""
    return [found.start() for found in re.finditer("\n", source)]


def line_at(breaks: list[int], place: int) -> int:
    """Return the line, counted from 1, that a place is on."""
    return bisect_left(breaks, place) + 1


def _skip_space(source: str, at: int) -> int:
    found = _SPACE.match(source, at)
    return found.end() if found else at


def constants(source: str) -> Iterator[tuple[str, str, int]]:
    """Yield the name, the body and the line of each macro that is defined with no arguments."""
    at, line = 0, 1
    while found := _DEFINITION.search(source, at):
        line += source.count("\n", at, found.start())
        body, at = group(source, found.end())
        if body and not found["count"] and not found["parameters"]:
            yield found["new"] or found["def"], body, line
        line += source.count("\n", found.start(), at)


@dataclass(frozen=True)
class _Macro:
    count: int
    default: str | None
    body: str


def expand(source: str, include: Callable[[str], str | None] | None = None) -> str:
    """Drop the comments, and replace the document's simple macros by what they stand for.

    `include` gives the source of the file that an `\\input` names, or None to leave it out. Macros
    that test, count or define are left as they are.
    """
    return with_printed_numbers(_Expander(include).run(without_comments(source), 0))


class _Expander:
    """Expands one document, and keeps the macros that it has defined so far."""

    def __init__(self, include: Callable[[str], str | None] | None) -> None:
        self.include = include
        self.macros: dict[str, _Macro] = {}
        self.inputs = set(_INPUTS)
        self.added = 0

    def run(self, source: str, depth: int) -> str:
        if depth > MAX_DEPTH or self.added > MAX_EXPANSION:
            raise ReadError(
                f"macros and inputs may nest {MAX_DEPTH} deep and add {MAX_EXPANSION:,} characters"
            )
        kept, at = [], 0
        while found := _COMMAND.search(source, at):
            text, end = self._replace(source, found, depth)
            kept += [source[at : found.start()], text]
            at = end
        return "".join(kept) + source[at:]

    def _replace(self, source: str, found: re.Match[str], depth: int) -> tuple[str, int]:
        """Return what the command that was found stands for, and where its arguments end."""
        name = found[1]
        if definition := _DEFINITION.match(source, found.start()):
            end = self._define(source, definition)
            text = "" if "thetable" not in definition[0] else source[found.start() : end]
            return text or newlines(source[found.start() : end]), end
        if alias := _LET_INPUT.match(source, found.start()):
            self.inputs.add(alias[1])
            return newlines(alias[0]), alias.end()
        is_redefined = name == "variable" and name in self.macros
        if self.include and name in self.inputs and not is_redefined:
            return self._input(source, found.end(), depth, self.include)
        if macro := self.macros.get(name):
            return self._substitute(macro, source, found, depth)
        return found[0], found.end()

    def _input(
        self, source: str, at: int, depth: int, include: Callable[[str], str | None]
    ) -> tuple[str, int]:
        """Return the expanded source of the file whose name comes next, and where that ends."""
        path, end = group(source, at)
        if path is None and (bare := re.compile(r"\s+([^\s{}\\]+)").match(source, end)):
            path, end = bare[1], bare.end()
        text = include(self.run(path or "", depth + 1).strip()) or ""
        self.added += len(text) + _STEP_COST
        return self.run(without_comments(text), depth + 1), end

    def _substitute(
        self, macro: _Macro, source: str, found: re.Match[str], depth: int
    ) -> tuple[str, int]:
        """Return the expanded body of a macro with its arguments, and where those end."""
        values, end = [], found.end()
        if macro.default is not None:
            given, end = group(source, end, "[")
            values.append(macro.default if given is None else given)
        more, end = arguments(source, end, "{" * (macro.count - len(values)))
        values += more
        text = re.sub(r"#([1-9])", lambda n: "".join(values[int(n[1]) - 1 :][:1]), macro.body)
        self.added += len(text) + _STEP_COST
        lost = source.count("\n", found.start(), end) - text.count("\n")
        return self.run(text, depth + 1) + "\n" * lost, end

    def _define(self, source: str, definition: re.Match[str]) -> int:
        """Keep a macro's definition if it is simple, and return where the definition ends."""
        name = definition["new"] or definition["def"]
        default, end = group(source, definition.end(), "[")
        body, end = group(source, end)
        count = int(definition["count"] or 0) + len(definition["parameters"] or "") // 2
        self.macros.pop(name, None)
        simple = body is not None and not _PROGRAMMING.search(body.replace(r"\@@input", ""))
        if simple and name not in _OURS and name not in _COMMAND.findall(body or ""):
            self.macros[name] = _Macro(count, default, (body or "").replace("\n", " "))
        return end
