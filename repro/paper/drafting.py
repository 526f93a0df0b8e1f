"""Write the spec of a paper: its files, what to run, and where its numbers were found."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from repro.harness.errors import UsageError
from repro.harness.spec import draft
from repro.harness.spec.finding import absolute


def spec_path(folder: Path, paper: Path) -> Path:
    """Return where the spec of a paper is, or is to be: in `folder`, under the paper's name."""
    stem = re.sub(r"[^\w.-]+", "_", paper.stem).strip("._-")[:80] or "paper"
    path = absolute(folder) / f"{stem}.yaml"
    return path.with_suffix(".yml") if path.with_suffix(".yml").exists() else path


def paper_keys(path: Path, papers: Sequence[Path]) -> dict[str, Any]:
    """Return the key `paper` for the spec at `path`. Raises UsageError if a file is missing."""
    for paper in papers:
        if not paper.is_file():
            raise UsageError(f"there is no paper {paper}")
    names = list(dict.fromkeys(draft.relative(paper, path.parent) for paper in papers))
    return {"paper": names if names[1:] else names[0]}


def spec_text(
    source: str, keys: Mapping[str, Any], notes: Sequence[str] = (), located: Sequence[str] = ()
) -> str:
    """Write a whole spec.

    Args:
        source: Where the numbers were published.
        keys: The paper and the run.
        notes: The choices that were made for the user, which every report then shows.
        located: The items of `located`.
    """
    plain = ("".join(c if c.isprintable() else " " for c in note) for note in notes)
    lines = ["notes: |", *(f"  {note.strip()}" for note in plain)] if notes else []
    lines += ["located:", *(f"  {line}" for line in located)] if located else []
    return draft.head(source, keys) + "".join(f"{line}\n" for line in lines)
