"""Write the spec that holds a paper's tables to the outputs that they were paired with."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from textwrap import shorten, wrap
from typing import Any

from repro.documents.cells import to_table
from repro.documents.folding import fold
from repro.documents.grid import Grid
from repro.documents.pairing import Basis, Match, Pair, Pairing, Units
from repro.documents.table import Cell, Table
from repro.harness.spec import draft
from repro.harness.spec.paper_tables import Readable, readable
from repro.readers.text import ReadError


@dataclass
class PaperDraft:
    """A spec in the making, and what there is to tell the user about it."""

    path: Path
    run_keys: Mapping[str, Any]
    paper: Path
    outputs: dict[str, Any] = field(default_factory=dict)
    unread: list[str] = field(default_factory=list)
    """The files that hold no table, each with the reason."""
    _names: dict[str, str] = field(default_factory=dict)
    """The spec's name for each output that is used."""
    _settled: dict[str, Readable] = field(default_factory=dict)
    _entries: list[str] = field(default_factory=list)
    _told: list[str] = field(default_factory=list)
    _unchecked: list[str] = field(default_factory=list)

    def readable_tables(self, grids: Sequence[Grid]) -> list[Readable]:
        """The paper's tables of numbers. The others are noted as not checked."""
        tables = []
        for grid in grids:
            try:
                tables.append(readable(grid, grids))
            except ReadError as error:
                self._unchecked.append(f"{_title(grid)}: {error}")
        return tables

    def add(self, published: Readable, pairing: Pairing, outputs: Mapping[str, Readable]) -> None:
        """Add a table's entries: one for each output that it was paired with."""
        title, count = _title(pairing.table.grid), len(pairing.table.cells)
        if not pairing.pairs:
            self._unchecked.append(f"{title}: no output fits its {count} numbers")
            return
        first = pairing.pairs[0].output
        published = published.with_brackets_of(self._settled.get(first, outputs[first]).table)
        remarks = list(_remarks(pairing, published.table))
        paired = sum(len(pair.cells) for pair in pairing.pairs)
        differ = paired - sum(pair.agreeing for pair in pairing.pairs)
        files = " and ".join(pair.output for pair in pairing.pairs)
        tail = f"; {differ} seem{'s' if differ == 1 else ''} to differ" if differ else ""
        self._told += [f"{title}: {paired} of {count} numbers pair with {files}{tail}"]
        self._told += [f"  {remark}" for remark in remarks]
        self._entries += [line for text in [title, *remarks] for line in _comment(text, "  ")]
        for pair in sorted(pairing.pairs, key=lambda pair: [a.place for a, _ in pair.cells[:1]]):
            name = self._output(pair, outputs[pair.output], published.table)
            self._entries += self._entry(published, pairing, pair, name)

    def _output(self, pair: Pair, output: Readable, published: Table) -> str:
        if pair.output not in self._names:
            output = self._settled[pair.output] = output.with_brackets_of(published)
            stem = re.sub(r"\W+", "_", f"{output.file.stem} {output.choice}".strip())[:60]
            taken = set(map(str.casefold, self.outputs))
            names = (f"{stem}_{n}" if n > 1 else stem for n in range(1, len(taken) + 2))
            name = self._names[pair.output] = next(n for n in names if n.casefold() not in taken)
            file = draft.relative(output.file, draft.folder_of(self.path, self.run_keys))
            keys = output.keys | _percent(pair, output.table)
            self.outputs[name] = {"file": file, **keys} if keys else file
        return self._names[pair.output]

    def _entry(self, published: Readable, pairing: Pairing, pair: Pair, name: str) -> list[str]:
        keys = {"file": draft.relative(self.paper, self.path.parent), **published.keys}
        keys |= {"prefix": name, **_percent(pair, published.table)}
        if pair.units is Units.HUNDREDFOLD:
            keys["scale"] = 100
        if pair.transposed:
            keys["transpose"] = True
        left_out = _left_out(published, pairing, pair)
        maps = [
            *_label_map("rows", pair.rows, pair.suggested_rows),
            *_label_map("columns", pair.columns, pair.suggested_columns),
        ]
        if not maps and not left_out:
            return [f"  - {draft.flow(keys)}"]
        lines = [f"{key}: {draft.flow(value)}" for key, value in (keys | left_out).items()] + maps
        return [f"  - {lines[0]}", *(f"    {line}" for line in lines[1:])]

    def summary(self, outputs: Mapping[str, Readable]) -> list[str]:
        """What paired, and every table, cell and file that did not."""
        return [
            *self._told,
            *(f"not checked: {text}" for text in self._unchecked),
            *(f"not used: {name}" for name in outputs if name not in self._names),
            *(f"not read: {text}" for text in self.unread),
        ]

    def text(self, source: str) -> str:
        unchecked = [line for text in self._unchecked for line in _comment(f"Not checked: {text}")]
        head = draft.head(source, {**self.run_keys, "outputs": self.outputs})
        return head + "\n".join(["tables:", *self._entries, *unchecked]) + "\n"


def _title(grid: Grid) -> str:
    caption = shorten(grid.caption, 60, placeholder="...")
    return f"Table {grid.number} ({caption})" if caption else f"Table {grid.number}"


def _comment(text: str, indent: str = "") -> list[str]:
    """A document's text as YAML comments, with nothing in it that could end one."""
    plain = "".join(character if character.isprintable() else " " for character in text)
    return [f"{indent}# {line}" for line in wrap(plain, 96, break_long_words=False)]


def _percent(pair: Pair, table: Table) -> dict[str, str]:
    has_signs = any(cell.unit == "%" for cell in table.cells)
    return {"percent": "points"} if has_signs and pair.units is not Units.AS_PRINTED else {}


def _where(cell: Cell) -> tuple[str, str]:
    return cell.row.name, cell.column.name


def _remarks(pairing: Pairing, table: Table) -> Iterator[str]:
    """What a person must look at. `table` is the published one, as the spec will read it."""
    names = dict(zip(pairing.table.cells, table.cells, strict=False))
    if unpaired := [names.get(cell, cell).name for cell in pairing.unpaired]:
        yield f"not paired, so they fail until they are mapped or ignored: {', '.join(unpaired)}"
    if unread := [str(piece) for piece in table.skipped if piece.may_be_result]:
        yield f"not read, so ignored and not checked: {'; '.join(unread)}"
    matches = [item for pair in pairing.pairs for item in (pair.rows | pair.columns).items()]
    guessed = (f"{name} = {match.name}" for name, match in matches if match.basis is Basis.POSITION)
    if by_position := ", ".join(dict.fromkeys(guessed)):
        yield f"paired by position only, so please confirm: {by_position}"


def _label_map(key: str, matches: Mapping[str, Match], suggested: Mapping[str, str]) -> list[str]:
    """The labels that differ. One that only the numbers speak for is left as a comment."""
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


def _left_out(published: Readable, pairing: Pairing, pair: Pair) -> dict[str, list[str]]:
    """`ignore` and `ignore_rows`: what the table's other outputs answer for, and what is unread.

    A cell that no output has stays with the pair that has its row and column, or else the first.
    """
    owners = {_where(cell): each for each in pairing.pairs for cell, _ in each.cells}
    table = published.table
    others = [cell for cell in table.cells if _owner(cell, owners, pairing) is not pair]
    unread = [piece for piece in table.skipped if piece.may_be_result]
    extra = {
        "ignore": [f"{piece.column}[{piece.row}]" for piece in unread if piece.column],
        "ignore_rows": [piece.row or piece.text for piece in unread if not piece.column],
    }
    wanted = {cell.name for cell in table.cells} - {cell.name for cell in others}
    for key, names in _ways_to_name(others):
        keys = {k: list(dict.fromkeys(v + names if k == key else v)) for k, v in extra.items()}
        options = replace(
            published.options, ignore=tuple(keys["ignore"]), ignore_rows=tuple(keys["ignore_rows"])
        )
        try:
            if {cell.name for cell in to_table(table.grid, options).cells} == wanted:
                break
        except ReadError:
            continue
    return {key: names for key, names in keys.items() if names}


def _owner(cell: Cell, owners: Mapping[tuple[str, str], Pair], pairing: Pairing) -> Pair:
    near = (p for p in pairing.pairs if cell.row.name in p.rows and cell.column.name in p.columns)
    return owners.get(_where(cell)) or next(near, pairing.pairs[0])


def _ways_to_name(cells: list[Cell]) -> Iterator[tuple[str, list[str]]]:
    """From the shortest, a panel's title, to the one that never names too much: cell by cell."""
    yield "ignore_rows", [(*cell.row.labels, cell.row.name)[0] for cell in cells]
    yield "ignore", [(*cell.column.labels, cell.column.name)[0] for cell in cells]
    yield "ignore_rows", [cell.row.name for cell in cells]
    yield "ignore", [cell.column.name for cell in cells]
    yield "ignore", [cell.name for cell in cells]
