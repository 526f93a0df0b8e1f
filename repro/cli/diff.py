"""`repro diff`: what changed in the lock since a git revision."""

import subprocess
from argparse import Namespace
from pathlib import Path

from repro.cli.common import paths_of
from repro.harness.errors import UsageError, short_path
from repro.harness.lock.diff import diff_locks
from repro.harness.lock.file import EMPTY, Lock, LockError, parse_lock, read_lock
from repro.harness.lock.registries import registries
from repro.report.differences import render_markdown, render_text
from repro.report.files import clear_reports, write_report


def run(options: Namespace) -> int:
    clear_reports([options.markdown] if options.markdown else [])
    changes = []
    try:
        for registry in registries(paths_of(options), []):
            path = registry.lock_path
            old, new = _lock_at(path, options.revision), read_lock(path)
            if old is None and new is None:
                raise UsageError(f"there is no {short_path(path)}, now or at {options.revision}")
            changes += diff_locks(old or EMPTY, new or EMPTY)
    except LockError as error:
        raise UsageError(str(error)) from None
    print(render_text(changes, in_full=True))
    if options.markdown:
        write_report(options.markdown, render_markdown(changes, options.revision))
    return 0


def _lock_at(path: Path, revision: str) -> Lock | None:
    """Read the lock as it was at a revision, or return None if there was none."""
    folder = next(parent for parent in path.parents if parent.is_dir())

    def git(*arguments: str) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=False)

    commit = git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    if commit.returncode:
        said = commit.stderr.decode(errors="replace").strip()
        raise UsageError(f"git knows no revision {revision!r} in {short_path(folder)}: {said}")
    name = f"{commit.stdout.decode().strip()}:./{path.relative_to(folder).as_posix()}"
    shown = git("cat-file", "blob", name)
    return None if shown.returncode else parse_lock(shown.stdout, f"the lock at {revision}")
