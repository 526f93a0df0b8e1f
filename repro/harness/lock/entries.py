"""What a lock holds: an entry for each case, and the reasons that were given."""

import math
from decimal import Decimal
from typing import Any

import msgspec

from repro.harness.digests import Digest
from repro.harness.spec.bands import Band


class _Strict(
    msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False
):
    """Refuses an unknown field when it is read, and omits default values when it is written."""


class AcceptedResult(_Strict, frozen=True):
    """The accepted value of a result that only invariants use."""

    computed: int | float
    sd: float | None = None

    def __post_init__(self) -> None:
        _require_finite(self.computed, self.sd)


class AcceptedNumber(_Strict, frozen=True):
    """One published number, its bands, and the value that was accepted for it."""

    published: Decimal | None
    low: Decimal
    high: Decimal
    computed: int | float | None
    """None only for a check by `is`."""
    ours: tuple[Decimal, Decimal] | None = None
    sd: float | None = None
    better: str = ""
    exactly: str = ""
    first: tuple[Decimal, Decimal] | None = None
    """The band when it was first accepted, if it has been widened since."""

    def __post_init__(self) -> None:
        edges = (self.low, self.high, self.published or self.low, *(self.ours or ()))
        if any(map(Decimal.is_nan, (*edges, *(self.first or ())))):
            raise ValueError("a number is NaN")
        if self.computed is None and not self.exactly:
            raise ValueError("a number has no computed value")
        _require_finite(self.computed, self.sd)

    @property
    def band(self) -> Band:
        return Band(self.published, self.low, self.high)


class LockEntry(_Strict, frozen=True):
    """One case, as it was when it was accepted.

    The fields from `code` on are the evidence of a restricted case. Most mirror its `Inputs`.
    """

    file: str
    setup: dict[str, Any]
    numbers: dict[str, AcceptedNumber] = {}
    invariants: list[str] = []
    results: dict[str, AcceptedResult] = {}
    waived: list[str] = []
    """The numbers of its paper that are waived."""
    marks: list[str] = []
    """The cells of its paper whose stars, or whose Yes or No, agreed with the output."""
    data: dict[str, str] = {}
    data_content: dict[str, str] = {}
    """A second digest that ignores line ends, for text data with Windows line ends."""
    libraries: dict[str, str] | None = None
    seconds: float = 0
    """Roughly how long its runs took, if a second or more. Shards are balanced by it."""
    code: dict[str, str] | None = None
    reads: str = ""
    """`observed` or `unobserved`. Empty in evidence from format 2."""
    if_present: dict[str, str] = {}
    imports: list[str] = []
    others: str = ""
    has_children: bool = False
    tables: dict[str, str] = {}
    """A digest of each table of its paper."""

    @property
    def is_of_format_1(self) -> bool:
        """Whether format 1 wrote it. It stays so in a newer lock until it is accepted again."""
        return self.libraries is None

    @property
    def is_public(self) -> bool:
        return bool(self.setup.get("tier", "public") == "public")

    @property
    def data_digests(self) -> dict[str, Digest]:
        return {
            name: Digest(sha256, self.data_content.get(name, sha256[:16]))
            for name, sha256 in self.data.items()
        }


class Reason(_Strict, frozen=True):
    """A reason that was given to `repro accept`."""

    reason: str
    excused: list[str] = []
    """A sentence for each change that it excused."""
    replaced: list[tuple[str, str]] = []
    """For each of those changes, the part of the entry that changed and its old value."""


class Lock(_Strict, frozen=True):
    """The contents of a `repro.lock`, whichever format it was stored in."""

    cases: dict[str, LockEntry] = {}
    removed: dict[str, str] = {}
    """The reason for each case that was taken out."""
    history: dict[str, list[Reason]] = {}
    """Every reason, oldest first, by the name of a case that may since have been removed."""
    listings: dict[str, dict[str, str]] = {}
    """The file digests that an entry's `others` refers to."""


def _require_finite(*numbers: float | None) -> None:
    if not all(math.isfinite(number) for number in numbers if number is not None):
        raise ValueError("a number is NaN")
