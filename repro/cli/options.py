"""The subcommands and options of the `repro` command."""

import re
from argparse import (
    SUPPRESS,
    Action,
    ArgumentParser,
    ArgumentTypeError,
    Namespace,
    RawDescriptionHelpFormatter,
)
from collections.abc import Callable, Sequence
from pathlib import Path

from repro.report.files import REPORTS

_COMMANDS = {
    "for a data editor": {
        "verify": "Run a paper's package, and judge the whole paper.",
        "table": "Show each table in a file as it is read.",
    },
    "for an author": {
        "new": "Write a spec for a function, a command or a paper.",
        "check": "Run the cases and judge them.",
        "coverage": "List a paper's numbers that no case checks.",
        "explain": "Try other parameters, and rank them by what they reproduce.",
        "calibrate": "Rerun a random case on fresh seeds.",
    },
    "for a library's maintainer": {
        "accept": "Run the cases and write repro.lock.",
        "gate": "Check, and hold the cases to the lock: may this be released?",
        "diff": "Show what changed in the lock since a git revision.",
        "list": "List the cases.",
        "fetch": "Download the cases' data into the cache.",
        "schema": "Print the JSON Schema of a spec.",
    },
}


def parse_options(words: Sequence[str]) -> Namespace:
    """Parse a command line. Paths may follow options, which argparse refuses after a NAME."""
    parser = make_parser()
    options, rest = parser.parse_known_args(words)
    if rest and ("paths" not in options or any(word.startswith("-") for word in rest)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if rest:
        options.paths += map(Path, rest)
    return options


class _Version(Action):
    """Looks the version up only when it is asked for, since that is slow."""

    def __call__(self, parser: ArgumentParser, *_: object) -> None:
        from importlib.metadata import version

        print(f"repro {version('repro-harness')}")
        parser.exit()


def make_parser() -> ArgumentParser:
    """Build the parser. A command's name is that of its module in this package."""
    parser = ArgumentParser(
        "repro",
        description="Hold code to the numbers that a paper published.",
        epilog=_listing(),
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    commands = parser.add_subparsers(
        required=True, metavar="COMMAND", dest="subcommand", help="one of those below"
    )
    selecting = _paths, _pattern
    judging = *selecting, _data, _workers, _reports
    options: dict[str, Sequence[Callable[[ArgumentParser], None]]] = {
        "verify": (_papers, _reports),
        "table": (_document,),
        "new": (_draft, _data),
        "check": (*judging, _reuse, _from, _keep, _installed),
        "coverage": (_manuscript, *selecting),
        "explain": (_vary, _paths, _data, _fresh),
        "calibrate": (_reruns, _paths, _data, _workers),
        "accept": (*selecting, _data, _reason, _fresh, _from, _base, _installed),
        "gate": (*judging, _from, _base, _installed),
        "diff": (_revision, _paths),
        "list": selecting,
        "fetch": (*selecting, _data),
        "schema": (),
    }
    for summaries in _COMMANDS.values():
        for name, summary in summaries.items():
            sub = commands.add_parser(name, description=summary)
            for add in options[name]:
                add(sub)
    return parser


def _listing() -> str:
    """List the commands for `--help`, by who needs them."""
    groups = (
        "\n".join([f"{reader}:", *(f"  {name:11}{text}" for name, text in summaries.items())])
        for reader, summaries in _COMMANDS.items()
    )
    return "\n\n".join([*groups, "`repro COMMAND --help` shows a command's options."])


def _papers(sub: ArgumentParser) -> None:
    sub.add_argument("papers", nargs="+", type=Path, metavar="PAPER", help="and its supplements")
    summary = "what to run; by default the package's steps are found"
    sub.add_argument("--command", metavar="TEXT", help=summary)
    summary = "with no command: judge these files or folders, and run nothing"
    sub.add_argument(
        "--outputs", action="extend", nargs="+", default=[], type=Path, metavar="PATH", help=summary
    )
    sub.add_argument("--install", action="store_true", help="build the software that it needs")
    sub.add_argument("--timeout", type=_count, metavar="SECONDS", help="for each step (600)")
    sub.add_argument("--dir", type=Path, default=Path("references"), help="default: references/")


def _keep(sub: ArgumentParser) -> None:
    sub.add_argument("--keep", type=Path, metavar="DIR", help="copy out the files that runs wrote")


def _base(sub: ArgumentParser) -> None:
    summary = "hold the registry to the lock of this git revision too"
    sub.add_argument("--base", default=SUPPRESS, type=_not_empty, metavar="REVISION", help=summary)


def _installed(sub: ArgumentParser) -> None:
    summary = "run the installed package, and not the checkout's source"
    sub.add_argument("--installed", action="store_true", help=summary)


def _reruns(sub: ArgumentParser) -> None:
    sub.add_argument("name", metavar="NAME", help="the case's name")
    sub.add_argument("--runs", type=_count, default=20, metavar="N", help="how many reruns (20)")


def _vary(sub: ArgumentParser) -> None:
    sub.add_argument("name", metavar="NAME", help="the case's name")
    summary = "a parameter and its values, or a range such as 1960..1965; may be repeated"
    sub.add_argument(
        "--vary", action="append", required=True, type=_pair, metavar="KEY=A,B", help=summary
    )


def _manuscript(sub: ArgumentParser) -> None:
    sub.add_argument("file", type=Path, metavar="FILE", help="the paper or the manuscript")


def _reason(sub: ArgumentParser) -> None:
    summary = "why a weaker check or a drift is right"
    sub.add_argument("--reason", default="", metavar="TEXT", help=summary)


def _paths(sub: ArgumentParser) -> None:
    sub.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="specs or folders")
    sub.add_argument("--bundled", action="store_true", help="the registry that ships with repro")


def _pattern(sub: ArgumentParser) -> None:
    summary = "only cases with this in their name; may be repeated"
    sub.add_argument("-k", action="append", default=[], metavar="TEXT", help=summary)
    summary = "only cases whose tags fit this, such as 'gpu and not slow'"
    sub.add_argument("-m", default="", metavar="EXPRESSION", help=summary)


def _reuse(sub: ArgumentParser) -> None:
    summary = "reuse the record of each run whose inputs are unchanged"
    sub.add_argument("--changed", action="store_true", help=summary)
    sub.add_argument("--shard", type=_shard, metavar="K/N", help="run only part K of N")
    sub.add_argument("--save", type=Path, metavar="FILE", help="write the records, for --from")


def _from(sub: ArgumentParser) -> None:
    sub.add_argument(
        "--from",
        dest="saved",
        action="extend",
        nargs="+",
        default=[],
        type=Path,
        metavar="FILE",
        help="judge these saved records, and run nothing",
    )


def _revision(sub: ArgumentParser) -> None:
    sub.add_argument(
        "revision", nargs="?", default="HEAD", metavar="REVISION", help="default: HEAD"
    )
    sub.add_argument("--markdown", type=Path, metavar="FILE", help="also write it as Markdown")


def _data(sub: ArgumentParser) -> None:
    summary = "look for data here; may be repeated, and the first match wins"
    sub.add_argument(
        "--data-dir", action="append", default=[], type=Path, metavar="DIR", help=summary
    )


def _workers(sub: ArgumentParser, *, in_process: bool = True) -> None:
    sub.add_argument("--jobs", "-j", type=_count, metavar="N", help="worker processes (one a core)")
    where = sub.add_mutually_exclusive_group()
    where.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    if in_process:
        where.add_argument("--in-process", action="store_true", help="for debuggers")


def _fresh(sub: ArgumentParser) -> None:
    """Leave out --in-process, since only a clean process shows what a run depends on."""
    _workers(sub, in_process=False)
    sub.set_defaults(in_process=False)


def _reports(sub: ArgumentParser) -> None:
    for option in REPORTS:
        sub.add_argument(
            f"--{option}", type=Path, metavar="FILE", help=f"write the report as {option}"
        )


def _draft(sub: ArgumentParser) -> None:
    sub.add_argument("name", type=_file_stem, metavar="NAME", help="the case's name")
    what = sub.add_mutually_exclusive_group()
    what.add_argument("--run", metavar="MODULE:FUNCTION", help="the function to call")
    what.add_argument("--command", metavar="TEXT", help="the program to run, in this folder")
    summary = "files that the run writes, or folders of them"
    sub.add_argument(
        "--outputs", action="extend", nargs="+", default=[], type=Path, metavar="PATH", help=summary
    )
    published = sub.add_mutually_exclusive_group()
    published.add_argument("--table", type=Path, metavar="FILE", help="the published table")
    summary = "the paper and its supplements"
    published.add_argument("--paper", nargs="+", type=Path, metavar="FILE", help=summary)
    sub.add_argument("--timeout", type=_count, metavar="SECONDS", help="for the run (600)")
    sub.add_argument("--source", default="", metavar="TEXT", help="where it was published")
    sub.add_argument("--param", action="append", default=[], type=_pair, metavar="NAME=VALUE")
    sub.add_argument("--data", action="append", default=[], type=_pair, metavar="NAME=PATH")
    sub.add_argument("--replicates", type=_count, default=0, metavar="N", help="if it takes `rng`")
    sub.add_argument("--dir", type=Path, default=Path("references"), help="default: references/")


def _document(sub: ArgumentParser) -> None:
    sub.add_argument("file", type=Path, metavar="FILE", help="a table, a log or a whole paper")
    sub.add_argument("--table", metavar="WHICH", help="its number, label or words of its caption")
    sub.add_argument("--decimal", choices=("point", "comma"), help="if 1,234 is ambiguous")
    sub.add_argument("--header-rows", type=_whole, metavar="N", help="as the key header_rows")
    sub.add_argument("--parentheses", metavar="MEANING", help="such as standard_error")
    sub.add_argument("--json", type=Path, metavar="FILE", help="write the tables as json")


def _count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 100_000:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 to 100,000")
    return int(text)


def _not_empty(text: str) -> str:
    if not text.strip():
        raise ArgumentTypeError("it is empty, as a variable that is not set would leave it")
    return text


def _whole(text: str) -> int:
    return 0 if text == "0" else _count(text)


def _shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,6})/(\d{1,6})", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise ArgumentTypeError(f"{text!r} is not K/N with K from 1 to N, such as 2/4")
    return int(found[1]), int(found[2])


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name or not equals:
        raise ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name, value


def _file_stem(text: str) -> str:
    if not re.fullmatch(r"\w[\w .-]*", text):
        raise ArgumentTypeError("a name has letters, digits, spaces, dots and dashes")
    return text
