"""`repro coverage`: list the tables and sentences of a paper whose numbers no case checks."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from textwrap import shorten

from repro.cli.common import paths_of
from repro.documents.prose.reading import read_prose
from repro.documents.tables.grid import Grid
from repro.harness.errors import UsageError
from repro.harness.spec.case import Case
from repro.harness.spec.coverage import (
    SentenceCoverage,
    TableCoverage,
    cover_sentences,
    cover_tables,
    paper_tables,
)
from repro.harness.spec.loading import load_cases
from repro.harness.spec.selecting import select
from repro.readers.text import ReadError
from repro.report.text import inert

_MOST_NAMES = 6
_LONGEST_SENTENCE = 400


def run(options: Namespace) -> int:
    """Print what is not checked, and the shares that are. Nothing is run, and the code is 0."""
    path = options.file
    if not path.is_file():
        raise UsageError(f"there is no file {path}")
    cases = _cases(options)
    try:
        prose, grids = read_prose(path), list(filter(_may_have_numbers, paper_tables(path)))
    except ReadError as error:
        raise UsageError(error.located(path)) from None
    tables = cover_tables(path, grids, [shape for case in cases for shape in case.shapes])
    sentences = cover_sentences(prose, cases)
    lines = [*_table_lines(tables), *_sentence_lines(sentences), *_shares(tables, sentences)]
    print("\n".join(map(inert, lines)))
    return 0


def _may_have_numbers(grid: Grid) -> bool:
    """Say whether a table has a digit, or has no text at all and so may be a picture."""
    texts = (box.text for row in grid.rows for box in row.boxes)
    return not grid.rows or any(letter.isdigit() for text in texts for letter in text)


def _cases(options: Namespace) -> Sequence[Case]:
    """Load the selected cases. A project that has no registry yet has none."""
    paths = paths_of(options)
    if not options.paths and not any(path.exists() for path in paths):
        return []
    return select(load_cases(paths), options.k, options.m)


def _table_lines(tables: Sequence[TableCoverage]) -> Iterator[str]:
    open_ones = [table for table in tables if table.fault or table.unchecked]
    if not open_ones:
        return
    yield "Tables with numbers that no case checks:"
    for table in open_ones:
        caption = f": {shorten(table.grid.caption, 80)}" if table.grid.caption else ""
        yield f"  Table {table.grid.number}{caption}"
        if table.fault:
            yield f"    not read: {table.fault}"
        elif not table.checked:
            yield f"    all of its {table.total:,}"
        else:
            names = table.unchecked
            more = ", ..." if len(names) > _MOST_NAMES else ""
            yield f"    {len(names):,} of {table.total:,}: {', '.join(names[:_MOST_NAMES])}{more}"
    yield ""


def _sentence_lines(sentences: Sequence[SentenceCoverage]) -> Iterator[str]:
    open_ones = [sentence for sentence in sentences if sentence.unchecked]
    if not open_ones:
        return
    yield "Sentences with numbers that no case checks:"
    for sentence in open_ones:
        yield f"  {sentence.where}: {shorten(sentence.text, _LONGEST_SENTENCE)}"
        yield f"    {'; '.join(sentence.unchecked)}"
    yield ""


def _shares(tables: Sequence[TableCoverage], sentences: Sequence[SentenceCoverage]) -> list[str]:
    in_tables = sum(table.checked for table in tables), sum(table.total for table in tables)
    quoted = sum(sentence.checked for sentence in sentences)
    in_text = quoted, quoted + sum(len(sentence.unchecked) for sentence in sentences)
    unread = sum(bool(table.fault) for table in tables)
    return [
        f"tables: {_share(*in_tables)}" + (f"; {unread} could not be read" if unread else ""),
        f"text: {_share(*in_text)}",
        f"in all: {_share(in_tables[0] + in_text[0], in_tables[1] + in_text[1])}",
    ]


def _share(checked: int, count: int) -> str:
    """Spell a share, rounded down so that 100% means all."""
    if not count:
        return "no numbers"
    return f"{checked:,} of {count:,} numbers checked ({100 * checked // count}%)"
