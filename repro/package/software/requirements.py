"""What a package needs, in the two vocabularies of its installers: pip's and conda's."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

NO_INSTALLER = 'building software needs {}. Install it with: pip install "repro-harness[install]"'


@dataclass
class Needs:
    """The libraries that a package declares or uses."""

    python: str = ""
    pip: list[str] = field(default_factory=list)
    conda: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """Entries that are no library of a registry: a URL, a local folder, an installer's option."""

    def add(self, other: "Needs") -> None:
        """Take in what another file declares."""
        self.python = self.python or other.python
        self.pip += other.pip
        self.conda += other.conda
        self.skipped += other.skipped


class Resolution(NamedTuple):
    """What an installer can do with a list of requirements."""

    kept: list[str]
    """What it can install together."""
    loosened: list[str]
    """The requirements that it can meet only in another version."""
    missing: list[str]


def library(requirement: str) -> str:
    """Return a requirement without its version: `numpy` for `numpy==1.22`."""
    return re.split(r"[^\w.-]", requirement, maxsplit=1)[0]


def same_name(requirement: str) -> str:
    """Return the spelling of a library's name under which its variants are equal."""
    return re.sub(r"[-_.]+", "-", library(requirement)).lower()


def obtainable(wanted: list[str], resolves: Callable[[list[str]], bool]) -> Resolution:
    """Find the largest part of a list of requirements that can be installed together.

    Args:
        wanted: The requirements, the most important first.
        resolves: Says whether an installer can satisfy a list.
    """
    kept, loosened, missing = outcome = Resolution([], [], [])

    def add(some: list[str]) -> None:
        if resolves(kept + some):
            kept.extend(some)
        elif len(some) > 1:
            add(some[: len(some) // 2])
            add(some[len(some) // 2 :])
        elif other := next((e for e in _looser(some[0]) if resolves([*kept, e])), None):
            kept.append(other)
            loosened.extend(some)
        else:
            missing.extend(some)

    if wanted:
        add(wanted)
    return outcome


def _looser(requirement: str) -> list[str]:
    """Return what may stand in for a pin: the same minor version, and then any version."""
    name = library(requirement)
    minor = re.match(r"\s*(==?)\s*(\d+\.\d+)[._]\d", requirement[len(name) :])
    return ([f"{name}{minor[1]}{minor[2]}.*"] if minor else []) + [name] * (name != requirement)
