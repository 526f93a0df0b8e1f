"""Languages whose software is used where it is installed, and never built: Stata and others."""

import shutil

from repro.package.sources import CodeFile

NAMES = {"stata": "Stata", "matlab": "MATLAB", "sas": "SAS", "julia": "Julia", "shell": "Bash"}
_PROGRAMS = {
    "stata": ("stata-mp", "stata-se", "stata", "StataMP-64", "StataSE-64"),
    "matlab": ("matlab",),
    "sas": ("sas",),
    "julia": ("julia",),
    "shell": ("bash", "sh"),
}


def program(language: str, search_path: str | None = None) -> str | None:
    """Return the path of a language's program, or None if it is not installed."""
    found = (shutil.which(name, path=search_path) for name in _PROGRAMS.get(language, ()))
    return next(filter(None, found), None)


def arguments(source: CodeFile, start: str) -> list[str]:
    """Return the command that runs a script in batch mode, given its program."""
    path = str(source.path)
    if source.language == "stata":  # Stata joins its arguments into one command.
        return [start, "-b", "do", f'"{path}"' if " " in path else path]
    if source.language == "matlab":
        quoted = path.replace("'", "''")
        return [start, "-batch", f"run('{quoted}')"]
    return [start, path]
