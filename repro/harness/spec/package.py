"""Read the keys that say how to run a package: `steps`, `software` and `paths`."""

import re
from datetime import date
from typing import NamedTuple

from repro.harness.spec import values
from repro.harness.spec.nodes import Invalid, Node
from repro.harness.spec.values import Source

PIP_ENTRY = re.compile(
    r"[A-Za-z0-9][\w.-]*(?<!\.whl)(?<!\.zip)(?<!\.gz)(\[[\w, .-]*\])?\s*([(<>=!~;][^/\\@\n]*)?"
)
"""A Python library and its version. A file, a URL or an option would run or fetch other code."""
CONDA_ENTRY = re.compile(r"\w[\w.-]*([<>=!~ ][\w.*,|<>=!~+ ]*)?")
"""A conda package and its version, with no channel and no URL."""


class Software(NamedTuple):
    """The software that a package needs. A text in place of a list names a file of the package."""

    python: str = ""
    pip: tuple[str, ...] | str = ()
    conda: tuple[str, ...] | str = ()
    as_of: str = ""
    cran: str = ""
    """The URL of a repository for the R packages that conda-forge lacks."""


def read_steps(node: Node, source: Source) -> tuple[str | tuple[str, ...], ...]:
    """Read the steps. Each is a file to run, a line for the shell, or a list of arguments."""
    steps = values.items(node)
    for each in (node, *steps):
        if each.value == []:
            raise Invalid("the list is empty; name a script or a command", each.line)
    return tuple(values.texts(s) if isinstance(s.value, list) else values.text(s) for s in steps)


def read_software(node: Node, source: Source) -> Software:
    """Read the version of Python, the libraries, their date and the CRAN repository."""
    keys = source.keys(node, Software._fields)
    if not {"python", "pip", "conda"} & set(keys):
        raise Invalid("nothing to install; give `python`, `pip` or `conda`", node.line)
    return Software(
        _matching(keys.get("python"), r"[23]\.\d+(\.\d+)?", "a version of Python, such as 3.9"),
        _libraries(keys.get("pip"), PIP_ENTRY, "a library, such as pandas==1.5.3"),
        _libraries(keys.get("conda"), CONDA_ENTRY, "a package of conda-forge, such as r-base=4.3"),
        _date(keys["as_of"]) if "as_of" in keys else "",
        _matching(keys.get("cran"), r"(https?|file)://\S+", "the URL of a CRAN repository"),
    )


def read_paths(node: Node, source: Source) -> dict[str, str]:
    """Read the paths that the code asks for, each with the place that serves it."""
    return {asked: values.text(place) for asked, place in values.mapping(node).items()}


def _matching(node: Node | None, pattern: str | re.Pattern[str], wanted: str) -> str:
    if node is None:
        return ""
    text = values.text(node, wanted)
    if not re.fullmatch(pattern, text):
        raise Invalid(f"expected {wanted}, found {text!r}", node.line)
    return text


def _libraries(node: Node | None, entry: re.Pattern[str], wanted: str) -> tuple[str, ...] | str:
    if node is None:
        return ()
    if isinstance(node.value, list):
        return tuple(_matching(item, entry, wanted) for item in node.value)
    return values.text(node, "a list of libraries, or the file that lists them")


def _date(node: Node) -> str:
    text = values.text(node)
    try:
        return date.fromisoformat(text).isoformat()
    except ValueError:
        raise Invalid(f"expected a date such as 2021-06-30, found {text!r}", node.line) from None
