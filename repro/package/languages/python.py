"""Python scripts, notebooks and Quarto documents: how they run, and what they need."""

import ast
import json
import re
import shutil
import subprocess
import sys
import warnings
from collections.abc import Collection, Iterable
from functools import lru_cache
from pathlib import Path

from repro.package.runtime import RUNTIME
from repro.package.sources import CodeFile

NOTEBOOK_TOOLS = ("nbclient", "ipykernel")
_DISTRIBUTIONS = {
    "Bio": "biopython",
    "IPython": "ipython",
    "PIL": "pillow",
    "attr": "attrs",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python-headless",
    "dateutil": "python-dateutil",
    "docx": "python-docx",
    "dotenv": "python-dotenv",
    "fitz": "pymupdf",
    "mpl_toolkits": "matplotlib",
    "pkg_resources": "setuptools<81",
    "pylab": "matplotlib",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "skopt": "scikit-optimize",
    "umap": "umap-learn",
    "yaml": "pyyaml",
}
"""The libraries that are installed under another name than they are imported by."""
_IMPLIED = {
    r"read_excel|to_excel|Excel(File|Writer)": "openpyxl",
    r"\.xls['\"]": "xlrd",
    r"to_latex|\.style\.(?!use|context)": "jinja2",
    r"to_markdown": "tabulate",
    r"(read|to)_(parquet|feather)": "pyarrow",
    r"read_html": "lxml",
    r"(read|to)_hdf": "tables",
    r"read_spss": "pyreadstat",
}
"""What pandas imports only when one of these is used."""
_NO_LIBRARIES = re.compile(
    r"(util|helper|tool|function|setting|param|constant|model|script|path|secret|config|lib)s?"
    r"|src|common|data|main|analysis|core|google|_.*"  # And modules that only Python 2 has:
    r"|cPickle|c?StringIO|ConfigParser|Queue|Tkinter|urllib2|urlparse|distutils|imp"
)
"""Names that stand for a module of the author's, even if it was not shipped."""


def arguments(source: CodeFile, search_path: str, scratch: Path) -> list[str]:
    """Return the command that runs a file. A notebook leaves NAME.executed.ipynb beside it."""
    python = interpreter(search_path)
    if not source.is_document:
        is_python_2 = Path(python).resolve().name.startswith("python2")
        runner = [] if is_python_2 else [str(RUNTIME / "repro_script.py")]
        return [python, *runner, str(source.path)]
    notebook = source.path
    if notebook.suffix.lower() != ".ipynb":
        notebook = scratch / "chunks.ipynb"
        empty: dict[str, object] = {"metadata": {}, "outputs": [], "execution_count": None}
        cells = [empty | {"cell_type": "code", "source": code} for code in source.cells]
        fields = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}
        notebook.write_text(json.dumps(fields), encoding="utf-8")
    result = source.path.with_suffix(".executed.ipynb")
    return [python, str(RUNTIME / "repro_notebook.py"), str(notebook), str(result)]


def interpreter(search_path: str) -> str:
    """Return the Python on the search path, or else the one that runs `repro`."""
    found = (shutil.which(name, path=search_path) for name in ("python", "python3"))
    return next(filter(None, found), sys.executable)


@lru_cache(maxsize=1024)
def _parse(cell: str) -> ast.Module | None:
    """Parse code without IPython's magic commands. Return None if it is not Python 3."""
    plain = re.sub(r"(?m)^([ \t]*)(%%?[A-Za-z]|![^=]).*", r"\1pass", cell)
    for text in (cell, plain):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(text)
        except (SyntaxError, ValueError, RecursionError):
            continue
    return None


def is_python_2(source: CodeFile) -> bool:
    """Say whether a script has print statements, and so cannot be Python 3."""
    return not _parse(source.code) and bool(re.search(r"(?m)^\s*print [^(=]", source.code))


def imports(source: CodeFile) -> set[str]:
    """Return the dotted names that a file imports. A relative one starts with a dot."""
    found = set()
    for cell in source.cells:
        tree = _parse(cell)
        lines = [] if tree else re.findall(r"(?m)^[ \t]*((?:import|from) [\w., *]+)", cell)
        for parsed in filter(None, [tree, *map(_parse, lines)]):
            for node in ast.walk(parsed):
                if isinstance(node, ast.Import):
                    found |= {alias.name for alias in node.names}
                elif isinstance(node, ast.ImportFrom):
                    start = "." * bool(node.level) + (node.module or "")
                    found |= {f"{start}.{alias.name}" for alias in node.names}
    return found


def only_defines(source: CodeFile) -> bool:
    """Say whether a script does nothing but import, and define functions, classes and constants."""
    tree = _parse(source.code)
    quiet = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
    acting = [node for node in tree.body if not isinstance(node, quiet)] if tree else []
    return bool(tree) and not any(isinstance(n, ast.Call) for a in acting for n in ast.walk(a))


def libraries(sources: Iterable[CodeFile], local: Collection[str]) -> dict[str, str]:
    """Return the libraries that the code uses: the name to import, and the name to install.

    Args:
        sources: The package's Python files that will run.
        local: The names of its own modules and folders.
    """
    sources = list(sources)
    names = {name.partition(".")[0] for source in sources for name in imports(source)}
    found = distributions(names - {"", *local})
    code = "\n".join(source.code for source in sources)
    if "pandas" in found:
        found |= {name: name for pattern, name in _IMPLIED.items() if re.search(pattern, code)}
    if re.search(r"(?m)^%(matplotlib|pylab)", code):
        found["matplotlib"] = "matplotlib"
    if any(source.is_document for source in sources):
        found |= {name: name for name in NOTEBOOK_TOOLS}
    return found


def distributions(modules: Iterable[str]) -> dict[str, str]:
    """Return the name to install for each of these modules that a library provides."""
    names = sorted(set(modules) - sys.stdlib_module_names)
    return {n: _DISTRIBUTIONS.get(n, n) for n in names if not _NO_LIBRARIES.fullmatch(n)}


def has_all(names: Collection[str], search_path: str) -> bool:
    """Say whether the Python on the search path can import all these modules."""
    test = "import sys, importlib.util as u; sys.exit(not all(map(u.find_spec, sys.argv[1:])))"
    command = [interpreter(search_path), "-I", "-c", test, *names]
    return not names or subprocess.run(command, capture_output=True).returncode == 0
