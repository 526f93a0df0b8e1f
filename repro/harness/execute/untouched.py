"""Leave a project as it was found, after runs that were only trials."""

import os
import shutil
import signal
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from repro.harness.files import replacing, signature
from repro.harness.results.placeholders import OUT
from repro.harness.spec.case import Run

_NO_BYTECODE = "PYTHONDONTWRITEBYTECODE"


@contextmanager
def untouched(runs: Iterable[Run]) -> Iterator[None]:
    """Put back the outputs that these runs overwrite, and remove those that they add.

    Otherwise a manuscript would be left to `\\input` the table of whichever trial ran last.
    SIGTERM acts as Ctrl-C does meanwhile, so that it too leaves time for this.
    """
    paths = {path for run in runs if not run.only_reads for path in run.output_paths().values()}
    with TemporaryDirectory(prefix="repro-") as scratch, ExitStack() as undo:
        with suppress(ValueError):  # Only the main thread hears signals.
            before = signal.signal(signal.SIGTERM, signal.default_int_handler)
            undo.callback(signal.signal, signal.SIGTERM, before)
        if not os.environ.get(_NO_BYTECODE):
            os.environ[_NO_BYTECODE] = "1"
            undo.callback(os.environ.pop, _NO_BYTECODE)
        files = [Path(path).resolve() for path in sorted(paths) if OUT not in path]
        for folder in sorted(
            {each for file in files for each in file.parents if not each.exists()}
        ):
            undo.callback(_remove_if_empty, folder)
        for number, file in enumerate(files):
            if file.is_file():
                copy = shutil.copy2(file, Path(scratch, str(number)))
                undo.callback(_put_back, Path(copy), file, signature(file))
            elif not file.exists():
                undo.callback(file.unlink, missing_ok=True)
        yield


def _put_back(copy: Path, file: Path, before: str) -> None:
    if signature(file) != before:
        with copy.open("rb") as source, replacing(file) as target:
            shutil.copyfileobj(source, target)
        shutil.copystat(copy, file)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
