"""What a run depended on, as a record keeps it. docs/reference/inputs.md gives the rule."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from repro.harness.digests import Digest, short_hash
from repro.harness.project.home import Home

UNSTEADY = "changed during the run"
"""Stands for the digest of a file that was edited while it was in use. It equals no digest."""
ANY_CONTENT = "*"
"""Stands for the digest of a file whose content does not matter."""
ALL_NAMES = "/*/"
"""Ends the name of a listed folder whose digest covers the names that git ignores too."""
OBSERVED, UNOBSERVED = "observed", "unobserved"
_SOURCE = re.compile(
    r"(^|/)(\w*makefile|snakefile)$"
    r"|\.(py|pyx|ipynb|r|rmd|qmd|do|ado|sas|m|jl|sh|bash|sql|mk|smk|stan|js|pl|c|cc|cpp|h|f90|rs)$",
    re.IGNORECASE,
)


class Scope(NamedTuple):
    """What a spec says about where a run's code and data are."""

    home: Home
    package: str = ""
    """The top-level module that `run` names, which is the project's own wherever it is."""
    code: tuple[str, ...] | None = None
    data: tuple[str, ...] = ()
    folder: str = ""
    """The working folder, which may lie outside the project."""


class Listing(NamedTuple):
    """Digests or other readings, by name. Many runs share one, so it is stored under its id."""

    id: str
    files: Mapping[str, str]


def make_listing(files: Mapping[str, str]) -> Listing:
    return Listing(short_hash(files, 16), files)


class Inputs(NamedTuple):
    """Digests of what a run depended on. File names are relative to the project's root."""

    data: Mapping[str, Digest] = {}
    libraries: Mapping[str, str] = {}
    reads: str = ""
    """`observed` or `unobserved`. It is empty if nothing is known, and in a lock of format 2."""
    files: Mapping[str, str] = {}
    """The project's files that it used. The digest is empty for one that was not there.

    A name that ends in a slash is a folder that it listed."""
    if_present: Mapping[str, str] = {}
    """The same for files that another checkout may lack, such as those that git ignores."""
    others: Listing | None = None
    """The rest of the project. It counts if reads were not observed, or if one of the files in
    `if_present` is absent, since that may have been built from any of these."""
    imports: Sequence[str] = ()
    """Names that it imported or tried to, which a new module in the project would take over."""
    has_children: bool = False
    listed: Mapping[str, str] = {}
    """For reuse on this machine: each listed folder's digest, with the names that git ignores."""
    local: Listing | None = None
    """What holds on this machine only: variables, outside files. It is never saved or locked."""

    @property
    def listings(self) -> list[Listing]:
        return [listing for listing in (self.others, self.local) if listing]

    def to_json(self) -> dict[str, Any]:
        """Spell the inputs for JSON. A listing is named by its id, and is stored apart."""
        fields = zip(self._fields, self, strict=True)
        return {key: v.id if isinstance(v, Listing) else v for key, v in fields if v}


def inputs_from_json(fields: Mapping[str, Any], listings: Mapping[str, Listing]) -> Inputs:
    """Undo `Inputs.to_json`. Raises KeyError if one of its listings is lost."""
    data = {name: Digest(*digest) for name, digest in fields.get("data", {}).items()}
    listed = {key: listings[fields[key]] for key in ("others", "local") if key in fields}
    return Inputs(**{**fields, "data": data, **listed})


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
    if not data or _SOURCE.search(name):
        return False
    padded = f"/{name}/".casefold()
    return any(f"/{path}/".casefold() in padded for path in data if path)
