"""Turn a step of a spec into a process: its arguments, its folder and its variables."""

import json
import os
import re
import shlex
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from repro.package.languages import installed, python, r
from repro.package.runtime import RUNTIME
from repro.package.sources import CodeFile, is_source, read_source

PLOTS = "repro-plots"
"""The folder for plots that would have opened a window."""

_CHANGE_FOLDER = re.compile(r"""cd\s+("[^"]+"|'[^']+'|[^\s&;|$~]+)\s*&&\s*(.+)""", re.DOTALL)


class Environment(NamedTuple):
    """Software that has been built for a package."""

    prefix: str
    notes: tuple[str, ...] = ()
    """What was not installed as the spec asks, for the report."""


class Launch(NamedTuple):
    """How to start a step."""

    arguments: list[str]
    folder: Path
    variables: dict[str, str]
    is_r: bool = False
    """Whether the step names R, whose version is then wanted even if it skips its profile."""


class CannotStart(Exception):
    """A step's file or program is missing. The arguments are the error and the advice."""


def step_name(step: str | tuple[str, ...]) -> str:
    """Return the name of a step in reports."""
    return step if isinstance(step, str) else shlex.join(step)


def launch(
    step: str | tuple[str, ...], folder: Path, shared: Mapping[str, str], scratch: Path
) -> Launch:
    """Work out how to start a step.

    Args:
        step: A file, a line for the shell, or a command as a list of arguments.
        folder: The case's folder.
        shared: What `variables` returned.
        scratch: A folder for files that are not kept.

    Raises:
        CannotStart: If the step names a file of code that is not there, or cannot be run.
    """
    search_path = shared.get("PATH", os.defpath)
    own = {**shared, "REPRO_PLOTS": str(folder / PLOTS / "plot")}
    library = scratch / "r-library"  # R installs in its first library, and this one is the run's.
    library.mkdir(exist_ok=True)
    own["R_LIBS"] = os.pathsep.join(filter(None, [str(library), shared.get("R_LIBS")]))
    if not isinstance(step, str):
        arguments = list(step)
    elif files := _files(step, folder):
        source = read_source(files[0])
        arguments = _file_arguments(source, files, search_path, scratch)
        own["REPRO_PLOTS"] = str(folder / PLOTS / source.path.stem)
        own["REPRO_IMPORTS"] = os.pathsep.join(map(str, (folder, folder / "src")))
        if source.language == "r":
            own["REPRO_R_FILE"] = str(source.path)
        entered = _split(step)[0]
        folder = source.path.parent if source.is_document and not entered else folder / entered
    else:
        arguments = [installed.program("shell", search_path) or "sh", "-c", step]
    program = shutil.which(arguments[0], path=search_path) or arguments[0]
    is_r = bool(re.search(r"""(^|[\s'"(|;&])(Rscript|R) """, step_name(step)))
    return Launch([program, *arguments[1:]], folder, own, is_r)


def _split(step: str) -> tuple[str, str]:
    """Split `cd FOLDER && REST` into its folder and the rest. The folder may be empty."""
    match = _CHANGE_FOLDER.fullmatch(step)
    return (match[1].strip("'\""), match[2]) if match else ("", step)


def _files(step: str, folder: Path) -> list[Path]:
    """Return a step's one file, or its R scripts joined by `&&`. A line for the shell has none."""
    entered, rest = _split(step)
    names = [name.strip() for name in rest.split("&&")]
    if not all(name.lower().endswith(".r") for name in names) and not (
        names == [rest] and is_source(rest)
    ):
        return []
    missing = [name for name in names if not os.path.isfile(folder / entered / name)]
    if missing and not any(" " in name for name in missing):
        raise CannotStart(f"there is no file {missing[0]}", "Correct its name in `steps`.")
    return [] if missing else [Path(os.path.abspath(folder / entered / name)) for name in names]


def _file_arguments(
    source: CodeFile, files: list[Path], search_path: str, scratch: Path
) -> list[str]:
    if len(files) > 1:
        return r.session_arguments(files)
    if source.language == "r":
        return r.arguments(source, scratch)
    if source.language == "python":
        return python.arguments(source, search_path, scratch)
    if source.is_document:
        error = f"{source.path.name} is a notebook in {source.language}, not in Python or R"
        raise CannotStart(error, "Give the command that runs it in `steps`.")
    if program := installed.program(source.language, search_path):
        return installed.arguments(source, program)
    name = installed.NAMES[source.language]
    raise CannotStart(f"{name} is not installed", f"Run this where {name} is on the PATH.")


def variables(
    environment: Environment | None, root: str, folder: str, paths: Mapping[str, str]
) -> dict[str, str]:
    """Return the environment variables that all steps of a run share.

    Args:
        environment: The package's own software, if it has any.
        root: The project's root.
        folder: The case's folder.
        paths: The case's `paths`.
    """
    found = dict(os.environ)
    if environment:
        for name in ("PYTHONPATH", "PYTHONHOME", "VIRTUAL_ENV", "R_HOME", "R_LIBS", "R_LIBS_SITE"):
            found.pop(name, None)
        found["PATH"] = os.pathsep.join([*programs(environment.prefix), found.get("PATH", "")])
        found |= {"PYTHONNOUSERSITE": "1", "R_LIBS_USER": os.devnull}
        found |= {"RENV_CONFIG_AUTOLOADER_ENABLED": "FALSE", "RENV_ACTIVATE_PROJECT": "FALSE"}
    if found.get("R_PROFILE", str(RUNTIME / "profile.R")) != str(RUNTIME / "profile.R"):
        found["REPRO_R_PROFILE"] = found["R_PROFILE"]
    settings = [os.path.realpath(root), os.path.realpath(folder), dict(paths)]
    return (
        {"LANG": "C.UTF-8"}
        | found
        | {
            "PYTHONPATH": os.pathsep.join(filter(None, [str(RUNTIME), found.get("PYTHONPATH")])),
            "PYTHONUNBUFFERED": "1",  # Or a step that is stopped would lose its last output.
            "R_PROFILE": str(RUNTIME / "profile.R"),
            "LANGUAGE": "en",  # Errors are recognised by their English words.
            "MPLBACKEND": "Agg",
            "REPRO_STEP": json.dumps(settings),
            "REPRO_DECLARED": "\n".join(path.removeprefix("./").rstrip("/") for path in paths),
            "REPRO_PYTHON": sys.executable,
        }
    )


def programs(prefix: str | Path) -> list[str]:
    """Return the folders with an environment's programs: uv's, then conda's."""
    names = ["venv/bin", "conda/bin"]
    if os.name == "nt":
        names = ["venv/Scripts", "conda", "conda/Scripts", "conda/Library/bin"]
    return [str(Path(prefix, name)) for name in names]
