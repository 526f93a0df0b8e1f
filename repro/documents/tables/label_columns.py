"""Choose the columns whose texts label a section's rows. All others hold values."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise, takewhile

from repro.documents import numbers
from repro.documents.tables import notes
from repro.documents.tables.columns import contents, header_levels
from repro.documents.tables.headers import are_years, is_ordered
from repro.documents.tables.labels import NUMBERING
from repro.documents.tables.rows import Row
from repro.documents.tables.sections import Section

_MOST_LABELS = 8
"""So many further columns are tried as labels."""
_COUNT = re.compile(r"n|obs\.?|observations|count|freq\.?|frequency", re.IGNORECASE)
_STATISTIC = re.compile(
    r"(mean|median|average|avg|s\.?[de]|std\.? ?(dev|err)\w*|estimate|coef\w*|effect|bias|r?mse"
    r"|accuracy|auc|f1|p[- ]?value|r\^?\{?[2²]\}?)\.?( ?\(.*\))?",
    re.IGNORECASE,
)
"""A heading that names a result, however round the numbers under it are."""
_NAMED_BY_DIGITS = re.compile(r"\d+/\d+|\d+ ?[A-Za-z]+|[<>≤≥] ?\d+ ?[A-Za-z]*|\d+\+")
"""A name that reads as a number, such as `60/40`, `3M` or `>65`."""


def leading_labels(section: Section, held: dict[int, list[str]], ignored: set[int]) -> list[int]:
    """Choose the columns that label the rows.

    They are the first column and the columns of names after it. If the first holds results, a
    column of names elsewhere serves, or none.

    Args:
        section: A header and its rows.
        held: What `columns.contents` returns for it.
        ignored: The columns that a spec ignores, which are never labels.
    """
    stub = section.body[0].stub_column
    first = held.get(stub, [])
    others = [column for column in held if column > stub and column not in ignored]
    corner = " ".join(header_levels(section, [stub])[stub]).strip()
    is_named_as_results = _COUNT.fullmatch(corner) or _STATISTIC.fullmatch(corner)
    may_be_results = is_named_as_results or not all(map(numbers.is_setting, first))
    if may_be_results and all(map(numbers.is_number, first)):
        for column in others:
            if _are_names(held[column]) and len(set(held[column])) == len(held[column]) > 1:
                return [column]
    if _holds_results(section, held, stub, corner):
        return []
    labels = [stub]
    groupings: list[int] = []
    for column in others[:-1]:
        if _are_names(held[column]):
            labels += [*groupings, column]
            groupings = []
        elif _groups_rows(section, column, held[column]):
            groupings.append(column)
        else:
            break
    return labels


def _are_names(texts: list[str]) -> bool:
    """Say whether texts are words. A few, or some that repeat, may look like `60/40`."""
    others = [text for text in texts if not notes.is_wordy(text)]
    if len(others) == len(texts) or all(map(numbers.is_flag, texts)):
        return False
    may_be_names = 2 * len(others) < len(texts) or _repeat(others)
    return may_be_names and all(map(_NAMED_BY_DIGITS.fullmatch, others))


def _groups_rows(section: Section, column: int, texts: list[str]) -> bool:
    """Say whether a column prints a round number once for each group of rows."""
    if any(column in row.above for row in section.body):
        return all(map(str.isdecimal, texts))
    rows = sum(bool(row.numbers) and not row.holds_errors for row in section.body)
    is_sparse = 2 * len(texts) <= rows and len(texts) > 1
    return is_sparse and all(notes.is_wordy(text) or numbers.is_setting(text) for text in texts)


def _holds_results(section: Section, held: dict[int, list[str]], stub: int, corner: str) -> bool:
    """Say whether the first column is one more column of results, so that no row has a label."""
    texts = held.get(stub, [])
    if not texts or not all(map(numbers.is_number, texts)):
        return False
    if all(NUMBERING.fullmatch(text) or re.fullmatch(r"[(\[].*[,;–-].*", text) for text in texts):
        return False
    if any(re.search(r"\d.*[*∗±(]|^\(.*\.", text) for text in texts):
        return True
    if _is_matrix(section, held, texts):
        return True
    if _STATISTIC.fullmatch(corner) and not _repeat(texts) and not _are_evenly_spaced(texts):
        return True
    if len(texts) > 1 and _has_heading_for_each_row(section):
        return not all(map(numbers.is_setting, texts))
    if all(numbers.is_chosen(text.lstrip("±")) for text in texts):
        return bool(_COUNT.fullmatch(corner)) and _are_counts(texts)
    if len(texts) == 1:
        return len(held) > 2 or bool(corner)
    is_index = bool(section.header) and not corner
    return not is_index and not _are_evenly_spaced(texts) and not _repeat(texts)


def _is_matrix(section: Section, held: dict[int, list[str]], first: list[str]) -> bool:
    """Say whether a section has no header, and nothing sets its first column apart as labels.

    Units, years and even steps do. So does order, if the numbers beside them are not all round.
    """
    if section.header or section.inherited or len(first) < 2:
        return False
    if not all(map(numbers.is_bare, first)) or are_years(first) or _are_evenly_spaced(first):
        return False
    others = [text for texts in held.values() if texts is not first for text in texts]
    if not others or not all(map(numbers.is_number, others)):
        return False
    return all(map(numbers.is_setting, others)) or not is_ordered(first)


def _has_heading_for_each_row(section: Section) -> bool:
    """Say whether each row of numbers stands alone under a heading, and so needs no label."""
    return all(
        above.is_lone and notes.is_wordy(above.stub)
        for above, row in pairwise(section.body)
        if row.numbers
    )


def _are_counts(texts: list[str]) -> bool:
    """Say whether whole numbers were counted: sizes that were chosen are round, or in order."""
    values = [int(digits) for text in texts if (digits := re.sub(r"\D", "", text))]
    in_order = len(values) > 1 and values in (sorted(values), sorted(values, reverse=True))
    return not in_order and any(value % 5 for value in values) and not _repeat(texts)


def _are_evenly_spaced(texts: list[str]) -> bool:
    """Say whether numbers go up or down in one step, as the points of a grid or of sections do."""
    if len(texts) < 3 or not all(re.fullmatch(r"[-−]?[0-9]*\.?[0-9]+", text) for text in texts):
        return False
    values = [Decimal(text.replace("−", "-")) for text in texts]
    steps = [after - before for before, after in pairwise(values)]
    return 3 * max(map(steps.count, set(steps[:3]))) >= 2 * len(steps) and all(steps)


def _repeat(texts: list[str]) -> bool:
    return 2 * len(set(texts)) <= len(texts)


def further_labels(
    section: Section, held: dict[int, list[str]], taken: list[int], grouped: bool
) -> Iterator[list[int]]:
    """Yield the sets of columns that may tell apart rows with equal labels, best first.

    Words lose nothing by becoming labels. Numbers would go unchecked, so they serve only where the
    rows are `grouped` and the numbers are settings, such as a sample size.
    """
    free = [column for column in held if column not in taken][:-1][:_MOST_LABELS]
    words = [column for column in free if all(map(notes.is_wordy, held[column]))]
    leading = list(takewhile(lambda c: c in words or _is_setting(section, c, held[c]), free))
    for columns in (words, leading if grouped and leading != words else []):
        yield from (columns[:count] for count in range(1, len(columns) + 1))


def _is_setting(section: Section, column: int, texts: list[str]) -> bool:
    """Say whether a column holds what the authors chose, such as sample sizes, and no results."""
    if any(column in row.boxes and len(row.rest) == 1 for row in section.body):
        return False
    if all(notes.is_wordy(text) or text.isdecimal() for text in texts) and any(
        map(notes.is_wordy, texts)
    ):
        return True
    if any(column in row.above for row in section.body):
        return True
    return all(map(numbers.is_setting, texts)) and _repeat(texts)


def side_by_side(section: Section) -> list[Section]:
    """Cut apart a long table that is set in blocks side by side, each with its own labels.

    The blocks have one width and one header. A section that is not such comes back whole.
    """
    held = contents(section)
    starts = [column for column, texts in held.items() if _are_names(texts)]
    widths = {after - before for before, after in pairwise([*starts, max(held, default=0) + 1])}
    if len(starts) < 2 or len(widths) > 1 or widths == {1} or starts[0] != min(held):
        return [section]
    blocks = [range(start, start + min(widths)) for start in starts]
    headers = {tuple(header_levels(section, block).values()) for block in blocks}
    names = [text for start in starts for text in held[start]]
    if len(headers) > 1 or len(set(names)) < len(names) or any(r.unsplit for r in section.body):
        return [section]
    blocks[0] = range(blocks[0].stop)
    blocks[-1] = range(blocks[-1].start, max(max(row.boxes) for row in section.body) + 1)
    return [
        Section(
            header=_within(section.header, block, start),
            body=_within(section.body, block, start),
            inherited=_within(section.inherited, block, start),
        )
        for block, start in zip(blocks, starts, strict=True)
    ]


def _within(rows: list[Row], block: range, stub_column: int) -> list[Row]:
    parts = ((row, {c: box for c, box in row.boxes.items() if c in block}) for row in rows)
    return [replace(row, boxes=boxes, stub_column=stub_column) for row, boxes in parts if boxes]
