"""Python scripts, notebooks and Quarto documents: how they run, and what they need."""

import json
import shutil
import sys
from pathlib import Path

from repro.package.runtime import RUNTIME
from repro.package.sources import Source


def arguments(source: Source, search_path: str, scratch: Path) -> list[str]:
    """Return the command that runs a file. A notebook leaves NAME.executed.ipynb beside it."""
    python = interpreter(search_path)
    if not source.is_document:
        is_python_2 = Path(python).resolve().name.startswith("python2")
        runner = [] if is_python_2 else [str(RUNTIME / "repro_script.py")]
        return [python, *runner, str(source.path)]
    notebook = source.path
    if notebook.suffix.lower() != ".ipynb":
        notebook = scratch / "chunks.ipynb"
        empty = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
        cells = [empty | {"source": code} for code in source.cells]
        fields = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}
        notebook.write_text(json.dumps(fields), encoding="utf-8")
    result = source.path.with_suffix(".executed.ipynb")
    return [python, str(RUNTIME / "repro_notebook.py"), str(notebook), str(result)]


def interpreter(search_path: str) -> str:
    """Return the Python on the search path, or else the one that runs `repro`."""
    found = (shutil.which(name, path=search_path) for name in ("python", "python3"))
    return next(filter(None, found), sys.executable)
