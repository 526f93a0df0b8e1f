"""Keep a user's text from acting as anything but text."""

import re
from collections.abc import Sequence

_UNPRINTABLE = re.compile("[\0-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """Make one line in which control characters are spelt out, so that they control nothing."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def code_span(text: str) -> str:
    """Put text into a Markdown code span, where it marks up nothing."""
    text = inert(" ".join(text.split()))
    ticks, padding = _ticks(text, 1), " " if "`" in text else ""
    return f"{ticks}{padding}{text}{padding}{ticks}" if text else ""


def code_block(lines: Sequence[str]) -> str:
    """Put lines into a fenced Markdown block."""
    text = "\n".join(lines)
    return f"{_ticks(text, 3)}text\n{text}\n{_ticks(text, 3)}"


def table_row(cells: Sequence[str]) -> str:
    """Join cells into a row of a Markdown table, whatever pipes they hold."""
    return "| " + " | ".join(re.sub(r"(\\*)\|", r"\1\1\\|", cell) for cell in cells) + " |"


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
