"""Turn the words of a command line into the text of a new spec."""

import json
import os
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from repro.documents.folding import fold
from repro.harness.errors import UsageError, short_path
from repro.harness.files import write_text
from repro.harness.project.home import home_of, walk
from repro.harness.spec.case import Case
from repro.harness.spec.cases import read_cases
from repro.harness.spec.nodes import parse_yaml
from repro.harness.spec.schema import json_schema
from repro.harness.spec.values import Source, plain_data

SCHEMA_NAME = "repro.schema.json"
_MOST_NAMES = 200
_NEEDS_A_SHELL = re.compile(r"""[|&;<>*?$`~(\n]|^\s*\w+=""")
_QUOTED = re.compile(r"""'[^']*'|"[^"$`]*\"""")


def require_free(path: Path) -> None:
    """Refuse to go on if there is such a spec already."""
    if path.exists() or path.with_suffix(".yml").exists():
        raise UsageError(f"{short_path(path)} exists already, and is left as it is")


def run_keys(
    path: Path,
    function: str | None,
    command: str | None,
    params: Mapping[str, str],
    data: Mapping[str, str],
    replicates: int,
) -> dict[str, Any]:
    """Return the keys that say what the spec at `path` runs. A command runs where it was typed."""
    try:
        typed = {name: plain_data(parse_yaml(text.encode(), [])) for name, text in params.items()}
    except ValueError as error:
        raise UsageError(str(error)) from None
    keys = {
        "run": function,
        "command": command_words(command) if command else None,
        "cwd": None if function else relative(Path.cwd(), path.parent),
        "params": typed,
        "data": {
            n: relative(Path(f), path.parent) if Path(f).exists() else f for n, f in data.items()
        },
        "replicates": replicates,
    }
    return {key: value for key, value in keys.items() if value and value != "."}


def command_words(command: str) -> list[str]:
    """Split a typed command into the words of a spec's `command`.

    A spec's command gets no shell, so one that was typed for a shell is given to `sh`.
    """
    if _NEEDS_A_SHELL.search(_QUOTED.sub("", command)):
        return ["sh", "-c", command]
    try:
        return shlex.split(command, posix=os.name != "nt")
    except ValueError as error:
        raise UsageError(f"the command cannot be split into words: {error}") from None


def files_in(places: Sequence[Path], must_exist: bool = True) -> list[Path]:
    """List these files, and the visible files in these folders."""
    files = []
    for place in places:
        if place.is_dir():
            below = (Path(folder, name) for folder, names in walk(str(place)) for name in names)
            files += sorted(file for file in below if not file.name.startswith("."))
        elif place.is_file():
            files.append(place)
        elif must_exist:
            raise UsageError(f"there is no output {place}")
    return list(dict.fromkeys(files))


def output_keys(path: Path, keys: Mapping[str, Any], files: Sequence[Path]) -> dict[str, str]:
    """Name each file after its stem, and spell its path from the run's working folder."""
    outputs: dict[str, str] = {}
    for file in files:
        name = output_name(file.stem or "outputs", outputs)
        outputs[name] = relative(file, folder_of(path, keys))
    return outputs


def output_name(words: str, taken: Iterable[str]) -> str:
    """Make a name from these words, with a count after it if that name is taken: `table_2`."""
    stem, folded = re.sub(r"\W+", "_", words), set(map(fold, taken))
    names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if fold(name) not in folded)


def folder_of(path: Path, keys: Mapping[str, Any]) -> Path:
    """Return the working folder of a spec with these keys."""
    if "run" in keys and "cwd" not in keys:
        return Path(home_of(path.parent).root)
    return path.parent / str(keys.get("cwd", ""))


def relative(path: Path, folder: Path) -> str:
    """Spell a path from a folder, with forward slashes."""
    return Path(os.path.relpath(path, folder)).as_posix()


def as_case(path: Path, keys: Mapping[str, Any]) -> Case:
    """Load the keys as a case that is run once, to see what it gives. Its check is a stand-in."""
    text = head("none yet", {**keys, "replicates": 3 if keys.get("replicates") else 0})
    case = load_draft(path, f"{text}expect: 0")
    return replace(case, run=case.run._replace(replicates=min(1, case.run.replicates)))


def load_draft(path: Path, text: str) -> Case:
    """Load the one case of a spec that is not yet written to `path`. Raises UsageError."""
    source = Source(path, home=home_of(path.parent))
    (case,) = read_cases(parse_yaml(text.encode(), []), source)
    if source.problems:
        raise UsageError("\n".join(problem.message for problem in source.problems))
    return case


def head(source: str, keys: Mapping[str, Any]) -> str:
    """Write the first lines of a spec: where the numbers are from, and what is run."""
    cited = quoted(source) if source else " # Fill in: the paper, and its table or page."
    lines = [f"# yaml-language-server: $schema={SCHEMA_NAME}", f"source: {cited}"]
    for key, value in keys.items():
        if key == "steps":
            lines += ["steps:", *(f"  - {flow(step)}" for step in value)]
        elif key == "outputs":
            lines += ["outputs:", *(f"  {quoted(n)}: {flow(file)}" for n, file in value.items())]
        elif key in ("params", "replicates") and value:
            lines.append(f"{key}: {json.dumps(value, ensure_ascii=False)}")
        elif value:
            lines.append(f"{key}: {value if key == 'run' and ' ' not in value else flow(value)}")
    return "\n".join(lines) + "\n"


def blank_checks(names: Sequence[str], table: Path | None, folder: Path) -> str:
    """Write the checks: the published table, or else the result names with no values."""
    shown = [quoted(name) for name in names[:_MOST_NAMES]]
    if table:
        lines = [
            f"# A cell is held to the result column[row]. The run gives {', '.join(shown[:6])}"
            + (f" and {len(names) - 6} more." if len(names) > 6 else "."),
            "tables:",
            f"  - file: {quoted(relative(table, folder))}",
            "    # band: {rel: 3%}  # Without a band, each cell must match as printed.",
        ]
    else:
        lines = [
            "# Copy each number from the paper as printed; delete the lines that you do not need.",
            "# For a wider band, write {value: 3.62, rel: 3%} or {value: 3.62, abs: 0.1}.",
            "expect:",
            *(f"  {name}:" for name in shown),
            *([f"  # and {len(names) - len(shown)} more"] if len(names) > len(shown) else []),
        ]
    return "\n".join(lines) + "\n"


def write_spec(path: Path, text: str) -> None:
    """Write a new spec, and the schema beside it for editors. No file is overwritten."""
    write_schema(path.parent)
    require_free(path)
    write_text(path, text)


def write_schema(folder: Path) -> None:
    """Write the schema into a registry's folder, unless it is there."""
    if not (schema := folder / SCHEMA_NAME).exists():
        write_text(schema, json.dumps(json_schema(), indent=2) + "\n")


def quoted(text: str) -> str:
    """Spell text for YAML, in quotes unless it is plainly safe without."""
    if re.fullmatch(r"[\w./][\w .,/()\[\]-]*", text) and text[-1] != " " and text.lower() != "null":
        return text
    return json.dumps(text, ensure_ascii=not text.isprintable())


def flow(value: Any) -> str:
    """Spell text, or a list or mapping of it, on one line of YAML."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{flow(key)}: {flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(flow, value)) + "]"
    if not isinstance(value, str):
        return json.dumps(value)
    is_plain = re.fullmatch(r"-{0,2}[\w./][\w./=-]*", value) and value.lower() != "null"
    return value if is_plain else json.dumps(value, ensure_ascii=not value.isprintable())
