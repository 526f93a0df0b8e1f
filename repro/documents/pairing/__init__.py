"""Pair a paper's tables with the tables that its programs wrote.

Numbers help to choose which output goes with which table. Within a pair, cells go together by
their labels alone (`labels`), so a wrong number is compared and fails.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from repro.documents.folding import fold
from repro.documents.pairing.candidates import Block, Candidate, Units, agree, candidates
from repro.documents.pairing.labels import MOST_COMPARISONS, Basis, Match, Spelling, squeezed
from repro.documents.tables.table import Cell, Table

__all__ = ["Basis", "Match", "Pair", "Pairing", "Units", "pair_tables"]

_SHORTLIST = 6
"""How many outputs are weighed for a table: so many by their numbers, and so many by labels."""
_REUSE_SHARE = 0.6
"""An output serves a second table only if this share of their numbers agree."""
_HINT_WEIGHT, _TRANSPOSED_WEIGHT = 0.1, 0.99
"""Both only break near ties: for a like caption or file name, and against transposing."""


@dataclass(frozen=True)
class Pair:
    """One output, and the cells of a published table that are compared with it."""

    output: str
    rows: dict[str, Match]
    columns: dict[str, Match]
    """By the published name."""
    cells: tuple[tuple[Cell, Cell], ...]
    """Each published cell with the output's."""
    agreeing: int
    units: Units
    transposed: bool
    """Whether the output's rows are the paper's columns. `rows` then names its columns."""
    suggested_rows: dict[str, str]
    suggested_columns: dict[str, str]
    """Labels left over on both sides whose numbers agree. They are for a person to confirm."""


@dataclass(frozen=True)
class Pairing:
    """A published table, with one pair or one for each panel, or with none."""

    table: Table
    pairs: tuple[Pair, ...] = ()

    @property
    def unpaired(self) -> list[Cell]:
        paired = {cell for pair in self.pairs for cell, _ in pair.cells}
        return [cell for cell in self.table.cells if cell not in paired]


@dataclass(frozen=True)
class _Offer:
    """One way to pair the published table at `place` with an output."""

    place: int
    output: str
    candidate: Candidate
    is_transposed: bool
    hint: float


def pair_tables(
    published: Sequence[Table], outputs: Mapping[str, Table], spelling: Spelling = fold
) -> list[Pairing]:
    """Pair each published table with the outputs that fit it, the best fits first.

    `outputs` has each table under the name of its file. `spelling` gives labels that mean the same
    one key. An output serves a second table only if most of their numbers agree.
    """
    blocks = {name: Block(table, table.cells) for name, table in outputs.items()}
    pairings = [Pairing(table) for table in published]
    offers = [o for n, each in enumerate(pairings) for o in _offers(n, each, blocks, spelling)]
    used: set[str] = set()
    while offers := [offer for offer in offers if _worth(offer, used)]:
        best = max(offers, key=lambda offer: _worth(offer, used))
        pairing = pairings[best.place]
        pairing = pairings[best.place] = replace(pairing, pairs=(*pairing.pairs, _pair(best)))
        used.add(best.output)
        offers = [offer for offer in offers if offer.place != best.place]
        if best.candidate.cells:
            offers += _offers(best.place, pairing, blocks, spelling)
    return pairings


def _worth(offer: _Offer, used: set[str]) -> float:
    """Rate an offer. An output that is in use counts half, and only if its numbers clearly fit."""
    candidate = offer.candidate
    worth = candidate.score * (1 + _HINT_WEIGHT * offer.hint)
    if offer.is_transposed:
        worth *= _TRANSPOSED_WEIGHT
    if offer.output not in used:
        return worth
    is_clear = candidate.is_borne_out and candidate.agreeing >= _REUSE_SHARE * len(candidate.cells)
    return worth / 2 if is_clear else 0


def _offers(
    place: int, pairing: Pairing, outputs: Mapping[str, Block], spelling: Spelling
) -> Iterator[_Offer]:
    """Yield each likely way to pair what is left of a published table."""
    spent = {cell for pair in pairing.pairs for _, cell in pair.cells}
    for block in _left_over(pairing):
        for name in _shortlist(block, outputs):
            hint = _hint(pairing.table, name, outputs[name].table)
            found = list(candidates(block, outputs[name], spelling))
            turned = None if found[0].labelled else outputs[name].transposed
            across = candidates(block, turned, spelling) if turned else ()
            for candidate in [*found, *across]:
                is_new = any(cell not in spent for _, cell in candidate.cells)
                if candidate.is_likely and (is_new or not pairing.pairs):
                    yield _Offer(
                        place,
                        name,
                        candidate,
                        candidate.written.table is not outputs[name].table,
                        hint,
                    )


def _left_over(pairing: Pairing) -> list[Block]:
    """List the blocks that no pair has touched: the unpaired rows, and the unpaired columns."""
    table = pairing.table
    paired = [cell for pair in pairing.pairs for cell, _ in pair.cells]
    rows, columns = {c.row.name for c in paired}, {c.column.name for c in paired}
    parts = [
        tuple(cell for cell in table.cells if cell.row.name not in rows),
        tuple(cell for cell in table.cells if cell.column.name not in columns),
    ]
    return [Block(table, cells) for cells in dict.fromkeys(parts) if cells]


def _shortlist(block: Block, outputs: Mapping[str, Block]) -> list[str]:
    """List the outputs that are most like a block, by their numbers or by their labels."""

    def likeness(ours: set[str], theirs: set[str]) -> float:
        return len(ours & theirs) ** 2 / max(len(ours | theirs), 1)

    by_numbers = sorted(outputs, key=lambda name: -likeness(block.digits, outputs[name].digits))
    by_labels = sorted(by_numbers, key=lambda name: -likeness(block.words, outputs[name].words))
    return list(dict.fromkeys(by_numbers[:_SHORTLIST] + by_labels[:_SHORTLIST]))


def _hint(published: Table, name: str, output: Table) -> float:
    """Rate from 0 to 1.5 how alike the captions are, and whether the file has the table's number.

    A table's own file goes before one that gathers several, which may have copied an older one.
    """
    ours, theirs = (squeezed(table.grid.caption)[:150] for table in (published, output))
    alike = SequenceMatcher(None, ours, theirs).ratio() if ours and theirs else 0
    numbers = re.findall(r"tab(?:le)?[ _-]?([a-z]?)0*(\d+)", name.lower())
    has_number = squeezed(published.grid.number) in map("".join, numbers)
    has_own_file = ", table " not in name
    return alike + (0.4 if has_number else 0) + (0.5 if has_own_file else 0)


def _pair(offer: _Offer) -> Pair:
    candidate = offer.candidate
    rows, columns = _suggestions(candidate)
    return Pair(
        offer.output,
        candidate.rows,
        candidate.columns,
        tuple(candidate.cells),
        candidate.agreeing,
        candidate.units,
        offer.is_transposed,
        rows,
        columns,
    )


def _suggestions(candidate: Candidate) -> tuple[dict[str, str], dict[str, str]]:
    """Suggest, for rows and for columns, the one unused label that has a left-over's numbers."""
    found: list[dict[str, str]] = []
    for side, matches in (("row", candidate.rows), ("column", candidate.columns)):
        taken = {match.name for match in matches.values()}
        ours = _by_name(candidate.printed, side, set(matches))
        theirs = _by_name(candidate.written, side, taken)
        fits = {
            name: [other for other in theirs if _holds(theirs[other], cells, candidate.units)]
            for name, cells in ours.items()
            if len(ours) * len(theirs) <= MOST_COMPARISONS
        }
        found.append({name: others[0] for name, others in fits.items() if len(others) == 1})
    return found[0], found[1]


def _by_name(block: Block, side: str, taken: set[str]) -> dict[str, list[Cell]]:
    """Group a block's cells by the name of their row or column, leaving out the names taken."""
    found: dict[str, list[Cell]] = {}
    for cell in block.cells:
        if (name := getattr(cell, side).name) not in taken:
            found.setdefault(name, []).append(cell)
    return found


def _holds(written: list[Cell], printed: list[Cell], units: Units) -> bool:
    """Say whether each published number is among the written ones."""
    return all(any(agree(cell, other, units) for other in written) for cell in printed)
