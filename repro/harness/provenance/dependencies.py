"""What a run depended on, as a record keeps it. docs/inputs.md gives the rule."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from repro.harness.digests import Digest, short_hash
from repro.harness.project.home import Home
from repro.harness.provenance.survey import is_source

UNSTEADY = "changed during the run"
"""Stands for the digest of a file that was edited while it was in use. It equals no digest."""
ANY_CONTENT = "*"
"""Stands for the digest of a file that the run itself writes."""


class Scope(NamedTuple):
    """What a spec says about where a run's code and data are."""

    home: Home
    package: str = ""
    """The top-level module that `run` names, which is the project's own wherever it is."""
    code: tuple[str, ...] | None = None
    data: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    """Where a command runs and where its scripts are, which git may ignore."""
    named: tuple[str, ...] = ()
    """The paths that its command or its parameters may mean, or the outputs that it only reads."""


class Listing(NamedTuple):
    """Digests of the files that count although no read of them was seen. Many runs share one."""

    id: str
    files: Mapping[str, str]


def make_listing(files: Mapping[str, str]) -> Listing:
    return Listing(short_hash(files, 16), files)


class Inputs(NamedTuple):
    """Digests of what a run depended on. File names are relative to the project's root."""

    data: Mapping[str, Digest] = {}
    libraries: Mapping[str, str] = {}
    files: Mapping[str, str] = {}
    """Project files that it was seen to read. The digest is empty for one that was not there."""
    others: Listing | None = None
    """None if the project was not surveyed, so that nothing can be said of its code."""
    has_children: bool = False
    if_present: Mapping[str, str] = {}
    """Files that another checkout may lack: those that git ignores, and those that it made.

    A name that ends in a slash is a whole folder."""
    imports: Sequence[str] = ()
    """Names that it imported or tried to, which a new module in the project would take over."""
    local: Mapping[str, str] = {}
    """What holds on this machine only: variables, outside files. It is never saved or locked."""

    def to_json(self) -> dict[str, Any]:
        """Spell the inputs for JSON. The listing is named by its id, and is stored apart."""
        fields = {key: value for key, value in zip(self._fields, self, strict=True) if value}
        return fields | ({"others": self.others.id} if self.others else {})


def inputs_from_json(fields: Mapping[str, Any], listings: Mapping[str, Listing]) -> Inputs:
    """Undo `Inputs.to_json`. If the listing is lost, the inputs vouch for no code."""
    data = {name: Digest(*digest) for name, digest in fields.get("data", {}).items()}
    return Inputs(**{**fields, "data": data, "others": listings.get(fields.get("others", ""))})


def changed_data(old: Mapping[str, Digest], new: Mapping[str, Digest]) -> list[str]:
    """Name the data that both sides have, and that differs by more than its line ends."""
    return [
        name
        for name, digest in new.items()
        if name in old and old[name].sha256 != digest.sha256 and old[name].content != digest.content
    ]


def data_name(path: str) -> str:
    """Return the part of a declared data path that is the same wherever the file is found."""
    return "/".join(part for part in path.split("/") if part not in ("", ".", ".."))


def is_data_file(name: str, data: Sequence[str]) -> bool:
    """Say whether a project file is one of these declared data paths, under any folder."""
    if not data or is_source(name):
        return False
    padded = f"/{name}/".casefold()
    return any(f"/{path}/".casefold() in padded for path in data if path)
