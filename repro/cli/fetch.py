"""`repro fetch`: download the cases' data into the cache."""

from argparse import Namespace

from repro.cli.common import session_for
from repro.harness.data.fetching import FetchError, fetch
from repro.harness.data.finding import DataFile
from repro.harness.spec.selecting import select
from repro.report import terminal
from repro.report.text import inert


def run(options: Namespace) -> int:
    """Download what the selected cases declare, and return 1 if any download failed."""
    failed = False
    with session_for(options, "check") as session:
        wanted: dict[tuple[str, DataFile], bool] = {}
        for case in select(session.cases, options.k, options.m):
            for entry in (entry for _, run in case.runs for entry in run.data.values()):
                key = case.run.home.folder, entry
                wanted[key] = wanted.get(key, False) or case.tier == "public"
        for (folder, entry), is_public in wanted.items():
            try:
                with terminal.progress_bar(entry.path) as progress:
                    state = fetch(
                        entry, folder, session.source.finder, progress, is_public=is_public
                    )
            except FetchError as error:
                failed, state = True, f"FAILED: {error}"
            print(inert(f"{entry.path}: {state}"))
    if not wanted:
        print("no case declares data")
    return int(failed)
