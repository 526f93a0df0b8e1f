"""The files that runs wrote: where they are kept, and how `--keep` copies them out."""

import filecmp
import os
import shutil
from collections.abc import Iterator, Set
from contextlib import suppress
from pathlib import Path

from repro.harness import limits
from repro.harness.errors import UsageError, short_path
from repro.harness.execute.jobs import Job
from repro.harness.files import cache_folder, new_temporary_folder, remove_folder, replacing
from repro.harness.results.placeholders import OUT
from repro.harness.results.record import RunFiles


class KeptFolders:
    """Names a new folder for each run's files: in the cache, or for as long as the session."""

    def __init__(self) -> None:
        self._runs = cache_folder() / "runs"
        self._temporary = ""
        self._lasting: set[str] = set()

    def new(self, *, is_lasting: bool) -> str:
        """Return the path of a folder that is not there yet."""
        name = os.urandom(8).hex()
        with suppress(OSError):
            if is_lasting:
                self._runs.mkdir(mode=0o700, parents=True, exist_ok=True)
            if is_lasting and os.access(self._runs, os.W_OK):
                self._lasting.add(name)
                return str(self._runs / name)
        self._temporary = self._temporary or new_temporary_folder()
        return os.path.join(self._temporary, name)

    def close(self) -> None:
        """Remove the temporary folders and, past the cache's limit, those written longest ago."""
        if self._temporary:
            remove_folder(self._temporary)
        with suppress(OSError):
            folders = self._runs.iterdir() if self._lasting else ()
            total = 0
            for folder in sorted(folders, key=os.path.getmtime, reverse=True):
                total += sum(file.lstat().st_size for file in folder.rglob("*"))
                if total > limits.KEPT_BYTES and folder.name not in self._lasting:
                    remove_folder(folder)


class Keeper:
    """Copies runs' files to a folder, under their names in the project.

    Where an earlier run wrote something else under the same name, the later file goes into a folder
    that is named after its case. `published` are the files that must never be replaced.
    """

    def __init__(self, folder: Path, published: Set[str]) -> None:
        self._folder, self._published = folder, set(map(os.path.realpath, published))
        self._copied: set[Path] = set()

    def add(self, job: Job, files: RunFiles) -> None:
        """Copy out what one run wrote and, of a package, what it printed."""
        sources = {name.replace(OUT, "out", 1): files.path(name) for name in files.written}
        if job.run.is_of_a_paper:
            sources.setdefault("console.txt", files.console)
        for name, source in sources.items():
            target = next(self._free_places(name, source, job))
            if os.path.realpath(target) in self._published:
                raise UsageError(
                    f"--keep would replace {short_path(target)}, which holds published numbers; "
                    "give another folder"
                )
            with source.open("rb") as content, replacing(target) as copy:
                shutil.copyfileobj(content, copy)
            self._copied.add(target)

    def _free_places(self, name: str, source: Path, job: Job) -> Iterator[Path]:
        parts = [part for part in name.split("/") if part != ".."]
        case = "".join(c if c.isalnum() or c in "-_" else "_" for c in job.cases[0].name)
        for number in range(len(self._copied) + 1):
            folder = "" if not number else case if number == 1 else f"{case}-{number}"
            target = self._folder.joinpath(folder, *parts)
            if target not in self._copied or filecmp.cmp(source, target, shallow=False):
                yield target
