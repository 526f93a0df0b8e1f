"""Decide which of a package's files of code are no steps, and say why."""

import re
from collections.abc import Collection
from pathlib import Path

from repro.package.contents import PackageFiles
from repro.package.languages import installed, python, r
from repro.package.paths import literals
from repro.package.sources import STRING, CodeFile

MODULE = "it only defines things"
_LEFT_OUT = {
    "it is a test": r"(^|/)(tests?/|test[_-][^/]*$|conftest\.py$|[^/]*_test\.py$)",
    "it is in a folder of old work": r"(^|/)_?(old|archived?|deprecated|backups?|scratch)/",
    "it installs or documents": r"(^|/)(setup\.py|conf\.py|readme\.\w+|[\d_-]*install[^/]*)$",
    "it is a result": r"\.(executed|nbconvert|out|embed)\.ipynb$|(^|/)_(book|site|manuscript)/",
    "it is part of a template": r"(^|/)(_extensions|inst/rmarkdown/templates)/",
}
_ONLY_DEFINES = {"python": python.only_defines, "r": r.only_defines}
_APP = re.compile(
    r"(?m)^(shiny::)?(shinyApp|runApp|shinyUI|shinyServer)\(|^(import|from) streamlit\b"
    r"|^\s*app\.run(_server)?\("
)
"""Code that serves a web page until it is stopped."""
_DOWNLOAD = re.compile(
    r"\b(download\.file|curl_download|read_html|urlopen|urlretrieve|requests\.(get|post))\("
    r"""|\b(f?read[\w.]*|url)\(\s*["']https?://"""
)
_DATA = (".csv", ".tsv", ".txt", ".json", ".xls", ".xlsx", ".dta", ".sav", ".parquet", ".zip")
"""Files that hold plain data. Others, such as R's own, may hold fitted models."""
_TESTS_FOR_A_FILE = re.compile(r"exists\(|is_?file\(")


def reasons_to_leave_out(contents: PackageFiles, languages: Collection[str]) -> dict[Path, str]:
    """Return for each file of code why it is no step, or "" if it may be one.

    Args:
        contents: The package.
        languages: The languages whose files may be steps.
    """
    reasons = {path: _why_left_out(path, contents, languages) for path in contents.sources}
    scripts = [contents.sources[path] for path, reason in reasons.items() if not reason]
    return reasons | {
        source.path: "it downloads data that was shipped"
        for source in scripts
        if _downloads_shipped_data(source, scripts, contents)
    }


def _downloads_shipped_data(
    source: CodeFile, scripts: list[CodeFile], contents: PackageFiles
) -> bool:
    """Say whether a script needs the network, and only to write shipped files that others read."""
    code = source.active_code
    if not _DOWNLOAD.search(code) or _TESTS_FOR_A_FILE.search(code):
        return False
    written = {each.name for each in literals([source]) if each.is_written}
    others = literals(each for each in scripts if each is not source)
    shipped = {path.name.lower() for path in contents.files if path.suffix.lower() in _DATA}
    is_shipped = {name for name in written if "." in name} <= shipped
    return is_shipped and any(each.is_read and each.name in written for each in others)


def _why_left_out(path: Path, contents: PackageFiles, languages: Collection[str]) -> str:
    source = contents.sources[path]
    for reason, pattern in _LEFT_OUT.items():
        if re.search(pattern, contents.name(path), re.IGNORECASE):
            return reason
    if source.language == "shell" and not contents.runs[path]:
        return "it runs none of the package's code"
    for each in contents.reached([path]) if source.language == "shell" else [source]:
        if each.language not in languages:
            name = installed.NAMES.get(each.language, each.language)
            is_here = each.language in _ONLY_DEFINES or installed.program(each.language)
            return "the package's main steps cannot run" if is_here else f"{name} is not installed"
    if path.suffix == ".py" and path.with_suffix(".ipynb") in contents.sources:
        return "a notebook of the same name runs"
    if not source.is_document and _APP.search(re.sub(STRING, '""', source.active_code)):
        return "it is an interactive app"
    is_module = path.name == "__init__.py" or all(map(_only_defines, contents.reached([path])))
    return MODULE if is_module else ""


def _only_defines(source: CodeFile) -> bool:
    if source.is_document:
        return not source.cells
    return source.language in _ONLY_DEFINES and _ONLY_DEFINES[source.language](source)
