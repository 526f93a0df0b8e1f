"""Read the code of a script, a notebook or a document with chunks."""

import json
import re
from pathlib import Path
from typing import NamedTuple

SCRIPTS = {".py": "python", ".r": "r", ".sh": "shell", ".do": "stata", ".m": "matlab"}
SCRIPTS |= {".sas": "sas", ".jl": "julia"}
DOCUMENTS = (".ipynb", ".rmd", ".qmd", ".rnw")
STRING = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
"""A pattern for a quoted text on one line."""

_COMMENTS = {"stata": r"^[ \t]*\*.*|//.*", "matlab": "%.*", "sas": r"^[ \t]*\*.*"}
_CHUNK = re.compile(r"^[ \t>]*```+ *\{(r|python)\b([^\n]*)\n(.*?)^[ \t>]*```", re.I | re.M | re.S)
_SWEAVE_CHUNK = re.compile(r"^<<[^\n]*>>=[^\n]*\n(.*?)^@", re.M | re.S)


class CodeFile(NamedTuple):
    """A file of code."""

    path: Path
    language: str
    cells: tuple[str, ...]
    """The code of each cell or chunk. A script is one cell."""
    version: str = ""
    """The version of the language that last ran a notebook."""

    @property
    def code(self) -> str:
        return "\n".join(self.cells)

    @property
    def active_code(self) -> str:
        """The code without its comments."""
        comment = _COMMENTS.get(self.language, "#.*")
        return re.sub(f"({STRING})|{comment}", r"\1", self.code, flags=re.MULTILINE)

    @property
    def is_document(self) -> bool:
        return self.path.suffix.lower() in DOCUMENTS


def is_source(name: str) -> bool:
    """Say whether a file's name is that of a script, a notebook or a document with chunks."""
    return name.lower().endswith((*SCRIPTS, *DOCUMENTS))


def read_source(path: Path) -> CodeFile:
    """Read a file for which `is_source` holds. A damaged notebook has no cells."""
    suffix, text = path.suffix.lower(), path.read_text(encoding="utf-8-sig", errors="replace")
    if suffix in SCRIPTS:
        return CodeFile(path, SCRIPTS[suffix], (text,))
    if suffix == ".rnw":
        return CodeFile(path, "r", tuple(_SWEAVE_CHUNK.findall(text)))
    if suffix != ".ipynb":
        chunks = [
            (language.lower(), code + "".join(re.findall(r"\bchild *=.*", options)))
            for language, options, code in _CHUNK.findall(text)
            if not re.search(r"\beval *= *F|#\| *eval: *false", options + code[:200])
        ]
        language = "python" if suffix == ".qmd" and set(dict(chunks)) == {"python"} else "r"
        return CodeFile(path, language, tuple(code for each, code in chunks if each == language))
    try:
        notebook = json.loads(text)
        about = notebook["metadata"].get("language_info", {})
        language = about.get("name") or notebook["metadata"].get("kernelspec", {}).get("language")
        cells = ["".join(c["source"]) for c in notebook["cells"] if c["cell_type"] == "code"]
        return CodeFile(
            path, (language or "python").lower(), tuple(cells), about.get("version", "")
        )
    except (ValueError, LookupError, TypeError, AttributeError):
        return CodeFile(path, "python", ())
