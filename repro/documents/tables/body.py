"""Read the rows of a section: their panels, their labels, and the errors under them."""

import re
from collections import Counter
from collections.abc import Sequence

from repro.documents import numbers
from repro.documents.folding import fold
from repro.documents.tables import notes
from repro.documents.tables.columns import column_headings, contents, header_levels, join_errors
from repro.documents.tables.entries import UNPLACED, Body, LabelledRow
from repro.documents.tables.grid import CAPTION, UNNAMED, Box
from repro.documents.tables.label_columns import further_labels, leading_labels, side_by_side
from repro.documents.tables.labels import label
from repro.documents.tables.rows import Row
from repro.documents.tables.sections import Section, is_pairs
from repro.documents.tables.table import Heading, Skipped, TableOptions

_STATISTIC = re.compile(
    r"\W*(s\.?[ed]\.?|std|stdev|stderr|standard|robust|[tzp]|[tzp]_?(stat|val)\w*|ci|\d+ ?%"
    r"|range|iqr|conf\w*)(\W|_|$)",
    re.IGNORECASE,
)
"""Starts a label that names a statistic, such as `s.e.` or `95% CI`."""
_P_VALUE = re.compile(r"[<>≤≥]? ?(0?[.·]\d+|1\.0+|\d(\.\d+)?[eE]-\d+)(\^\{)?[*∗†]*\}?")
_TICK = re.compile("[✓✔✗✘√✅❌]")
_UNFINISHED = re.compile(r".*(\b(of|in|for|and|to|per|the|with|by|x)|[×*#,&/-])")
"""A label that plainly goes on in the next line, as `Share of` does."""


def read_section(section: Section, body: Body, options: TableOptions, delimited: bool) -> None:
    """Add a section's titles and rows to `body`. `delimited` says that it is CSV or the like."""
    _read_titles(section, body)
    for row in section.header:
        if re.search(r"\d\.\d", row.stub):
            reason = "it stands above the labels"
            body.skipped.append(Skipped(label(row.stub), reason, row.line, label(row.stub)))
    if not section.body:
        return
    if is_pairs(section):
        _read_pairs(section, body)
        return
    if delimited and section.header:
        _skip_overlong(section, body)
    join_errors(section)
    for block in side_by_side(section):
        read = _with_best_labels(block, body, options)
        _drop_lone_unlabelled(read)
        body.entries += read.entries
        body.skipped += read.skipped
        body.notes += read.notes
        body.panel, body.unused = read.panel, read.unused


def _with_best_labels(section: Section, body: Body, options: TableOptions) -> Body:
    """Read a section's rows into a fork of `body`.

    If rows come out with equal labels, further columns are tried as labels until they differ.
    """
    held = contents(section)
    unwanted = set(map(fold, options.ignore))
    levels = header_levels(section, list(held)) if unwanted else {}
    ignored = {column for column, names in levels.items() if unwanted & set(map(fold, names))}
    labels = leading_labels(section, held, ignored) if section.body else []
    first = _Rows(section, labels, body.fork(), options).read()
    if repeats := _repeats(first):
        grouped = 4 * repeats >= len(first.entries)
        for more in further_labels(section, held, [*labels, *ignored], grouped):
            wider = _Rows(section, sorted(labels + more), body.fork(), options).read()
            if not _repeats(wider):
                return wider
    return first


def _repeats(body: Body) -> int:
    """Count the rows that have the labels of an earlier one."""
    return len(body.entries) - len({(*entry.panel, *entry.labels) for entry in body.entries})


def _read_titles(section: Section, body: Body) -> None:
    """Take each title as a panel's heading or as a note.

    One at the top of the table names a panel only if it says so.
    """
    titles = [(row, row.whole) for row in section.titles]
    titles += [(row, label(row.stub)) for row in section.header if notes.PANEL.match(row.stub)]
    for row, text in sorted(titles, key=lambda title: title[0].index):
        top = section.header[0].index if section.header else 0
        within = bool(body.entries) or row.index > top
        hides = notes.may_hide_results(text, True) and (within or notes.ends_in_results(text))
        if row.unsplit and hides:
            body.skip(row, UNPLACED, may_be_result=True)
        elif notes.is_note(text) or CAPTION.match(text):
            body.notes.append(text)
            body.skip(row, "a note" if within else "a title")
        elif within or notes.PANEL.match(text) or not section.header:
            body.head(row, text)
        else:
            body.notes.append(text)
            body.skip(row, "a title")


def _read_pairs(section: Section, body: Body) -> None:
    """Read rows of `name: value` pairs, as a table whose one column is `value`."""
    columns = {0: Heading(("value",), "value")}
    for row in section.body:
        boxes = list(row.boxes.values())
        if len(boxes) % 2 or any(numbers.is_number(box.text) for box in boxes[::2]):
            doubtful = notes.may_be_result(row.whole) and not notes.is_prose(row.whole)
            body.skip(row, UNPLACED if doubtful else "a note", doubtful)
            continue
        for name, value in zip(boxes[::2], boxes[1::2], strict=True):
            labels = [label(name.text).rstrip(":= ")]
            body.entries.append(
                LabelledRow(("", ""), labels, [(row, value)], {value.column: columns[0]})
            )


def _skip_overlong(section: Section, body: Body) -> None:
    """Skip the rows that have more cells than the header.

    A delimiter inside a cell shifts the rest of its row, so none of that row can be trusted.
    """
    reach = max(row.reach for row in section.header)
    kept = []
    for row in section.body:
        if max(row.boxes) >= reach and row.numbers and not notes.is_note(row.stub):
            extra = next(box.text for box in row.boxes.values() if box.column >= reach)
            reason = f"it has more cells than the header, from {extra!r} on"
            body.skip(row, reason, may_be_result=True, name=label(row.stub))
        else:
            kept.append(row)
    section.body = kept


class _Rows:
    """Reads a section's rows into a `Body`, with these columns as their labels."""

    def __init__(
        self, section: Section, labels: list[int], body: Body, options: TableOptions
    ) -> None:
        self.rows, self.labels, self.body, self.options = section.body, labels, body, options
        self.are_words = [_is_words(row, labels) for row in self.rows]
        self.columns = column_headings(section, self._value_columns(section.header[-1:]))
        self.corners = [" ".join(each).strip() for each in header_levels(section, labels).values()]
        self.centred = _centred_labels(self.rows, labels)
        self.has_bare_errors = any(
            _is_errors(row, labels) and not _own_labels(row, labels) for row in self.rows
        )
        self.above: LabelledRow | None = None
        """The entry that the next row may belong to."""
        self.opening = ""
        """The first line of the next entry's label."""

    def _value_columns(self, last_header: list[Row]) -> list[int]:
        """List the columns that hold a value in some row, or that the header names."""
        pairs = zip(self.rows, self.are_words, strict=True)
        values = {column for row, is_words in pairs if not is_words for column in row.boxes}
        named = [box for row in last_header for box in row.boxes.values()]
        if values and all(box.width == 1 for box in named):
            values |= {box.column for box in named if box.column > max(self.labels, default=-1)}
        return sorted(values - set(self.labels))

    def read(self) -> Body:
        last = max((n for n, is_words in enumerate(self.are_words) if not is_words), default=-1)
        in_notes = False
        for index, row in enumerate(self.rows):
            if not self.are_words[index]:
                in_notes = False
                self._take_values(row)
                continue
            following = self.rows[index + 1] if index < last else None
            in_notes = in_notes or notes.is_note(row.whole)
            if not self._takes_as_label(row, following):
                _read_words(row, following, in_notes, self.body)
                self.above = None
        return self.body

    def _takes_as_label(self, row: Row, following: Row | None) -> bool:
        """Join a row of words to the label above or below it, if it is a line of that label."""
        if row.unsplit or not self.labels:
            return False
        between = following is not None and _is_errors(following, self.labels)
        if self.above and (between or (row.is_lone and _closes(self.above.labels[-1], row.whole))):
            self.above.labels[-1] = f"{self.above.labels[-1]} {row.whole}"
            return True
        if following and following.numbers and row.is_lone and _closes(row.whole, following.stub):
            self.opening = row.whole
            return True
        return False

    def _take_values(self, row: Row) -> None:
        """Start an entry with a row, or add the row to the entry above as its errors."""
        boxes = [(row, box) for column, box in row.boxes.items() if column not in self.labels]
        own = _own_labels(row, self.labels)
        if self.above and self._qualifies(row, own, self.above):
            self.above.boxes += boxes
            for level, text in own.items():
                self.above.labels[level] = f"{self.above.labels[level]} {text}".strip()
            return
        texts = _filled(row, self.labels, self.above, self.centred.get(row.index, {}))
        texts = _with_names(texts, self.corners) or [str(len(self.body.entries) + 1)]
        texts[0], self.opening = f"{self.opening} {texts[0]}".strip(), ""
        bare = bool(self.labels and row.numbers and not own and not row.above)
        self.above = LabelledRow(self.body.panel, texts, boxes, self.columns, unlabelled=bare)
        columns = zip(self.corners, self.labels, strict=True)
        self.above.label_boxes = [(name, row.boxes[c]) for name, c in columns if c in row.boxes]
        self.body.entries.append(self.above)
        self.body.unused.clear()

    def _qualifies(self, row: Row, own: dict[int, str], above: LabelledRow) -> bool:
        """Say whether a row holds the errors or the p-values of the entry above it."""
        if not _is_errors(row, self.labels):
            is_bare = bool(self.labels) and not own and not row.above
            row.holds_p_values = is_bare and _are_p_values(row, above, self.body.announces_p_values)
            return row.holds_p_values
        first = next(box.text for column, box in row.boxes.items() if column not in self.labels)
        bracketed = self.options.round != "negative" and first[0] in "(["
        return not own or (bracketed and _wraps(above, own, self.has_bare_errors))


def _closes(first: str, second: str) -> bool:
    """Say whether a line closes a bracket that the line before it left open."""
    is_open = first.count("(") > first.count(")")
    return is_open and second.count(")") > second.count("(")


def _are_p_values(row: Row, above: LabelledRow, announced: bool) -> bool:
    """Say whether a row with no label and no brackets holds the p-values of the entry above.

    They lie between 0 and 1, each under an estimate. They follow its errors, unless the table
    has `announced` them.
    """
    taken = {box.column for _, box in above.boxes}
    if any(source.holds_p_values for source, _ in above.boxes) or not taken >= set(row.boxes):
        return False
    follows_errors = above.boxes[-1][0] is not above.boxes[0][0]
    return (follows_errors or announced) and all(map(_P_VALUE.fullmatch, row.rest))


def _is_words(row: Row, labels: list[int]) -> bool:
    """Say whether a row is a heading or a note."""
    right = [box for column, box in row.boxes.items() if column not in labels]
    if row.is_lone and labels:
        return True
    if row.unsplit or not right:
        return True
    if row.numbers or any(_holds_value(box) for box in right):
        return False
    if notes.is_note(row.whole):
        return True
    texts = {box.text for box in row.boxes.values()}
    heading = len(texts) == 1 and not numbers.is_value(right[0].text) and not row.above
    return heading and (right[0].width > 1 or len(right) > 1 or not notes.may_be_result(row.whole))


def _holds_value(box: Box) -> bool:
    """Say whether a box is a number, a count such as `297 firms`, or a sign that cannot be read."""
    is_count = box.width == 1 and numbers.read_worded(box.text) is not None
    return is_count or box.text == UNNAMED or numbers.is_number(box.text)


def _read_words(row: Row, following: Row | None, in_notes: bool, body: Body) -> None:
    """Take a row of words as a heading, as a note, or as a line that may hide results."""
    text = " ".join(dict.fromkeys(label(box.text) for box in row.boxes.values()))
    if numbers.is_blank(text):
        return
    doubtful = (row.unsplit or following is None) and notes.may_hide_results(text, row.unsplit)
    if doubtful and not (in_notes and not re.search(r"\w: +[-<\d.]*\d", text)):
        body.skip(row, UNPLACED, may_be_result=True)
    elif in_notes or following is None:
        body.notes.append(text)
        body.skip(row, "a note")
    else:
        body.head(row, text, outer=following.is_lone and not body.panel[0] and not body.entries)


def _own_labels(row: Row, labels: list[int]) -> dict[int, str]:
    """Return the labels that a row prints, by their level."""
    return {n: label(row.boxes[c].text) for n, c in enumerate(labels) if c in row.boxes}


def _is_errors(row: Row, labels: list[int]) -> bool:
    """Say whether a row holds only the errors of the row above, such as `(0.12) (0.30)`."""
    texts = [box.text for column, box in row.boxes.items() if column not in labels]
    readings = [reading for reading in map(numbers.read, texts) if reading]
    bracketed = all(text[0] in "([" or numbers.is_value(text) for text in texts)
    empty = any(text[0] in "([" for text in texts)
    return bracketed and (bool(readings) or empty) and all(r.is_error for r in readings)


def _wraps(above: LabelledRow, own: dict[int, str], bare_errors: bool) -> bool:
    """Say whether the label beside a row of errors is the end of the label above it."""
    if len(own) != 1 or any(box.text[0] in "([" for _, box in above.boxes):
        return False
    ((level, text),) = own.items()
    before = above.labels[level]
    if _STATISTIC.match(text) or text.startswith(before) or re.search(r"_(se|t|p)$", text):
        return False
    return bare_errors or not text[0].isupper() or bool(_UNFINISHED.fullmatch(before))


def _filled(
    row: Row, labels: list[int], above: LabelledRow | None, centred: dict[int, str]
) -> list[str]:
    """Return a row's labels.

    Those left empty before the first that is printed repeat the row above.
    """
    first = min(_own_labels(row, labels), default=len(labels))
    texts = []
    for level, column in enumerate(labels):
        box = row.boxes.get(column) or row.above.get(column)
        text = label(box.text) if box else centred.get(column, "")
        if not text and above and level < first and not _TICK.search(above.labels[level]):
            text = above.labels[level]
        texts.append(text)
    return texts


def _with_names(texts: list[str], corners: list[str]) -> list[str]:
    """Put the name of its column before a label that is only a tick: `Dropout ✓`."""
    named = zip(corners, texts, strict=True)
    return [f"{name} {text}".strip() if _TICK.fullmatch(text) else text for name, text in named]


def _centred_labels(rows: Sequence[Row], labels: list[int]) -> dict[int, dict[int, str]]:
    """Find the outer labels that are printed once for a group of rows between two rules.

    Return them by the index of each row in the group, and then by column.
    """
    groups: list[list[Row]] = []
    for row in rows:
        if row.ruled or not groups:
            groups.append([])
        groups[-1].append(row)
    found: dict[int, dict[int, str]] = {}
    for group in groups:
        for column in labels[:-1]:
            texts = [label(row.text(column)) for row in group if column in row.boxes]
            if len(texts) != 1:
                continue
            for row in group:
                found.setdefault(row.index, {})[column] = texts[0]
    return found


def _drop_lone_unlabelled(body: Body) -> None:
    """Skip the only row without a label, which must have lost it.

    Several such rows are a layout, and repeat the labels above them.
    """
    counts = Counter(entry.unlabelled for entry in body.entries)
    if counts[True] == 1 and counts[False] > 1:
        entry = next(entry for entry in body.entries if entry.unlabelled)
        if len(entry.labels) == 1:
            body.entries.remove(entry)
            for row in {row.index: row for row, _ in entry.boxes}.values():
                body.skip(row, "the row has no label", may_be_result=True)
