"""A case, as the loader hands it on: checked, complete and unchanging."""

import ast
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from repro.harness import limits
from repro.harness.data.finding import DataFile
from repro.harness.digests import short_hash
from repro.harness.errors import Place
from repro.harness.project.home import NO_HOME, Home
from repro.harness.provenance.dependencies import Scope, data_name
from repro.harness.results.names import extend
from repro.harness.results.outputs import Output
from repro.harness.results.placeholders import fill
from repro.harness.results.values import Other
from repro.harness.spec.bands import Band
from repro.harness.spec.package import Software
from repro.harness.spec.paper import PaperFile, Waiver

if TYPE_CHECKING:
    from repro.documents.tables.table import Table
    from repro.harness.results.tables import TableKeys
    from repro.harness.spec.located import Link


class Quote(NamedTuple):
    """Where a manuscript's text gives a number."""

    result: str
    """The name of the result that it is held to."""
    file: str
    """As the spec names it."""
    path: Path
    passage: str
    """With its placeholders."""
    where: str
    """Such as `page 3`."""
    words: str
    """The passage as the manuscript has it."""

    @property
    def label(self) -> str:
        """How its number's name starts, however the passage is worded."""
        return f"{self.result} in {self.file}: "


class Number(NamedTuple):
    """One published number, and the results that it accepts."""

    name: str
    band: Band
    place: Place
    printed: Band | None = None
    """What would round to the published digits, whatever the band. It decides the grade."""
    disputed: str = ""
    ours: Band | None = None
    """A disputed number has the reason, and the band of our own result."""
    pasted: bool = False
    """Whether it is the cell of a table."""
    hint: str = ""
    """Advice to add if it fails."""
    better: str = ""
    digits: int = 0
    exactly: Other | None = None
    """From `is`: the NaN, bool or text that the result must be. The band then plays no part."""
    is_mark: bool = False
    """Whether it checks stars or a Yes/No cell, and so is not counted as a published number."""
    fallback: str = ""
    """Its name in a run's table that does not say what its brackets mean."""
    quote: Quote | None = None

    @property
    def result(self) -> str:
        """The name of its result. A result may be quoted often, so a quote's `name` says more."""
        return self.quote.result if self.quote else self.name


class Invariant(NamedTuple):
    text: str
    tree: ast.expr
    place: Place


class Shown(NamedTuple):
    """A check that belongs to one box of a table."""

    name: str
    factor: Decimal = Decimal(1)
    """What the result is multiplied by to stand in the paper's units."""
    unit: str = ""


class Shape(NamedTuple):
    """A published table, and the checks at each place of its grid."""

    table: "Table"
    shown: Mapping[tuple[int, int], Sequence[Shown]]
    keys: "TableKeys"
    file: Path | None = None
    """None if it was pasted."""
    prefix: str = ""
    marks: Sequence[str] = ()
    """The names of the checks of its stars and Yes/No cells, some of which stand in no box."""


class Drift(NamedTuple):
    """How far a result may move from its accepted value. The wider of the two counts."""

    abs: Decimal | None = None
    rel: Decimal | None = None
    better: str = ""


class Run(NamedTuple):
    """All that decides what is computed. Cases with equal runs share one execution."""

    function: str = ""
    command: tuple[str, ...] = ()
    test: str = ""
    steps: tuple[str | tuple[str, ...], ...] = ()
    """One of these four, or none if the outputs are only read."""
    software: Software | None = None
    paths: Mapping[str, str] = {}
    offline: bool = False
    in_place: bool = False
    is_of_a_paper: bool = False
    """Whether all that it writes and prints is kept, and a failed step leaves the rest standing."""
    params: Mapping[str, Any] = {}
    data: Mapping[str, DataFile] = {}
    env: tuple[str, ...] = ()
    cwd: str = ""
    code: tuple[str, ...] | None = None
    replicates: int = 0
    seed: int = 0
    timeout: float = limits.DEFAULT_TIMEOUT
    outputs: tuple[Output, ...] = ()
    home: Home = NO_HOME

    @property
    def only_reads(self) -> bool:
        return bool(self.outputs) and not (self.function or self.command or self.test or self.steps)

    @property
    def folder(self) -> str:
        """The working folder, from which outputs are named."""
        if self.cwd or not (self.function or self.test):
            return os.path.normpath(os.path.join(self.home.folder, self.cwd))
        return self.home.root

    def output_paths(self) -> dict[str, str]:
        """Return the path of each output that is a file, by its name."""
        files = {output.name: fill(output.file, self.params) for output in self.outputs}
        return {n: os.path.normpath(os.path.join(self.folder, f)) for n, f in files.items() if f}


class Combination(NamedTuple):
    """One run of a matrix, and the labels that its results gain."""

    labels: tuple[str, ...]
    run: Run


@dataclass(frozen=True)
class Case:
    """A run and its checks."""

    name: str
    source: str
    place: Place
    run: Run
    combinations: tuple[Combination, ...] = ()
    """With a matrix, these are run in place of `run`."""
    numbers: tuple[Number, ...] = ()
    invariants: tuple[Invariant, ...] = ()
    shapes: tuple[Shape, ...] = ()
    documents: tuple[Path, ...] = ()
    """The files that published numbers were read from."""
    paper: tuple[PaperFile, ...] = ()
    located: tuple["Link", ...] = ()
    waive: tuple[Waiver, ...] = ()
    notes: str = ""
    tier: str = "public"
    protocol: str = ""
    published_as: str = "mean"
    level: float = 0.99
    tags: tuple[str, ...] = ()
    drift: Drift | None = None
    setup: Mapping[str, Any] = field(default_factory=dict)
    """All that decides what is computed and how it is judged, besides the checks, for the lock."""

    @property
    def file(self) -> Path:
        """The YAML file. Only a case that was loaded from one can be run."""
        assert self.place.file
        return self.place.file

    @property
    def runs(self) -> tuple[Combination, ...]:
        """Each run that the case needs. Without a matrix there is one, with no labels."""
        return self.combinations or (Combination((), self.run),)

    def data_label(self, row: Combination, name: str) -> str:
        """Name one run's data file for the lock. One that varies over a matrix gains its labels."""
        varies = row.run.data[name] != self.run.data[name]
        return extend(name, row.labels) if varies else name

    @property
    def is_of_a_paper(self) -> bool:
        """Whether it has tables or quotes, which a report opens with."""
        return bool(self.paper or self.shapes or self.documents)

    @property
    def config_hash(self) -> str:
        return short_hash(self.setup)


def scope_of(runs: Sequence[Run]) -> Scope:
    """Say where the code and the data are, for one run or for the rows of one matrix."""
    first = runs[0]
    package = first.function.partition(":")[0].partition(".")[0]
    data = {data_name(entry.path) for run in runs for entry in run.data.values()}
    code = () if first.only_reads else first.code
    return Scope(first.home, package, code, tuple(sorted(data)), first.folder)
