"""`repro diff`: what changed in the lock since a git revision."""

from argparse import Namespace

from repro.cli.common import paths_of
from repro.harness.errors import UsageError, short_path
from repro.harness.lock.diff import diff_locks
from repro.harness.lock.entries import Lock
from repro.harness.lock.file import LockError, read_lock, read_lock_at
from repro.harness.lock.registries import registries
from repro.report.differences import render_markdown, render_text
from repro.report.files import clear_reports, write_report


def run(options: Namespace) -> int:
    """Print the changes, and return the exit code."""
    clear_reports([options.markdown] if options.markdown else [])
    changes = []
    try:
        for registry in registries(paths_of(options), []):
            path = registry.lock_path
            new = read_lock(path)
            old = read_lock_at(path, options.revision, new.cases if new else ())
            if old is None and new is None:
                raise UsageError(f"there is no {short_path(path)}, now or at {options.revision}")
            changes += diff_locks(old or Lock(), new or Lock())
    except LockError as error:
        raise UsageError(str(error)) from None
    print(render_text(changes, in_full=True))
    if options.markdown:
        write_report(options.markdown, render_markdown(changes, options.revision))
    return 0
