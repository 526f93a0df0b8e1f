"""The rules that say whether a row is a title, starts a header, or continues one."""

import re
from collections.abc import Sequence

from repro.documents import numbers
from repro.documents.tables import notes
from repro.documents.tables.grid import CAPTION
from repro.documents.tables.labels import NUMBERING, label
from repro.documents.tables.rows import Row

SAMPLE_ROWS = 30
"""How many rows near a possible header are looked at, to learn which columns hold numbers."""


def is_title(row: Row, marked: int) -> bool:
    """Say whether a row is a title. The format marks the first `marked` rows as the header."""
    if row.is_lone:
        return True
    has_fractions = any(_is_measure(text) for text in row.numbers)
    return bool(CAPTION.match(row.stub)) and row.index >= marked and not has_fractions


def _is_measure(text: str) -> bool:
    """Say whether a number is more than a count, a year or a size such as `7B`."""
    return not re.fullmatch(r"\d+ ?[%×A-Za-z]*", text)


def _may_name_column(text: str) -> bool:
    """Say whether a number may name a column: it has no stars and no error."""
    return not re.search(r"[*∗(±/]|\[.*\]", text)


def is_ordered(texts: Sequence[str]) -> bool:
    """Say whether numbers run one way, as years do, perhaps once under each spanner."""
    try:
        values = [float(re.sub(r"[ %×A-Za-z]+$", "", text).replace("−", "-")) for text in texts]
    except ValueError:
        return False
    run = list(dict.fromkeys(values))
    repeats = values == (run * len(values))[: len(values)]
    return len(run) > 1 and repeats and run in (sorted(run), sorted(run, reverse=True))


def is_first_header(rows: list[Row]) -> bool:
    """Say whether the first row is a header. A fragment of a table starts with its results."""
    row = rows[0]
    if are_pairs(rows):
        return False
    if not row.stub or row.is_numbering:
        return True
    if _starts_matrix(row, rows[1:]):
        return False
    if _is_like(row, rows[1:]) and not rows[1].ruled:
        return False
    if 2 * len(row.numbers) <= len(row.rest):
        return True
    if not rows[1:] or (not rows[1].stub and rows[1].numbers and rows[1].holds_errors):
        return bool(rows[1:]) and rows[1].is_numbering
    if rows[1].ruled and not all(other.ruled for other in rows[2:4] or [row]):
        return True
    return all(numbers.is_setting(text) or NUMBERING.fullmatch(text) for text in row.numbers)


def _starts_matrix(row: Row, below: list[Row]) -> bool:
    """Say whether a row has numbers alone, even in its corner, and they name no columns.

    They do if they are years, a count from 0, or round sizes in order above results that are not.
    """
    texts = [row.stub, *row.rest]
    if not below or not all(map(numbers.is_number, texts)) or _is_ruled_off(row, below):
        return False
    if texts == [str(count) for count in range(len(texts))] or are_years(texts):
        return False
    are_sizes = is_ordered(texts) and _are_round(texts)
    return not are_sizes or all(map(numbers.is_setting, below[0].numbers))


def are_years(texts: Sequence[str]) -> bool:
    """Say whether all the texts are years."""
    return all(re.fullmatch(r"(1[89]|20)\d\d", text) for text in texts)


def _is_like(row: Row, below: list[Row]) -> bool:
    """Say whether a row is results, with words, counts and fractions where the next two have them.

    Years, round numbers and numbers in order may name columns, so they show nothing.
    """
    if (
        _are_round(row.numbers)
        or len(below) < 2
        or (row.numbers == row.rest and is_ordered(row.numbers))
    ):
        return False
    return _kinds(row) == _kinds(below[0]) == _kinds(below[1])


def _are_round(texts: Sequence[str]) -> bool:
    """Say whether whole numbers are years, single digits, multiples of five or powers of two."""
    return all(re.fullmatch(r"(19|20)\d\d|\d|\d*[05]|16|32|64|128|256|512", t) for t in texts)


def _digits(row: Row) -> list[str]:
    return [re.sub(r"\D", "", text) for text in row.numbers]


def _kinds(row: Row) -> dict[int, tuple[bool, bool]]:
    """Say of each box whether it is a number, and whether it is more than a count."""
    found = {column: box.text in row.numbers for column, box in row.boxes.items()}
    return {c: (is_one, is_one and _is_measure(row.text(c))) for c, is_one in found.items()}


def are_pairs(rows: Sequence[Row]) -> bool:
    """Say whether the rows are `name: value` pairs, as above a statsmodels summary."""
    split = [row for row in rows if not row.is_lone][:3]
    pairs = all(row.stub.endswith((":", "=")) for row in split)
    return pairs and len(split) > 1 and all(_names_alternate(row) for row in split)


def heads_pairs(rows: Sequence[Row]) -> bool:
    """Say whether the first row is a title that is centred over `name: value` pairs."""
    wide = rows[1:] and len(rows[1].boxes) > 2
    return bool(wide) and not rows[0].stub and not rows[0].numbers and are_pairs(rows[1:])


def _names_alternate(row: Row) -> bool:
    """Say whether a row's boxes come in twos, of which the first is no number."""
    texts = [box.text for box in row.boxes.values()]
    return len(texts) % 2 == 0 and not any(map(numbers.is_number, texts[::2]))


def continues(header: list[Row], rows: list[Row], marked: int) -> bool:
    """Say whether the first of `rows` is one more row of the header."""
    row, below = rows[0], rows[1:]
    if row.index < marked or row.is_numbering or _ends_in_numbering(row):
        return True
    if not row.rest or not any(other.numbers for other in below):
        return False
    if row.numbers:
        return all(map(_may_name_column, row.numbers)) and _numbers_name_columns(header, row, below)
    return _words_name_columns(header, row, below, after_marked=header[-1].index == marked - 1)


def _ends_in_numbering(row: Row) -> bool:
    """Say whether a row's boxes end in `(1)`, `(2)`, `(3)` and so on."""
    texts = [box.text for box in row.boxes.values()][bool(row.stub and "(1)" not in row.stub) :]
    return len(texts) > 2 and all(text.endswith(f"({n})") for n, text in enumerate(texts, 1))


def _words_name_columns(header: list[Row], row: Row, below: list[Row], after_marked: bool) -> bool:
    """Say whether a row of words under the header belongs to it.

    Once the header tells the columns apart, a row of Yes and No does not, nor does a labelled row
    that stands under the header's rule or may hold misspelt numbers.
    """
    complete = is_complete(header, below)
    if _is_flags(row) and (complete or (row.stub and len(set(row.rest)) <= 2)):
        return False
    if not row.stub or not complete:
        return True
    if row.ruled or after_marked:
        return False
    return _is_ruled_off(row, below) or not any(map(_may_be_value, row.rest))


def _may_be_value(text: str) -> bool:
    """Say whether a text that is no number may be a result, as `3.l3` may and `2-year lag` not."""
    is_counted = numbers.read_worded(text) is not None or bool(re.search(r"\d[.,]\d", text))
    return notes.may_be_result(text) and (is_counted or not notes.is_wordy(text))


def _numbers_name_columns(header: list[Row], row: Row, below: list[Row]) -> bool:
    """Say whether a row of bare numbers under the header belongs to it, as years or sizes do."""
    whole, ordered = not any(map(_is_measure, row.numbers)), is_ordered(row.numbers)
    ruled_off = _is_ruled_off(row, below)
    above_labels = not row.stub and bool(below[0].stub)
    if is_complete(header, below):
        return above_labels and whole and (ruled_off or ordered)
    if not _has_gaps(header, below):  # Its labels repeat, as a frame's outer level does.
        repeats = whole and len(set(row.numbers)) < len(row.numbers) and not row.ruled
        return ordered and (above_labels or (repeats and _repeats_labels(header, row)))
    if ruled_off:
        return True
    words = len(row.rest) - len(row.numbers)
    if not row.stub:
        return whole or ordered or words >= len(row.numbers)
    is_series = whole and (len(set(row.numbers)) > 2 or _are_round(_digits(row)))
    in_order = ordered and (is_series or (not whole and _is_unlike(row, below)))
    return not row.ruled and (in_order or (whole and words > len(row.numbers)))


def _repeats_labels(header: list[Row], row: Row) -> bool:
    """Say whether a row starts its numbers again under each new label of the header."""
    return len(set(header[-1].rest)) > 1 and is_complete([*header, row], [row])


def _is_flags(row: Row) -> bool:
    return all(map(numbers.is_flag, row.rest))


def _is_ruled_off(row: Row, below: list[Row]) -> bool:
    """Say whether a rule stands under a row and not above it, in a table that has few rules."""
    return below[0].ruled and not row.ruled and not all(other.ruled for other in below[1:3])


def _is_unlike(row: Row, below: list[Row]) -> bool:
    """Say whether a row's numbers have other lengths than the numbers under them."""
    following = next(other for other in below if other.numbers)
    return max(map(len, row.numbers)) < min(map(len, following.numbers))


def number_columns(rows: Sequence[Row]) -> list[int]:
    """List the columns of estimates. Those that only hold their errors need no name."""
    readings = (
        (column, numbers.read(box.text))
        for row in rows
        for column, box in row.boxes.items()
        if column > row.stub_column
    )
    return sorted({column for column, reading in readings if reading and not reading.is_error})


def _has_gaps(header: Sequence[Row], below: Sequence[Row]) -> bool:
    """Say whether some column of numbers has no box of its own in the header."""
    own = {column for row in header for column, box in row.boxes.items() if box.width == 1}
    columns = number_columns(below)
    starts = {column for row in header for column in row.boxes}
    return not starts.issuperset(columns) or not own.intersection(columns)


def is_complete(header: Sequence[Row], below: Sequence[Row]) -> bool:
    """Say whether the header tells all the columns of numbers apart."""
    columns = number_columns(below)
    labels = {tuple(_label_over(row, column) for row in header) for column in columns}
    return len(labels) == len(columns) and all(map(any, labels))


def _label_over(row: Row, column: int) -> str:
    """Return the label that a header row gives a column."""
    if column in row.boxes:
        return label(row.boxes[column].text)
    for box in row.boxes.values():
        if box.column < column < box.column + box.width:
            return label(box.text)
    return ""


def is_new_header(rows: list[Row], at: int, header: list[Row]) -> bool:
    """Say whether the row at `at` starts another header, in place of `header`."""
    row, before = rows[at], rows[at - 1]
    if not row.rest or not header:
        return False
    under_results = bool(before.numbers) and not row.ruled
    if (
        row.is_numbering
        and under_results
        and _has_whole_errors(rows[max(at - SAMPLE_ROWS, 0) : at])
    ):
        return False
    if repeats_header(row, header):
        return len(row.rest) > 1 or bool(row.stub) or not row.numbers
    if row.numbers:
        return row.is_numbering and len(row.rest) > 1 and not under_results
    return _names_columns(row, rows[at + 1 : at + 5]) and _is_placed_as_header(row, before, header)


def repeats_header(row: Row, header: list[Row]) -> bool:
    """Say whether a row has the very texts of a row of the header."""
    return any(row.rest == other.rest and row.stub == other.stub for other in header)


def _names_columns(row: Row, below: list[Row]) -> bool:
    """Say whether a row of words gives different names to most columns of the numbers below."""
    if not any(other.numbers for other in below) or _is_flags(row):
        return False
    if len(set(row.rest)) == 1 or any(map(_is_result_in_words, row.rest)):
        return False
    columns = number_columns(below)
    return 2 * sum(bool(_label_over(row, column)) for column in columns) > len(columns)


def _is_result_in_words(text: str) -> bool:
    return numbers.starts_like_number(text) or bool(numbers.read_worded(text) and "=" not in text)


def _is_placed_as_header(row: Row, before: Row, header: list[Row]) -> bool:
    """Say whether a row of names stands where a header does, and not as a row of the body."""
    if not row.stub:
        is_set_off = row.ruled or before.is_lone or bool(before.numbers)
        return is_set_off and not row.above and not notes.is_note(row.rest[-1])
    same_corner = any(row.stub == other.stub for other in header)
    after_heading = before.is_lone and notes.PANEL.match(before.stub)
    return bool(same_corner or notes.PANEL.match(row.stub) or after_heading)


def _has_whole_errors(rows: Sequence[Row]) -> bool:
    """Say whether errors are printed with no decimals, so that `(1) (2)` may be a row of them."""
    errors = (row for row in rows if row.numbers and not row.is_numbering and row.holds_errors)
    return any("." not in "".join(row.numbers) for row in errors)
