"""R scripts, R Markdown, Sweave, Quarto and R notebooks: how they run, and what they need."""

import codecs
import os
import re
import shutil
import subprocess
from collections.abc import Collection, Iterable
from pathlib import Path

from repro.package.sources import STRING, CodeFile

BUILT_IN = {"base", "compiler", "datasets", "graphics", "grDevices", "grid", "methods", "parallel"}
BUILT_IN |= {"splines", "stats", "stats4", "tcltk", "tools", "utils"}
_NAME = r"[A-Za-z][A-Za-z0-9.]*"
_LOADING = re.compile(r"\b(library|require|requireNamespace|p_load)\s*\(([^()]*)\)")
_LOADS_A_LIST = re.compile(r"character\.only|\.packages\s*=|p_load\s*\(\s*char|groundhog\.library")
_NAMES = re.compile(rf"""(?:([\w.]+)\s*(?:<-|=)\s*)?\bc\(((?:\s*["']{_NAME}["']\s*,?)+)\s*\)""")
_KNIT = 'do.call(getOption("repro.helpers")$knit, as.list(commandArgs(TRUE)))'


def arguments(source: CodeFile, scratch: Path) -> list[str]:
    """Return the command that runs a file. A document leaves NAME.knit.md beside it."""
    if not source.is_document:
        has_mark = source.path.read_bytes().startswith(codecs.BOM_UTF8)  # Rscript trips over it.
        return session_arguments([source.path]) if has_mark else ["Rscript", str(source.path)]
    if source.path.suffix.lower() != ".ipynb":
        return ["Rscript", "-e", _KNIT, str(source.path)]
    document = scratch / f"{source.path.stem}.Rmd"
    chunks = "".join(f"```{{r}}\n{code}\n```\n\n" for code in source.cells)
    document.write_text(chunks, encoding="utf-8")
    return ["Rscript", "-e", _KNIT, str(document), str(source.path.with_suffix(".knit.md"))]


def session_arguments(scripts: Iterable[Path]) -> list[str]:
    """Return the command that runs several scripts in one session."""
    return ["Rscript", "-e", "invisible(lapply(commandArgs(TRUE), source))", *map(str, scripts)]


def session_names(sources: Iterable[CodeFile]) -> tuple[set[str], set[str]]:
    """Return the objects that code leaves in its session, and those that it expects to find there.

    A function's name ends in `(`. Loading any package counts as defining the object `library`,
    which a script expects if it loads none and uses a pipe or ggplot.
    """
    code = re.sub(STRING, '""', "\n".join(source.active_code for source in sources))
    assigned = re.findall(r"(?m)^([A-Za-z][\w.]*) *<- *(function\b)?", code)
    defined = {name + "(" * bool(is_function) for name, is_function in assigned}
    bound = re.findall(r"([\w.]+) *(?:<<?-|=(?!=)|\bin\b)", code) + re.findall(
        r"-> *([\w.]+)", code
    )
    bound += re.findall(r"[\w.]+", " ".join(re.findall(r"function *\(([^)]*)", code)))
    used = re.findall(r"(?<![\w.$@:])([A-Za-z][\w.]*(?:\(|(?= *(?:[$[]|%>%|\|>))))", code)
    used += re.findall(r"\bdata *= *([\w.]+)", code)
    expected = {name for name in set(used) if name.rstrip("(") not in bound}
    if re.search(r"\b(load|attach) *\(", code):  # Any object may come from there.
        expected = {name for name in expected if name.endswith("(")}
    if _LOADING.search(code) or _LOADS_A_LIST.search(code):
        return defined | {"library"}, expected - {"library"}
    return defined, expected | ({"library"} if re.search(r"%>%|\bggplot\(", code) else set())


def conda_name(package: str) -> str:
    """Return the name of an R package on conda-forge."""
    return f"r-{package.lower()}"


def only_defines(source: CodeFile) -> bool:
    """Say whether a script does nothing but load packages and define functions."""
    code = re.sub(STRING, '""', source.active_code)
    count = 1
    while count:
        code, count = re.subn(r"\{[^{}]*\}|\([^()]*\)", "\0", code)
    code = re.sub(r"[\w.`%\"]+\s*(<-|=)\s*function\s*\0\s*.*|\b(library|require)\0", "", code)
    return not code.strip()


def libraries(sources: Iterable[CodeFile], local: Collection[str]) -> list[str]:
    """Return the packages that the code loads or calls into.

    Args:
        sources: The package's R files that will run.
        local: The names of the R packages that it holds itself.
    """
    sources = list(sources)
    code = "\n".join(source.active_code for source in sources)
    found = re.findall(rf"(?<![\w.])({_NAME}):::?[\w.`]", re.sub(STRING, '""', code))
    for function, inside in _LOADING.findall(code):
        given = [each.strip() for each in re.sub(r"^\s*package\s*=", "", inside).split(",")]
        takes_variables = function == "requireNamespace" or "character.only" in inside
        quote = "[\"']" if takes_variables else "[\"']?"
        for name in given if function == "p_load" else given[:1]:
            if re.fullmatch(quote + _NAME + quote, name):
                found.append(name.strip("\"'"))
    if _LOADS_A_LIST.search(code):
        found += _listed(code)
    if any(source.is_document for source in sources):
        found.append("knitr")
    return sorted(set(found) - BUILT_IN - set(local), key=str.lower)


def _listed(code: str) -> list[str]:
    """Return the names in the vectors that the code loads as packages, as by `lapply`."""
    found = []
    for vector in _NAMES.finditer(code):
        use = rf"\b{re.escape(vector[1])}\b(?!\s*(<-|=))" if vector[1] else re.escape(vector[0])
        loads = (
            r"\b(library|require|requireNamespace|install\.packages|installed\.packages|p_load)\b"
        )
        is_named = re.search(r"pack|pkg|lib", vector[1] or "", re.IGNORECASE)
        if is_named or re.search(rf"{use}[^\n]*\n?[^\n]*{loads}|{loads}[^\n]*{use}", code):
            found += re.findall(_NAME, vector[2])
    return found


def version(search_path: str) -> dict[str, str]:
    """Return the version of the R on the search path, under the key `R`, if there is one."""
    number = re.search(r"\d+\.\d+\.\d+", _ask(["--version"], search_path))
    return {"R": number[0]} if number else {}


def has_all(names: Collection[str], search_path: str) -> bool:
    """Say whether there is an R on the search path, with all these packages."""
    test = "cat(all(commandArgs(TRUE) %in% .packages(all.available = TRUE)))"
    return _ask(["--no-init-file", "-e", test, *names], search_path).startswith("TRUE")


def _ask(options: list[str], search_path: str) -> str:
    program = shutil.which("Rscript", path=search_path)
    if program is None:
        return ""
    # Away from the package, whose .Renviron could name code to run.
    done = subprocess.run([program, *options], capture_output=True, cwd=os.path.dirname(program))
    return (done.stdout + done.stderr).decode(errors="replace")
