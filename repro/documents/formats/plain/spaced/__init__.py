"""Read tables set out with spaces: aligned text, a console's output, or text from a PDF."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from repro.documents import numbers as printed
from repro.documents.formats.plain.delimited import RULE, Lines
from repro.documents.formats.plain.spaced.aligned import aligned_boxes
from repro.documents.formats.plain.spaced.counted import counted_boxes
from repro.documents.formats.plain.spaced.levels import with_levels
from repro.documents.formats.plain.spaced.pieces import words_of
from repro.documents.tables import notes
from repro.documents.tables.grid import CAPTION, GridRow, plain_row
from repro.documents.tables.labels import NUMBERING

_ODD_SPACE = re.compile(r"(?<!\d)[^\S ]|[^\S ](?!\d{3}(?!\d))")
"""A space of another kind, unless it sets off thousands."""
_PROMPT = re.compile(r"(\.|>|>>>|In \[\d+\]:) +[A-Za-z*/]")
"""A command at the prompt of Stata, R, Python or IPython."""
_R_STATISTIC = re.compile(
    r"([A-Za-z][-A-Za-z ]*): +((?:< ?)?-?[\d.]+(?:e[-+]\d+)?)"
    r"(?: +on +(\d+(?: and \d+)?) +(?:degrees of freedom|DF))?,?"
)
"""A statistic under a fit in R: `Residual standard error: 2.6 on 29 degrees of freedom`."""
_TWO_PAIRS = re.compile(r"\S[^:]*: +\S.*  \S[^:]*: +\S")
"""A line with two `name: value` pairs, as above a statsmodels summary."""
_TYPES = re.compile(r"(\s*<[a-z]{3,5}>)+\s*")
"""The line of types under a tibble's header: `<dbl> <chr>`."""
_STATISTIC = re.compile(
    r"(?:^|(?<=  ))([A-Za-z](?:[^\s=]| (?! ))*?) *= +(-?[\d.,]+(?:e[-+]\d+)?) *$"
)
"""A statistic at the end of a line of Stata's: `Number of obs = 74`."""


def spaced_tables(lines: Lines) -> Iterator[list[GridRow]]:
    """Yield the rows of each table in the text."""
    for block in _blocks([(n, _ODD_SPACE.sub(" ", text.expandtabs())) for n, text in lines]):
        pairs: list[GridRow] = []
        if any("-+-" in text for _, text in block):
            block, pairs = _without_stata_statistics(block)
            block = [(n, re.sub(r"(?<![^\s])\|(?!\S)|\|(?= *$)", " ", text)) for n, text in block]
        elif any("Pr(>" in text for _, text in block):
            block, pairs = _without_r_statistics(block)
        if any(text.strip() for _, text in block):
            yield spaced_rows(block)
        if pairs:
            yield pairs


def _without_stata_statistics(block: Lines) -> tuple[list[tuple[int, str]], list[GridRow]]:
    """Take `Number of obs = 74` and the like out of a table of Stata's.

    Return the lines that are left, and the statistics as the rows of another table.
    """
    kept, pairs = [], []
    for number, text in block:
        if found := _STATISTIC.search(text[-200:]):
            pairs.append(plain_row([f"{found[1]} =", found[2]], number))
            text = text[: len(text) - len(found[0])]
        kept.append((number, text))
    return (kept, pairs) if len(pairs) > 1 else (list(block), [])


def _without_r_statistics(block: Lines) -> tuple[list[tuple[int, str]], list[GridRow]]:
    """Take `Multiple R-squared: 0.83` and the like from under a fit of R's.

    Return the lines that are left, and the statistics as the rows of another table.
    """
    kept, pairs = [], []
    for number, text in block:
        if len(text) > 200 or _R_STATISTIC.sub("", text).strip() or not text.strip():
            kept.append((number, text))
            continue
        for name, value, degrees in _R_STATISTIC.findall(text):
            remark = f" (df = {degrees.replace(' and', ';')})" if degrees else ""
            pairs.append(plain_row([f"{name}:", value + remark], number))
    return (kept, pairs) if len(pairs) > 1 else (list(block), [])


def _blocks(lines: Lines) -> Iterator[list[tuple[int, str]]]:
    """Cut the lines into tables.

    A table ends at the next caption or command, or where another header follows a break.
    """
    block: list[tuple[int, str]] = []
    has_results = after_break = False
    for index, (number, text) in enumerate(lines):
        command = _PROMPT.match(text)
        if has_results and (
            command
            or (CAPTION.match(text.strip()) and "continued" not in text.lower())
            or (after_break and _opens_table(lines[index : index + 8], block))
        ):
            yield block
            block, has_results = [], False
        if not command:
            block.append((number, text))
            is_numbering = not NUMBERING.sub("", text).strip()
            has_results = has_results or (notes.has_results(text) and not is_numbering)
        after_break = not text.strip() or text.lstrip().startswith("====")
    yield block


def _opens_table(lines: Lines, block: Lines) -> bool:
    """Say whether a header that the table so far does not have comes before the next numbers."""
    texts = [text for _, text in lines if not RULE.fullmatch(text)]
    if not texts or not texts[0].strip() or notes.PANEL.match(texts[0].strip()):
        return False
    if _TWO_PAIRS.match(texts[0]):
        return True
    for text in texts[:4]:
        if _is_header(text):
            is_new = all(text.split() != other.split() for _, other in block[:12])
            return is_new and any(map(notes.has_results, texts[1:]))
        if notes.has_results(text) or not text.strip():
            return False
    return False


def _is_header(text: str) -> bool:
    """Say whether a line is set out in columns, and has mostly names in them and no fraction."""
    words = [word.text for word in words_of(text)]
    gaps = len(re.findall(r"\S  +\S|^ {4}|\|", text)) + (1 if text[:1] == " " and words[3:] else 0)
    names = [word for word in words[1:] if not printed.is_value(word)]
    has_fraction = any("." in word and printed.is_number(word) for word in words[1:])
    mostly_names = bool(names) and 2 * len(names) >= len(words) - 1
    return gaps > 1 and mostly_names and not has_fraction and not notes.is_note(text.strip())


def spaced_rows(lines: Lines) -> list[GridRow]:
    """Split lines by where their words stand, or by counting if they are not aligned."""
    rows: list[GridRow] = []
    texts, ruled = [], False
    for number, line in lines:
        text = re.sub(r"-{4,}|_{4,}", lambda rule: " " * len(rule[0]), line).rstrip()
        if RULE.fullmatch(line) or _TYPES.fullmatch(line):
            ruled = True
        elif text:
            rows.append(plain_row([" ".join(text.split())], number, ruled))
            texts.append(text)
            ruled = False
    placed = (
        with_levels(texts, aligned_boxes(texts)) if _is_aligned(texts) else counted_boxes(texts)
    )
    return [
        replace(row, boxes=tuple(boxes), unsplit=False) if boxes else row
        for row, boxes in zip(rows, placed, strict=True)
    ]


def _is_aligned(texts: Sequence[str]) -> bool:
    """Say whether most rows have wide gaps, or all end where an indented header does, as R's do."""
    results = [text.strip() for text in texts if notes.has_results(text) and text.split()[1:]]
    is_flush = len(set(map(len, texts))) == 1 and any(text[:2] == "  " for text in texts[:2])
    return 2 * sum("  " in text for text in results) >= len(results) or is_flush
