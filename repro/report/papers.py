"""A paper's ledger in words, the same in the terminal, in Markdown and on the page."""

from collections.abc import Iterable, Iterator, Sequence
from textwrap import shorten
from typing import TYPE_CHECKING, NamedTuple

from repro.harness.judge.verdict import Agreement, Grade
from repro.paper.ledger import (
    Conclusion,
    LedgerEntry,
    Origin,
    PaperVerdict,
    RunSummary,
    TableLedger,
    conclude,
    count_results,
    whole_verdict,
)

if TYPE_CHECKING:
    from repro.paper.figures import FigureResult

VERDICT_WORDS = {
    Conclusion.REPRODUCED: "reproduced",
    Conclusion.MATCHES_OUTPUTS: "matches the outputs",
    Conclusion.MINOR_DIFFERENCES: "minor differences",
    Conclusion.DIFFERENCES: "differences",
    Conclusion.INCOMPLETE: "incomplete",
}
_RESULT_WORDS: dict[Agreement | Origin, tuple[str, str]] = {
    Agreement.AGREES: ("agrees", "agree"),
    Agreement.DIFFERS: ("differs", "differ"),
    Agreement.LAST_DIGIT: ("off in the last digit",) * 2,
    Origin.COPIED: ("copied",) * 2,
    Agreement.INCONCLUSIVE: ("inconclusive",) * 2,
    Agreement.NOT_FOUND: ("not found",) * 2,
    Agreement.UNREADABLE: ("unreadable",) * 2,
    Agreement.WAIVED: ("waived",) * 2,
}
"""For one number and for several, in the order in which they are counted."""
_FIGURE_WORDS = {"same": "same", "look": "look at it", "not_found": "not found"}
MISSES = (Agreement.DIFFERS, Agreement.LAST_DIGIT)
_MOST_NAMED = 3
_LONGEST_STEP = 60


class Exhibit(NamedTuple):
    """One row of the overview that opens a report."""

    title: str
    caption: str
    verdict: Conclusion | None
    """None if it decides nothing."""
    outcome: str
    detail: str
    """Counts, with no text of a user's."""
    sources: Sequence[str] = ()
    """The files that its numbers were found in, or the programs that made them."""
    anchor: str = ""


def counted(count: int, noun: str, rest: str = "") -> str:
    """Spell a count with its noun, and words after that: `1 table`, `2 sets of stars`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'} {rest}".strip()


def first_few(names: Iterable[str], most: int = _MOST_NAMED) -> list[str]:
    """List the first distinct names, and then how many more there are."""
    distinct = list(filter(None, dict.fromkeys(names)))
    more = len(distinct) - most
    return [*distinct[:most], f"and {more:,} more"] if more > 1 else distinct


def result_word(entry: LedgerEntry) -> str:
    return _RESULT_WORDS[Origin.COPIED if entry.is_copied else entry.result][0]


def results_text(entries: Iterable[LedgerEntry]) -> str:
    """Count numbers by result: `20 agree, 1 differs, 3 not found`."""
    counts = count_results(entries)
    found = ((counts[result], words) for result, words in _RESULT_WORDS.items())
    return ", ".join(f"{count:,} {words[count > 1]}" for count, words in found if count)


def marks_text(marks: Sequence[LedgerEntry], result: Agreement) -> list[str]:
    """Count the stars, the Yes/No cells and the other words that have this result."""
    nouns = {
        "stars": ("set", "of stars"),
        "yes_no": ("Yes/No cell", ""),
        "words": ("cell", "of words"),
        "label": ("number", "taken for row labels"),
    }
    counts = {kind: sum(m.kind == kind and m.result is result for m in marks) for kind in nouns}
    return [counted(count, *nouns[kind]) for kind, count in counts.items() if count]


def text_detail(paper: PaperVerdict) -> str:
    """Count the numbers of a file's text. Many are no results, so none is called not found."""
    traced = [e for e in paper.text if e.is_quoted or e.result is not Agreement.NOT_FOUND]
    rest = len(paper.text) - len(traced)
    ocr = "; read by OCR" if any(entry.ocr for entry in paper.text) else ""
    return (
        ", ".join(filter(None, [results_text(traced), f"{rest:,} not checked" * bool(rest)])) + ocr
    )


def table_detail(table: TableLedger) -> str:
    """Count all that a table holds."""
    if table.table is None:
        return results_text(table.numbers).removeprefix("1 ") or "it holds no numbers"
    parts = [results_text(table.numbers)]
    for result, word in (Agreement.DIFFERS, "different"), (Agreement.INCONCLUSIVE, "not checked"):
        if marks := marks_text(table.marks, result):
            parts.append(f"{word}: {', '.join(marks)}")
    if any(entry.ocr for entry in table.numbers):
        parts.append("read by OCR")
    return "; ".join(parts)


def _title(kind: str, number: str, paper: PaperVerdict, others: Iterable[str]) -> str:
    """Name an exhibit, with its file if another file has one of that number."""
    return f"{kind} {number}" + (f" of {paper.file}" if number in others else "")


def table_exhibit(table: TableLedger, paper: PaperVerdict, title: str) -> Exhibit:
    verdict = paper.verdict_on(table) if table.needs_check else None
    outcome = VERDICT_WORDS[verdict] if verdict else "waived" if table.numbers else "needs no check"
    sources = first_few(entry.file for entry in table.numbers)
    return Exhibit(title, table.caption, verdict, outcome, table_detail(table), sources)


def table_exhibits(
    papers: Sequence[PaperVerdict], anchor: str = ""
) -> Iterator[tuple[TableLedger, Exhibit]]:
    """Yield each table with its row. The names of their places on a page start with `anchor`."""
    for index, paper in enumerate(papers):
        others = {table.id for other in papers if other is not paper for table in other.tables}
        for position, table in enumerate(paper.tables):
            row = table_exhibit(table, paper, _title("Table", table.id, paper, others))
            yield table, row._replace(anchor=f"{anchor}-{index}-table-{position}")


def figure_exhibits(
    papers: Sequence[PaperVerdict], anchor: str = ""
) -> Iterator[tuple["FigureResult", Exhibit]]:
    """Yield each figure with its row."""
    for index, paper in enumerate(papers):
        others = {figure.id for other in papers if other is not paper for figure in other.figures}
        for position, figure in enumerate(paper.figures):
            verdict = Conclusion.REPRODUCED if figure.result == "same" else None
            title, word = _title("Figure", figure.id, paper, others), _FIGURE_WORDS[figure.result]
            link = f"{anchor}-{index}-figure-{position}"
            yield (
                figure,
                Exhibit(title, figure.caption, verdict, word, "", first_few([figure.file]), link),
            )


def text_exhibits(
    papers: Sequence[PaperVerdict], anchor: str = ""
) -> Iterator[tuple[PaperVerdict, Exhibit]]:
    """Yield each file that has numbers in its text, with a row for those."""
    for index, paper in enumerate(papers):
        quoted = [entry for entry in paper.text if entry.is_quoted]
        verdict = conclude(quoted, RunSummary(paper.run.was_run)) if quoted else None
        outcome = VERDICT_WORDS[verdict] if verdict else "decides nothing"
        caption = f"{len(quoted):,} quoted in the spec" if quoted else ""
        title, detail = "Text" + f" of {paper.file}" * (len(papers) > 1), text_detail(paper)
        if paper.text:
            yield (
                paper,
                Exhibit(title, caption, verdict, outcome, detail, (), f"{anchor}-{index}-text"),
            )


def exhibits(papers: Sequence[PaperVerdict], anchor: str = "") -> list[Exhibit]:
    """List a row for each table, each figure and each file's text."""
    kinds = table_exhibits, figure_exhibits, text_exhibits
    return [row for kind in kinds for _, row in kind(papers, anchor)]


def listed(entries: Iterable[LedgerEntry]) -> list[LedgerEntry]:
    """List the entries that a reader must see one by one, the worst first."""
    order = *MISSES, Agreement.INCONCLUSIVE, Agreement.UNREADABLE
    found = (
        entry
        for entry in entries
        if entry.result in order and entry.printed and not entry.is_copied
    )
    return sorted(found, key=lambda entry: order.index(entry.result))


def needs_a_look(entry: LedgerEntry) -> bool:
    """Say whether a number of the text is a miss, or is quoted and was not reproduced."""
    agrees = entry.result is Agreement.AGREES and not entry.is_copied
    return entry.result in MISSES or (entry.is_quoted and not agrees)


def place_of(entry: LedgerEntry) -> str:
    """Say where an entry stands in its table, or in the text."""
    if entry.sentence:
        return entry.where
    role = "" if entry.role in ("", "estimate") else entry.role.replace("_", " ")
    role = "in brackets" if role.startswith("unknown") else role
    return ", ".join(filter(None, [" / ".join(entry.row), " / ".join(entry.column), role]))


def comparison(entry: LedgerEntry) -> str:
    """Give the paper's number and the output's, and where that is."""
    said = f"paper {entry.printed}" + (f", output {entry.output}" if entry.output else "")
    about = [entry.found_in, f"times {entry.scale}" * bool(entry.scale), "read by OCR" * entry.ocr]
    about_text = ", ".join(filter(None, about))
    return (
        said + (f" ({about_text})" if about_text else "") + (f"; {entry.note}" * bool(entry.note))
    )


def table_remarks(table: TableLedger) -> Iterator[str]:
    """Yield what holds for many of a table's numbers: waivers, copying and changes of unit."""
    if table.table is None and table.needs_check:
        yield f"not read: {table.numbers[0].note}"
    entries = [*table.numbers, *table.marks]
    for why in dict.fromkeys(e.note for e in entries if e.result is Agreement.WAIVED):
        yield f"waived: {why}"
    if sources := first_few(entry.copied_from for entry in table.numbers):
        yield f"copied, not computed: the run read these numbers from {', '.join(sources)}"
    for scale in dict.fromkeys(filter(None, (entry.scale for entry in table.numbers))):
        count = counted(sum(entry.scale == scale for entry in table.numbers), "number")
        yield f"change of unit: for {count}, the output was multiplied by {scale}"
    if banded := sum(bool(e.check and e.check.grade is Grade.IN_BAND) for e in table.numbers):
        yield f"not as printed: {counted(banded, 'number')} only inside a band that the spec gives"
    if table.nearest and table.lacks_numbers:
        yield f"nearest output: {table.nearest}"


def tables_text(papers: Sequence[PaperVerdict]) -> str:
    """Say how many tables came out green: `3 of 5 tables reproduced`."""
    verdicts = [p.verdict_on(table) for p in papers for table in p.tables if table.needs_check]
    was_run = papers[0].run.was_run
    green = Conclusion.REPRODUCED if was_run else Conclusion.MATCHES_OUTPUTS
    count = verdicts.count(green)
    word = (
        "reproduced"
        if was_run
        else f"{'matches' if 1 in (count, len(verdicts)) else 'match'} the outputs"
    )
    return f"{count:,} of {counted(len(verdicts), 'table')} {word}"


def numbers_text(papers: Sequence[PaperVerdict]) -> str:
    """Count the numbers that decide the verdict, and the marks that differ."""
    read = (entry for paper in papers for entry in paper.deciding if entry.printed)
    entries = [entry for entry in read if entry.kind == "number"]
    parts = [f"of {counted(len(entries), 'number')}, {results_text(entries)}"] if entries else []
    tables = [table for paper in papers for table in paper.tables]
    if unread := sum(table.table is None and table.needs_check for table in tables):
        parts.append(f"{counted(unread, 'table')} could not be read")
    if marks := marks_text([mark for table in tables for mark in table.marks], Agreement.DIFFERS):
        parts.append(f"different: {', '.join(marks)}")
    return "; ".join(parts)


def run_text(papers: Sequence[PaperVerdict]) -> str:
    """Say whether the code was rerun, and whether that went well."""
    run = papers[0].run
    if not run.was_run:
        return "nothing was rerun"
    if not run.has_results:
        return "the code could not be run"
    said = "judged on an earlier run of the code" if run.reused else "the code was rerun"
    failed = len(run.failed_steps)
    return said + (f", and {counted(failed, 'step')} failed" if failed else "")


def unchecked_text(papers: Sequence[PaperVerdict]) -> str:
    """Count what decides nothing and was not checked: figures, numbers in the text, and marks."""
    figures = sum(figure.result != "same" for paper in papers for figure in paper.figures)
    text = [entry for paper in papers for entry in paper.text if not entry.is_quoted]
    misses = sum(entry.result in MISSES for entry in text)
    open_ones = sum(e.result not in (Agreement.AGREES, *MISSES) or e.is_copied for e in text)
    marks = [mark for paper in papers for table in paper.tables for mark in table.marks]
    parts = [counted(figures, "figure"), counted(open_ones, "number", "in the text")]
    said = f"not checked: {', '.join(parts + marks_text(marks, Agreement.INCONCLUSIVE))}"
    return (f"{counted(misses, 'number', 'in the text')} may differ; " if misses else "") + said


def verdict_line(papers: Sequence[PaperVerdict]) -> str:
    """Give the verdict on a paper in one line that can be read alone."""
    run = papers[0].run
    others = (
        counted(len(run.obstacles), "other problem") if run.obstacles and run.has_results else ""
    )
    parts = [
        tables_text(papers),
        numbers_text(papers),
        run_text(papers),
        others,
        unchecked_text(papers),
    ]
    return f"{VERDICT_WORDS[whole_verdict(papers)]}: {'; '.join(filter(None, parts))}"


def next_steps(papers: Sequence[PaperVerdict]) -> Iterator[str]:
    """Yield what a person should do about each kind of gap, the most pressing first."""
    run = papers[0].run
    tables = [(row.title, table) for table, row in table_exhibits(papers)]

    def where(*results: Agreement | Origin) -> str:
        having = (title for title, t in tables if count_results(t.deciding).keys() & set(results))
        return ", ".join(first_few(having, 6)).replace(", and", " and")

    if not run.has_results:
        yield "Get the code to run: no number could be checked."
        return
    if failed := first_few(
        shorten(step.name, _LONGEST_STEP, placeholder="...") for step in run.failed_steps
    ):
        yield f"Mend what failed ({', '.join(failed)}): later results may be missing or stale."
    if titles := where(Agreement.DIFFERS):
        yield (
            f"Compare the paper with the output where they differ ({titles}). If a number is held "
            "to the wrong output, correct its line under `located` in the spec."
        )
    if titles := where(Agreement.LAST_DIGIT):
        yield f"Check the rounding, or the software's version, for the last digits ({titles})."
    if titles := where(Origin.COPIED):
        yield f"Run the code that computes the copied numbers ({titles}), or `waive` them."
    if titles := where(Agreement.NOT_FOUND):
        yield (
            f"Some numbers were not found in the outputs ({titles}), which does not mean that they "
            "are wrong. Run the code that prints them, say under `located` where they are, or "
            "`waive` those that are no results."
        )
    if titles := where(Agreement.INCONCLUSIVE):
        yield f"Have the code print more digits where they are too few to decide ({titles})."
    if titles := where(Agreement.UNREADABLE):
        yield (
            f"Part of the paper could not be read ({titles}). Give it in another format, or "
            "check that part by eye and `waive` it."
        )
    if figures := sum(figure.result == "look" for paper in papers for figure in paper.figures):
        yield f"Look at {counted(figures, 'figure')} beside the run's images, in the HTML report."
