"""Read the rows of a section: their panels, their labels, and the errors under them."""

import re
from collections import Counter
from collections.abc import Sequence

from repro.documents import numbers
from repro.documents.folding import fold
from repro.documents.tables import notes
from repro.documents.tables.columns import (
    column_headings,
    contents,
    further_labels,
    header_levels,
    join_errors,
    leading_labels,
)
from repro.documents.tables.entries import UNPLACED, Body, Entry
from repro.documents.tables.grid import CAPTION
from repro.documents.tables.labels import label
from repro.documents.tables.rows import Row
from repro.documents.tables.sections import Section, is_pairs
from repro.documents.tables.table import Heading, Options, Skipped

_STATISTIC = re.compile(
    r"\W*(s\.?[ed]\.?|std|stdev|stderr|standard|robust|[tzp]|[tzp]_?(stat|val)\w*|ci|\d+ ?%"
    r"|range|iqr|conf\w*)(\W|_|$)",
    re.IGNORECASE,
)
"""Starts a label that names a statistic, such as `s.e.` or `95% CI`."""
_TICK = re.compile("[✓✔✗✘√✅❌]")
_UNFINISHED = re.compile(r".*(\b(of|in|for|and|to|per|the|with|by|x)|[×*#,&/-])")
"""A label that plainly goes on in the next line, as `Share of` does."""


def read_section(section: Section, body: Body, options: Options, delimited: bool) -> None:
    """Add a section's rows to `body`.

    If rows come out with equal labels, further columns are tried as labels until they differ.
    """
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
    held = contents(section)
    ignored = {
        column
        for column, labels in header_levels(section, list(held)).items()
        if set(map(fold, labels)) & set(map(fold, options.ignore))
    }
    labels = leading_labels(section, held, ignored) if section.body else []
    trial = _read_rows(section, labels, body.fork(), options)
    if repeats := _repeats(trial):
        grouped = 4 * repeats >= len(trial.entries)
        for more in further_labels(section, held, [*labels, *ignored], grouped):
            wider = _read_rows(section, sorted(labels + more), body.fork(), options)
            if not _repeats(wider):
                trial = wider
                break
    _drop_lone_unlabelled(trial)
    body.entries += trial.entries
    body.skipped += trial.skipped
    body.notes += trial.notes
    body.panel, body.unused = trial.panel, trial.unused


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
            body.entries.append(Entry(("", ""), labels, [(row, value)], {value.column: columns[0]}))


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


def _read_rows(section: Section, labels: list[int], body: Body, options: Options) -> Body:
    """Add a section's rows to `body`, with these columns as their labels.

    A row of errors joins the entry above it, and so does the rest of a wrapped label.
    """
    rows = section.body
    words = [_is_words(row, labels) for row in rows]
    values = {c for row, w in zip(rows, words, strict=True) if not w for c in row.boxes}
    named = {c for row in section.header[-1:] for c in row.boxes if c > max(labels, default=-1)}
    has_spans = any(box.width > 1 for row in section.header[-1:] for box in row.boxes.values())
    if values and not has_spans:
        values |= named
    columns = column_headings(section, sorted(values - set(labels)))
    corners = [" ".join(names).strip() for names in header_levels(section, labels).values()]
    last = max((index for index, is_words in enumerate(words) if not is_words), default=-1)
    centred = _centred_labels(rows, labels)
    bare_errors = any(_is_errors(row, labels) and not _own_labels(row, labels) for row in rows)
    above: Entry | None = None
    in_notes = False
    for index, row in enumerate(rows):
        if words[index]:
            following = rows[index + 1] if index < last else None
            in_notes = in_notes or notes.is_note(row.whole)
            if above and following and _is_errors(following, labels) and not row.unsplit:
                above.labels[-1] = f"{above.labels[-1]} {row.whole}"
            else:
                _read_words(row, following, in_notes, body)
                above = None
            continue
        in_notes = False
        boxes = [(row, box) for column, box in row.boxes.items() if column not in labels]
        own = _own_labels(row, labels)
        if above and _is_errors(row, labels):
            bracketed = options.round != "negative" and boxes[0][1].text[0] in "(["
            wraps = bracketed and _wraps(above, own, bare_errors)
            if wraps or not own:
                above.boxes += boxes
                for level, text in own.items():
                    above.labels[level] = f"{above.labels[level]} {text}".strip()
                continue
        texts = _with_names(_filled(row, labels, above, centred.get(row.index, {})), corners)
        if not labels:
            texts = [str(len(body.entries) + 1)]
        bare = bool(labels and row.numbers and not own and not row.above)
        above = Entry(body.panel, texts, boxes, columns, unlabelled=bare)
        body.entries.append(above)
        body.unused.clear()
    return body


def _is_words(row: Row, labels: list[int]) -> bool:
    """Say whether a row is a heading or a note."""
    right = [box for column, box in row.boxes.items() if column not in labels]
    if row.is_lone and labels:
        return True
    if row.unsplit or not right:
        return True
    if row.numbers or any(numbers.is_number(box.text) for box in right):
        return False
    if notes.is_note(row.whole):
        return True
    texts = {box.text for box in row.boxes.values()}
    heading = len(texts) == 1 and not numbers.is_value(right[0].text) and not row.above
    return heading and (right[0].width > 1 or len(right) > 1 or not notes.may_be_result(row.whole))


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


def _wraps(above: Entry, own: dict[int, str], bare_errors: bool) -> bool:
    """Say whether the label beside a row of errors is the end of the label above it."""
    if len(own) != 1 or any(box.text[0] in "([" for _, box in above.boxes):
        return False
    ((level, text),) = own.items()
    before = above.labels[level]
    if _STATISTIC.match(text) or text.startswith(before) or re.search(r"_(se|t|p)$", text):
        return False
    return bare_errors or not text[0].isupper() or bool(_UNFINISHED.fullmatch(before))


def _filled(row: Row, labels: list[int], above: Entry | None, centred: dict[int, str]) -> list[str]:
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
