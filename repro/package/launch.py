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

RUNTIME = Path(__file__).with_name("runtime")
"""The code that runs inside the package's own Python and R."""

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
    file: Path | None = None
    """The script, notebook or document, if the step is one."""


class CannotStart(Exception):
    """A step's file or program is missing. The arguments are the error and the advice."""


def step_name(step: str | tuple[str, ...]) -> str:
    """Return the name of a step in reports."""
    return step if isinstance(step, str) else shlex.join(step)


def split_step(step: str) -> tuple[str, str]:
    """Split `cd FOLDER && REST` into its folder and the rest. The folder may be empty."""
    match = _CHANGE_FOLDER.fullmatch(step)
    return (match[1].strip("'\""), match[2]) if match else ("", step)


def launch(step: str | tuple[str, ...], folder: Path, search_path: str) -> Launch:
    """Work out how to start a step.

    Args:
        step: A file, a line for the shell, or a command as a list of arguments.
        folder: The case's folder.
        search_path: The PATH on which programs are looked for.

    Raises:
        CannotStart: If the step's program is not installed.
    """
    if not isinstance(step, str):
        program = shutil.which(step[0], path=search_path) or step[0]
        return Launch([program, *step[1:]], folder)
    return Launch(["sh", "-c", step], folder)


def variables(environment: Environment | None, settings: Mapping[str, object]) -> dict[str, str]:
    """Return the environment variables of a step.

    Args:
        environment: The package's own software, if it has any.
        settings: What the code in `runtime/` needs to know.
    """
    found = dict(os.environ)
    found |= {"REPRO_STEP": json.dumps(settings), "REPRO_PYTHON": sys.executable}
    return found
