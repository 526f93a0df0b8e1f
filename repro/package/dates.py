"""Estimate the date on which a package last worked."""

import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

from repro.package.contents import PackageFiles
from repro.package.software.pip import release_year

_RECENT = timedelta(days=90)
"""A later date is that of a download or a copy, and says nothing about the code."""
_EARLIEST = date(2020, 1, 1)
"""Software from before this can seldom be installed any more."""


def package_date(contents: PackageFiles, papers: Sequence[Path]) -> str:
    """Return the latest date that the package gives evidence of, or "" if it gives none.

    The evidence is its last commit, the times of its scripts, the Python that last ran its
    notebooks, and the dates on which its papers were typeset.
    """
    found = [day for day in _dates(contents, papers) if day < date.today() - _RECENT]
    return max(_EARLIEST, *found).isoformat() if found else ""


def _dates(contents: PackageFiles, papers: Sequence[Path]) -> Iterator[date]:
    if contents.sources:
        yield date.fromtimestamp(max(path.stat().st_mtime for path in contents.sources))
    if (contents.folder / ".git").exists() and shutil.which("git"):
        command = ["git", "log", "-1", "--no-show-signature", "--format=%cs"]
        done = subprocess.run(command, cwd=contents.folder, capture_output=True, text=True)
        with suppress(ValueError):
            yield date.fromisoformat(done.stdout.strip())
    for source in contents.sources.values():
        if source.language == "python" and (minor := re.match(r"3\.(\d\d?)\b", source.version)):
            yield date(
                release_year(int(minor[1])) + 2, 6, 1
            )  # When that version was the usual one.
    for paper in (paper for paper in papers if paper.suffix.lower() == ".pdf"):
        import pypdfium2

        with (
            suppress(pypdfium2.PdfiumError, OSError, ValueError),
            pypdfium2.PdfDocument(paper) as pdf,
        ):
            yield date.fromisoformat(pdf.get_metadata_value("CreationDate")[2:10])
