"""Say of each number in a ledger whether the run computed it, copied it, or had no part in it."""

import filecmp
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from repro.documents.tables.table import Cell
from repro.harness.judge.verdict import Agreement, Verdict
from repro.paper.copying import OutputNumber, SourceFile, copied_numbers
from repro.paper.inputs import RunInputs
from repro.paper.ledger import LedgerEntry, Origin
from repro.paper.locate import Block
from repro.paper.output_files import OutputFiles
from repro.paper.sources import MOST_BYTES, READ_ERRORS, SCRIPTS, numbers_in

_MOST_BYTES_IN_ALL = 3 * MOST_BYTES
_MOST_UNUSED = 400
"""So many of a block's numbers that the paper does not print are compared too."""
_EXECUTES_NOTEBOOKS = re.compile(
    r"--execute\b|\bjupyter[- ]+(?:execute|run)\b|papermill|nbclient|ExecutePreprocessor"
)


class Origins:
    """The origins of the numbers that a paper is held to.

    Args:
        verdict: The case and its records.
        files: What the numbers were looked for in.
        inputs: What the run read.
        entries: The entries of each table, and those of each text.
    """

    def __init__(
        self,
        verdict: Verdict,
        files: OutputFiles,
        inputs: RunInputs,
        entries: Iterable[Sequence[LedgerEntry]],
    ) -> None:
        self._verdict, self._files, self._inputs = verdict, files, inputs
        self.notes: list[str] = []
        self._copied: dict[tuple[Hashable, OutputNumber], str] = {}
        self._keys: dict[int, tuple[Hashable, OutputNumber]] = {}
        blocks = self._blocks(entries) if inputs.read else {}
        sources = list(self._sources()) if blocks else []
        for key, copied in zip(blocks, copied_numbers(list(blocks.values()), sources), strict=True):
            self._copied |= {(key, number): name for number, name in copied.items()}
        used = {key.file for key in blocks if isinstance(key, Block)}
        self._whole_copies = {
            name: self._original_of(files.made[name]) for name in used & files.made.keys()
        }

    def marked(self, entry: LedgerEntry) -> LedgerEntry:
        """Return one of the entries with its origin, if it was found."""
        if entry.result in (Agreement.NOT_FOUND, Agreement.UNREADABLE) or entry.origin:
            return entry
        if self._verdict.case.run.only_reads or entry.file in self._files.shipped:
            return entry._replace(origin=Origin.READ)
        key = self._keys.get(id(entry.check))
        source = self._whole_copies.get(entry.file) or (self._copied.get(key, "") if key else "")
        return entry._replace(
            origin=Origin.COPIED if source else Origin.COMPUTED, copied_from=source
        )

    def _blocks(
        self, entries: Iterable[Sequence[LedgerEntry]]
    ) -> dict[Hashable, list[OutputNumber]]:
        """Group the outputs' numbers by block. What a spec's own checks use goes by its table."""
        blocks: dict[Hashable, dict[Hashable, OutputNumber]] = defaultdict(dict)
        for index, own in enumerate(entries):
            for entry in own:
                labels = " ".join([*entry.row, *entry.column])
                if found := entry.found:
                    if found.block.file in self._files.shipped:
                        continue
                    number = blocks[found.block].setdefault(found.cell, _number(found.cell, labels))
                    self._keys[id(entry.check)] = found.block, number
                elif entry.computed is not None and id(entry.check) not in self._keys:
                    place = tuple(entry.row) or entry.where, (tuple(entry.column), entry.role)
                    number = blocks[index][id(entry)] = OutputNumber(
                        repr(entry.computed), *place, labels
                    )
                    self._keys[id(entry.check)] = index, number
        for block, numbers in blocks.items():
            for cell in block.cells[:_MOST_UNUSED] if isinstance(block, Block) else ():
                numbers.setdefault(cell, _number(cell, ""))
        return {key: list(numbers.values()) for key, numbers in blocks.items()}

    def _sources(self) -> Iterator[SourceFile]:
        """Yield the files that the run read, smallest first, as far as the limits allow."""
        sizes = {}
        for name, path in self._inputs.read.items():
            with suppress(OSError):
                sizes[name] = path.stat().st_size
        total, left_out = 0, []
        for name in sorted(sizes, key=sizes.__getitem__):
            total += sizes[name]
            if sizes[name] > MOST_BYTES or total > _MOST_BYTES_IN_ALL:
                left_out.append(name)
                continue
            path = self._inputs.read[name]
            with suppress(*READ_ERRORS):  # Such as a figure, which holds no table.
                is_executed = path.suffix == ".ipynb" and self._is_executed(path)
                yield SourceFile(name, numbers_in(path, is_executed=is_executed))
        if left_out:
            more = f" and {len(left_out) - 3} more" if left_out[3:] else ""
            self.notes.append(
                f"too large to search for copied numbers: {', '.join(left_out[:3])}{more}"
            )

    def _is_executed(self, notebook: Path) -> bool:
        """Say whether a notebook was run, and not only converted with the outputs that it had."""
        run = self._verdict.case.run
        words = [" ".join(run.command)]
        for step in run.steps:
            if isinstance(step, str) and Path(run.folder, step).resolve() == notebook.resolve():
                return True
            words.append(step if isinstance(step, str) else " ".join(step))
        for path in self._inputs.read.values():
            is_script = path.suffix.lower() in SCRIPTS or path.name.lower() == "makefile"
            if is_script and path.suffix != ".ipynb":
                words.append(path.read_text(errors="replace"))
        return any(map(_EXECUTES_NOTEBOOKS.search, words))

    def _original_of(self, output: Path) -> str:
        """Name the file that the run read and that an output is a plain copy of, if any."""
        for name, path in self._inputs.read.items():
            with suppress(OSError):
                if path.suffix != ".ipynb" and filecmp.cmp(path, output, shallow=False):
                    return name
        return ""


def _number(cell: Cell, labels: str) -> OutputNumber:
    labels = " ".join([labels, *cell.row.labels, *cell.column.labels])
    return OutputNumber(cell.printed, cell.row, (cell.column, cell.role), labels)
