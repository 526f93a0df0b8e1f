"""Split a log at its echoed commands, so that code is never taken for a result."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from repro.documents.formats.console import smcl
from repro.documents.formats.console.parts import CommandOutput, one_line

_Lines = list[tuple[int, str]]


class Prompt(NamedTuple):
    """How a program echoes the commands that it runs."""

    sign: re.Pattern[str]
    """Matches a line that shows the log to have this prompt."""
    first: re.Pattern[str]
    """Matches the prompt before a command."""
    further: re.Pattern[str]
    """Matches the prompt before each further line of a command."""


def _prompt(sign: str, first: str, further: str) -> Prompt:
    return Prompt(re.compile(f"^(?:{sign})", re.MULTILINE), re.compile(first), re.compile(further))


_STATA = _prompt(r"\. +[A-Za-z*/#]", r"\.(?: |$)|: |-> +(?!.* = )", r" *\d+\.(?: |$)")
PROMPTS = (
    _STATA,
    _prompt(r">>> \S|In \[\d+\]: ", r">>>(?: |$)|In \[\d+\]:", r" *\.\.\.:?(?: |$)"),
    _prompt(
        r"R?> +(?:#|[\w.$:]+ ?(?:\(|<-|=|%>%|\|>)|[A-Za-z][\w.$]*$)", r"R?>(?: |$)", r"\+(?: |$)"
    ),
    _prompt(r"(?i:\d+ +(?:proc|data) \w.*;)", r"\d+ +(?=\D.*; *$)", r"\d+ +(?=\D.*; *$)"),
    _prompt(r"\? (?:open|nulldata|ols|series|scalar|eval|smpl) \S", r"\? ", r">(?: |$)"),
)
"""Those of Stata, Python, R, SAS and gretl. A log has the first whose sign it shows."""
_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\x1b\]8;[^\a\x1b]*(?:\a|\x1b\\)|[\ufeff\u200b\0\f]")
"""A terminal's colours and links, and characters that print nothing."""
_KNITTED = re.compile(r"(?:##|#>)(?: |$)")
"""What knitr puts before each line of output."""
_SAS_LINES = str.maketrans("ƒ‚ˆ", "-|+")
"""The characters that SAS's own font shows as lines."""
_RESULT_PROMPT = re.compile(r"^Out\[\d+\]: ?", re.MULTILINE)


def outputs(text: str, first_line: int, command: str) -> Iterator[CommandOutput]:
    """Yield what each command of a log printed. `command` made what precedes the first prompt."""
    shown = _shown_lines(text)
    lines = list(enumerate(shown, first_line))
    if all(_KNITTED.match(line) for line in shown if line.strip()):
        lines = [(number, line[3:]) for number, line in lines]
    whole = "\n".join(line for _, line in lines)
    prompt = next((each for each in PROMPTS if each.sign.search(whole)), None)
    if prompt is _STATA:
        lines = _unwrapped(lines)
    for echo, printed in _split(lines, prompt) if prompt else [([], lines)]:
        if any(line for _, line in printed):
            texts = [line.expandtabs().rstrip() for _, line in printed]
            yield CommandOutput(
                one_line(" ".join(echo).replace("///", " ")) or command,
                texts,
                [n for n, _ in printed],
            )


def _shown_lines(text: str) -> list[str]:
    """List the lines as a terminal shows them. A carriage return starts its line again."""
    text = _RESULT_PROMPT.sub("", _ESCAPES.sub("", text)).replace("\xa0", " ")
    if "ƒƒƒ" in text:
        text = text.translate(_SAS_LINES)
    lines = text.split("\n" if "\n" in text else "\r")
    if "\r" in text:
        lines = [line.rstrip("\r").rpartition("\r")[2] for line in lines]
    return list(map(smcl.rendered, lines)) if smcl.is_smcl(text) else lines


def _unwrapped(lines: _Lines) -> _Lines:
    """Join the lines that Stata broke at the edge of its window, and went on with after `> `."""
    pieces: list[tuple[int, list[str]]] = []
    for number, line in lines:
        if line[:2] in ("> ", ">") and pieces:
            pieces[-1][1].append(line[2:])
        else:
            pieces.append((number, [line]))
    return [(number, "".join(texts)) for number, texts in pieces]


def _split(lines: _Lines, prompt: Prompt) -> Iterator[tuple[list[str], _Lines]]:
    """Yield the lines of each command, without their prompts, and the lines that follow it."""
    echo: list[str] = []
    printed: _Lines = []
    for number, line in lines:
        if echo and not printed and (found := prompt.further.match(line)):
            echo.append(line[found.end() :])
        elif echo and not printed and echo[-1].endswith(" \\"):  # gretl prints no prompt here.
            echo[-1:] = [echo[-1][:-1], line]
        elif found := prompt.first.match(line):
            yield echo, printed
            echo, printed = [line[found.end() :]], []
        else:
            printed.append((number, line))
    yield echo, printed
