"""What a run was seen to use."""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

WHOLE_ENVIRONMENT = "*"
"""Stands among the variables of a run that went through all of them."""
FOLDER = "folder"
"""What a look-up found if it found a folder. For a file it is the size and the time."""


class Trace(NamedTuple):
    """The files, variables and libraries that a run used. Paths are absolute."""

    read: Mapping[str, str] = {}
    """The files that it read before it wrote them, each with its signature at that moment."""
    looked_up: Mapping[str, str] = {}
    """The paths that it only asked about, each with what it found."""
    listed: Mapping[str, int] = {}
    """The folders that it listed, and how often."""
    written: Sequence[str] = ()
    installed: Sequence[str] = ()
    """The paths among Python's libraries that it used in any way."""
    reached: Sequence[str] = ()
    """The files outside the project that it read by a path from inside, such as `../data`."""
    variables: Sequence[str] = ()
    libraries: Mapping[str, tuple[str, str]] = {}
    """The `__version__` and the file of each top-level module outside the standard library."""
    imports: Sequence[str] = ()
    """Names that it tried to import, found or not: top-level, or in a package of the user's."""
    has_children: bool = False
    """Whether it started another process."""
    unobserved: str = ""
    """Why the trace may lack some of what the run read. It is empty if the trace is whole."""
    asks_server: bool = False
    """Whether it connected to a server that it had not started."""


def merge(traces: Sequence[Trace]) -> Trace:
    """Combine the traces of the processes that shared a run's replicates."""
    if len(traces) == 1:
        return traces[0]

    def union(field: str) -> list[str]:
        return sorted({item for trace in traces for item in getattr(trace, field)})

    def agreed(field: str) -> dict[str, str]:
        found: dict[str, str] = {}
        for trace in traces:
            for path, seen in getattr(trace, field).items():
                found[path] = seen if found.get(path, seen) == seen else "changed"
        return found

    return Trace(
        agreed("read"),
        agreed("looked_up"),
        dict.fromkeys(union("listed"), 1),
        written=union("written"),
        installed=union("installed"),
        reached=union("reached"),
        variables=union("variables"),
        libraries={name: found for trace in traces for name, found in trace.libraries.items()},
        imports=union("imports"),
        has_children=any(trace.has_children for trace in traces),
        unobserved=max(trace.unobserved for trace in traces),
        asks_server=any(trace.asks_server for trace in traces),
    )


def with_files(own: Trace, seen: Trace) -> Trace:
    """Join what a run's process told of itself with the uses of files that were seen."""
    counts = dict(seen.listed)
    for folder, searches in own.listed.items():
        for path in {folder, os.path.realpath(folder)} if folder in seen.listed else ():
            counts[path] = counts.get(path, 0) + searches
    return seen._replace(
        read={**seen.read, **own.read},
        listed={path: count for path, count in counts.items() if count > 0},
        variables=own.variables,
        libraries=own.libraries,
        imports=own.imports,
        has_children=own.has_children or seen.has_children,
    )
