"""A table as it was read: labelled numbers, labelled text, and what was skipped."""

from dataclasses import dataclass
from enum import StrEnum

from repro.documents.tables.grid import Grid


class Role(StrEnum):
    """What a number is to the row and column that it stands in."""

    ESTIMATE = "estimate"
    STANDARD_ERROR = "standard_error"
    T_STATISTIC = "t_statistic"
    P_VALUE = "p_value"
    LOW = "interval_low"
    HIGH = "interval_high"
    SD = "sd"
    BAND = "band"
    """Follows ±, and is the band of its estimate."""
    ROUND = "unknown_round"
    SQUARE = "unknown_square"
    CURLY = "unknown_curly"
    PLUS_MINUS = "unknown_plus_minus"
    """These four stand in brackets or follow ±, and nothing says what they mean."""

    @property
    def is_unknown(self) -> bool:
        return self.startswith("unknown")


SUFFIXES = {
    Role.ESTIMATE: "",
    Role.STANDARD_ERROR: "_se",
    Role.T_STATISTIC: "_t",
    Role.P_VALUE: "_p",
    Role.LOW: "_low",
    Role.HIGH: "_high",
    Role.SD: "_sd",
    Role.BAND: "_band",
    Role.ROUND: "_round",
    Role.SQUARE: "_square",
    Role.CURLY: "_curly",
    Role.PLUS_MINUS: "_pm",
}
"""What each role adds to the name of its column."""


@dataclass(frozen=True, slots=True)
class Heading:
    """The labels of one row or one column."""

    labels: tuple[str, ...]
    """All of them, outermost first. A row's panel is one."""
    name: str
    """The shortest of them that no other row or column of the table has, joined with ` / `."""


@dataclass(slots=True, unsafe_hash=True)  # Never changed, but a frozen one is slow to make.
class Cell:
    """One number."""

    row: Heading
    column: Heading
    role: Role
    printed: str
    """Its digits, with an ASCII minus, a decimal point and no separators: `-1234.50`, `1.2e-3`."""
    line: int
    place: tuple[int, int]
    """The row and the column of its box in `Table.grid`."""
    unit: str = ""
    """What is printed with it and is no part of its value: `%`, `$`, `M`, `ms`."""
    bound: str = ""
    """`<` or `>` where the table gives only a bound, as in `<0.001`."""
    stars: int = 0
    """An estimate has its stars even where they are printed beside its error."""
    part: int = 0
    """Counts from 1 where a box has several numbers of one role, as `88.5/84.3` does."""
    enclosure: Role = Role.ESTIMATE
    """The role that it would have if nothing said what its brackets mean."""
    ocr: bool = False
    """Whether it was recognised from a picture of the page."""

    @property
    def suffix(self) -> str:
        """What its part and its role add to the name of its column."""
        return (f"_{self.part}" if self.part else "") + SUFFIXES[self.role]

    @property
    def column_name(self) -> str:
        return self.column.name + self.suffix

    @property
    def name(self) -> str:
        return f"{self.column_name}[{self.row.name}]"


@dataclass(frozen=True, slots=True)
class TextCell:
    """Words that stand where a number might, such as `Yes`. They are listed as skipped too."""

    row: Heading
    column: Heading
    text: str
    line: int
    place: tuple[int, int]

    @property
    def name(self) -> str:
        return f"{self.column.name}[{self.row.name}]"


@dataclass(frozen=True, slots=True)
class Skipped:
    """A piece of a table's body that is neither a label nor a number."""

    text: str
    reason: str
    line: int
    row: str = ""
    column: str = ""
    """The names that `ignore_rows` and `ignore` take, where the piece has them."""
    may_be_result: bool = False
    """Whether it is unreadable: a spec must ignore it by name before the table can pass."""
    row_labels: tuple[str, ...] = ()
    column_labels: tuple[str, ...] = ()
    """All the labels of its row and its column, where it has them."""

    def __str__(self) -> str:
        where = f"row {self.row!r}, column {self.column!r}" if self.column else repr(self.text)
        return f"{where}: {self.reason}"


Piece = Cell | TextCell | Skipped
"""What a part of a table's body turns out to be."""


@dataclass(frozen=True)
class Table:
    """What `cells.to_table` made of a grid. No number of its body is left unaccounted for."""

    grid: Grid
    """The layout, with the table's number, label, caption and notes."""
    rows: tuple[Heading, ...]
    columns: tuple[Heading, ...]
    cells: tuple[Cell, ...]
    texts: tuple[TextCell, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    header: range = range(0)
    """The rows of the grid that are its header."""
    star_levels: tuple[float, ...] = ()
    """What the table's own note says of one star, two stars and so on."""
    label_numbers: tuple[Cell, ...] = ()
    """The bare numbers that were taken for row labels. They look chosen, but may be results."""


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    """What a table may not say for itself. Each is a key of a table in a spec."""

    round: str | None = None
    square: str | None = None
    curly: str | None = None
    """The meaning of each kind of bracket: one of `BRACKETS`."""
    plus_minus: str | None = None
    """One of `PLUS_MINUS`."""
    decimal: str | None = None
    """`point` or `comma`."""
    header_rows: int | None = None
    """How many rows the header has, titles aside."""
    ignore: tuple[str, ...] = ()
    ignore_rows: tuple[str, ...] = ()
    only: tuple[str, ...] = ()
    only_rows: tuple[str, ...] = ()


BRACKETS = ("negative", "standard_error", "t_statistic", "p_value", "interval", "sd", "ignore")
PLUS_MINUS = ("standard_error", "sd", "band", "ignore")
