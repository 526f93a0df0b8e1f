"""Write the spec that holds a paper's tables to the outputs that they were paired with."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import shorten, wrap
from typing import Any

from repro.documents.folding import fold
from repro.documents.pairing import Basis, Match, Pair, Pairing, Units
from repro.documents.tables.grid import Grid
from repro.documents.tables.table import Skipped, Table
from repro.harness.results.names import extend
from repro.harness.spec import draft
from repro.harness.spec import paper_leftovers as leftovers
from repro.harness.spec.paper_tables import DraftTable, draft_table
from repro.readers.text import ReadError


@dataclass
class PaperDraft:
    """A spec in the making, and what there is to tell the user about it."""

    path: Path
    run_keys: Mapping[str, Any]
    paper: Path
    found: Mapping[str, DraftTable]
    """The outputs' tables, by the names that the pairings have for them."""
    outputs: dict[str, Any] = field(default_factory=dict)
    _used: set[str] = field(default_factory=set)
    _entries: list[str] = field(default_factory=list)
    _texts: list[str] = field(default_factory=list)
    _told: list[str] = field(default_factory=list)
    _unchecked: list[str] = field(default_factory=list)

    def published_tables(self, grids: Sequence[Grid]) -> list[DraftTable]:
        """Read the paper's tables of numbers, and note the others as not checked."""
        tables = []
        for grid in grids:
            try:
                tables.append(draft_table(grid, grids))
            except ReadError as error:
                self._unchecked.append(f"{_title(grid)}: {error}")
        return tables

    def add(self, published: DraftTable, pairing: Pairing) -> None:
        """Add a table's entries: one for each output that it was paired with."""
        title, count = _title(pairing.table.grid), len(pairing.table.cells)
        if not pairing.pairs:
            self._unchecked.append(f"{title}: no output fits its {count} numbers")
            return
        published = published.with_brackets_of(self.found[pairing.pairs[0].output].table)
        lines = leftovers.unread_lines(published.table)
        notes = [line for line in lines if leftovers.is_a_note(line, pairing, self.found)]
        remarks = list(_remarks(pairing, published.table, notes))
        self._told += [f"{title}: {_tally(pairing)}", *(f"  {remark}" for remark in remarks)]
        self._entries += [line for text in [title, *remarks] for line in _comment(text, "  ")]
        for pair in sorted(pairing.pairs, key=lambda pair: [a.place for a, _ in pair.cells[:1]]):
            name = self._add_output(pair, published.table)
            keys = self._keys(published, pair, name)
            self._entries += _entry(keys, leftovers.left_out(published, pairing, pair, notes), pair)
            for piece in leftovers.unread_cells(published.table):
                if leftovers.owner(piece.row, piece.column, pairing) is pair:
                    labels, text = leftovers.as_text(piece, pair, self.found[pair.output].table)
                    check = f"  {draft.flow(extend(name, labels))}: {draft.flow({'is': text})}"
                    self._texts.append(check)

    def _add_output(self, pair: Pair, published: Table) -> str:
        """Add an entry of `outputs`, and return its name.

        A file that serves two tables gets two names, so that each has results of its own.
        """
        output = self.found[pair.output]
        unknown = {cell.role for cell in output.table.cells if cell.role.is_unknown}
        if not unknown <= {cell.enclosure for cell in published.cells}:
            output = output.with_brackets_of(published)
        name = draft.output_name(f"{output.file.stem} {output.choice}".strip()[:60], self.outputs)
        file = draft.relative(output.file, draft.folder_of(self.path, self.run_keys))
        keys = output.keys | _percent(pair, output.table)
        self.outputs[name] = {"file": file, **keys} if keys else file
        self._used.add(pair.output)
        return name

    def _keys(self, published: DraftTable, pair: Pair, name: str) -> dict[str, Any]:
        keys = {"file": draft.relative(self.paper, self.path.parent), **published.keys}
        keys |= {"prefix": name, **_percent(pair, published.table)}
        if pair.units is Units.HUNDREDFOLD:
            keys["scale"] = 100
        if pair.transposed:
            keys["transpose"] = True
        return keys

    def summary(self) -> list[str]:
        """List what paired, and every table and cell that did not."""
        return [
            *self._told,
            *(f"not checked: {text}" for text in self._unchecked),
            *(f"not used: {name}" for name in self.found if name not in self._used),
        ]

    def text(self, source: str) -> str:
        """Return the whole spec as YAML."""
        lines = ["tables:", *self._entries]
        if self._texts:
            lines += ["# These cells are not numbers, so their text is compared.", "expect:"]
        lines += self._texts
        lines += [line for text in self._unchecked for line in _comment(f"Not checked: {text}")]
        head = draft.head(source, {**self.run_keys, "outputs": self.outputs})
        return head + "\n".join(lines) + "\n"


def _title(grid: Grid) -> str:
    caption = shorten(grid.caption, 60, placeholder="...")
    return f"Table {grid.number} ({caption})" if caption else f"Table {grid.number}"


def _tally(pairing: Pairing) -> str:
    paired = sum(len(pair.cells) for pair in pairing.pairs)
    differ = paired - sum(pair.agreeing for pair in pairing.pairs)
    files = " and ".join(pair.output for pair in pairing.pairs)
    tail = f"; {differ} seem{'s' if differ == 1 else ''} to differ" if differ else ""
    return f"{paired} of {len(pairing.table.cells)} numbers pair with {files}{tail}"


def _comment(text: str, indent: str = "") -> list[str]:
    """Write a document's text as YAML comments, with nothing in it that could end one."""
    plain = "".join(character if character.isprintable() else " " for character in text)
    return [f"{indent}# {line}" for line in wrap(plain, 96, break_long_words=False)]


def _percent(pair: Pair, table: Table) -> dict[str, str]:
    has_signs = any(cell.unit == "%" for cell in table.cells)
    return {"percent": "points"} if has_signs and pair.units is not Units.AS_PRINTED else {}


def _remarks(pairing: Pairing, table: Table, notes: list[Skipped]) -> Iterator[str]:
    """Yield what a person must look at. `table` is the published one, as the spec will read it."""
    names = dict(zip(pairing.table.cells, table.cells, strict=False))
    if unpaired := [names.get(cell, cell).name for cell in pairing.unpaired]:
        yield f"not paired, so they fail until they are mapped or ignored: {', '.join(unpaired)}"
    for line in leftovers.unread_lines(table):
        fate = "ignored and not checked" if line in notes else "an error until it is ignored"
        yield f"not read, so {fate}: {line}"
    matches = [item for pair in pairing.pairs for item in (pair.rows | pair.columns).items()]
    guessed = (f"{name} = {match.name}" for name, match in matches if match.basis is Basis.POSITION)
    if by_position := ", ".join(dict.fromkeys(guessed)):
        yield f"paired by position only, so please confirm: {by_position}"


def _entry(keys: dict[str, Any], left_out: dict[str, list[str]], pair: Pair) -> list[str]:
    """Write one item of `tables`, on one line if it is simple."""
    maps = [
        *_label_map("rows", pair.rows, pair.suggested_rows),
        *_label_map("columns", pair.columns, pair.suggested_columns),
    ]
    if not maps and not left_out:
        return [f"  - {draft.flow(keys)}"]
    lines = [f"{key}: {draft.flow(value)}" for key, value in (keys | left_out).items()] + maps
    return [f"  - {lines[0]}", *(f"    {line}" for line in lines[1:])]


def _label_map(key: str, matches: Mapping[str, Match], suggested: Mapping[str, str]) -> list[str]:
    """Write `rows` or `columns` for the labels that differ.

    A pair that only the numbers speak for is left as a comment.
    """
    lines = [
        f"  {draft.flow(name)}: {draft.flow(match.name)}"
        + ("" if match.basis is Basis.SAME else f"  # {match.basis}")
        for name, match in matches.items()
        if fold(name) != fold(match.name)
    ]
    offers = [
        f"  # {draft.flow(name)}: {draft.flow(other)}  # same numbers; is it the same {key[:-1]}?"
        for name, other in suggested.items()
    ]
    return [f"{key}:" if lines else f"# {key}:", *lines, *offers] if lines or offers else []
