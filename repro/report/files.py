"""Write reports so that they destroy nothing, and never outlive the run that they describe."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import TextIO

from repro.harness.errors import UsageError
from repro.harness.files import REPORT_HEAD, is_report, write_text
from repro.harness.project.home import LOCK_NAME

REPORTS = {"json": "json_file", "markdown": "markdown", "html": "html"}
"""Each report's option, and its module in this package."""


def clear_reports(paths: Sequence[Path], inputs: Sequence[Path] = ()) -> None:
    """Remove the last run's reports. Raise UsageError for a path that holds anything else."""
    taken = [os.path.realpath(path) for path in inputs]
    faults = []
    for path in (path for path in paths if not _is_added_to(path)):
        if os.path.realpath(path) in taken:
            faults.append(f"{path} is named twice, so one use would destroy the other")
        elif path.suffix.lower() in (".yaml", ".yml") or path.name == LOCK_NAME:
            faults.append(f"{path} is named like a spec or a lock; give the report's own file")
        elif path.is_dir() or (path.exists() and not _holds_a_report(path)):
            faults.append(f"{path} is there already and is no report, so it is left as it is")
        elif path.exists() and path.stat().st_size:
            path.resolve().unlink()
        taken.append(os.path.realpath(path))
    if faults:
        raise UsageError("\n".join(faults))


def clear_reports_named(words: Sequence[str]) -> None:
    """Remove the old reports that a command line names, though the rest of it is not understood."""
    pieces = [
        piece for word in words for piece in (word.split("=", 1) if word[:2] == "--" else [word])
    ]
    for flag, name in pairwise(pieces):
        if flag.removeprefix("--") in REPORTS and flag[:2] == "--":
            with suppress(UsageError, OSError):
                clear_reports([Path(name)])


def write_report(path: Path, text: str) -> None:
    """Write a report atomically, or add it to the end of a stream or a log."""
    if stream := _our_stream(path):
        print(text, end="", file=stream, flush=True)
    elif _is_added_to(path):
        with path.open("ab") as file:
            file.write(text.encode(errors="backslashreplace"))
    else:
        write_text(path, text)


def _holds_a_report(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(REPORT_HEAD)
    return not start.strip() or is_report(start)


def _is_added_to(path: Path) -> bool:
    """Say whether a path is a pipe, a device, an open log, or the summary of a CI step."""
    is_special = path.exists() and not path.is_file() and not path.is_dir()
    is_descriptor = os.path.abspath(path).startswith(("/dev/fd/", "/dev/std", "/proc/self/fd/"))
    is_summary = str(path) == os.environ.get("GITHUB_STEP_SUMMARY")
    return is_special or is_descriptor or is_summary or _our_stream(path) is not None


def _our_stream(path: Path) -> TextIO | None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            if os.path.samestat(os.fstat(stream.fileno()), path.stat()):
                return stream
    return None
