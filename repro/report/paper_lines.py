"""A paper's ledger as lines of text, for the terminal and for pytest."""

from collections.abc import Iterator, Sequence
from textwrap import shorten

from repro.paper.ledger import LedgerEntry, PaperVerdict, RunSummary, TableLedger
from repro.report import papers as words

_MOST_MISSES = 5
_MOST_FILES = 8
_LONGEST_CAPTION = 60


def ledger_lines(papers: Sequence[PaperVerdict]) -> Iterator[str]:
    """Yield each table with its first misses, then how the run went, then what to do next."""
    for paper in papers:
        if papers[1:]:
            yield f"{paper.file}: {words.VERDICT_WORDS[paper.verdict]}"
        for table in paper.tables:
            yield from _table_lines(table, paper)
        misses = [entry for entry in paper.text if words.needs_a_look(entry)]
        if misses:
            yield f"Text: {words.text_detail(paper)}"
            yield from _entry_lines(misses)
    yield from run_lines(papers[0].run)
    yield from (f"next: {step}" for step in words.next_steps(papers))


def _table_lines(table: TableLedger, paper: PaperVerdict) -> Iterator[str]:
    row = words.table_exhibit(table, paper, f"Table {table.id}")
    caption = shorten(table.caption, _LONGEST_CAPTION, placeholder="...")
    sources = f"; from {', '.join(row.sources)}" if row.sources else ""
    yield f"{row.title}{f' ({caption})' if caption else ''}: {row.outcome}; {row.detail}{sources}"
    yield from _entry_lines(words.listed(table.deciding))
    yield from (f"    {remark}" for remark in words.table_remarks(table))
    if table.accepting_line and table.lacks_numbers:
        yield f"    if that is it, add under `located`: {table.accepting_line}"


def _entry_lines(entries: Sequence[LedgerEntry]) -> Iterator[str]:
    for entry in entries[:_MOST_MISSES]:
        place = shorten(words.place_of(entry), 100, placeholder="...")
        yield f"    {words.result_word(entry)}: {place}: {words.comparison(entry)}"
    if more := entries[_MOST_MISSES:]:
        yield f"    and {len(more):,} more, which the HTML and JSON reports list"


def run_lines(run: RunSummary) -> Iterator[str]:
    """Yield what the run started from, what could not be read, and what stood in the way."""
    for label, names in ("data read", run.data_read), ("data not read", run.data_not_read):
        if names:
            yield f"{label}: {', '.join(words.first_few(names, _MOST_FILES))}"
    unread = (f"output not read: {name}: {why}" for name, why in run.unread.items())
    yield from words.first_few(unread, _MOST_FILES)
    yield from run.notes
    for step in run.failed_steps:
        yield f"step failed: {step.name}"
        yield from (f"    | {line}" for line in step.error.splitlines())
        yield from (f"    {line}" for line in step.advice.splitlines())
    yield from (line for obstacle in run.obstacles for line in obstacle.splitlines())
