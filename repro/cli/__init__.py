"""The `repro` command. Each subcommand is a module with a `run`, imported only when it is used."""

import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper

from repro.cli.options import parse_options
from repro.harness.errors import ResultError, UsageError
from repro.report.files import clear_reports_named
from repro.report.text import inert


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit code.

    0: all is well. 1: a check failed, or nothing was verified. 2: a bad spec or bad usage.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    words = sys.argv[1:] if arguments is None else arguments
    try:
        options = parse_options(words)
    except SystemExit as stop:
        if stop.code:
            clear_reports_named(words)
        raise
    try:
        return int(import_module(f"repro.cli.{options.subcommand}").run(options))
    except (UsageError, OSError, ResultError) as error:
        print("\n".join(map(inert, str(error).split("\n"))), file=sys.stderr)
        return 1 if isinstance(error, ResultError) else 2
    except KeyboardInterrupt:
        print("interrupted: no verdict was reached", file=sys.stderr)
        return 130
