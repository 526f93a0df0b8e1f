"""Read the files in which a package declares its software."""

import json
import re
import tomllib
from collections.abc import Callable, Iterable
from pathlib import Path

from repro.harness.errors import UsageError
from repro.harness.spec.package import CONDA_ENTRY, PIP_ENTRY
from repro.package.languages import r
from repro.package.software.requirements import Needs, library


def reader(name: str) -> Callable[[Path], Needs] | None:
    """Return the function that reads a file of this name, if it is one that declares software."""
    if re.fullmatch(r"requirements?([-_.].*)?\.txt", name, re.IGNORECASE):
        return _requirements
    if re.fullmatch(r"(environment|conda|env)([-_.].*)?\.ya?ml", name):
        return _environment
    return {"pyproject.toml": _pyproject, "renv.lock": _renv, "DESCRIPTION": _description}.get(name)


def read_declared(path: Path) -> Needs:
    """Read a requirements file, pyproject.toml, environment.yml, renv.lock or DESCRIPTION.

    Raises:
        UsageError: If it is missing or malformed.
    """
    import yaml

    read = reader(path.name) or (_environment if path.suffix.startswith(".y") else _requirements)
    try:
        return read(path)
    except (OSError, ValueError, LookupError, TypeError, AttributeError, yaml.YAMLError) as error:
        raise UsageError(
            f"cannot read the list of software in {path.name}: {error}. "
            "List the libraries under `software` instead."
        ) from None


def _text(path: Path) -> str:
    data = path.read_bytes()  # `pip freeze >` writes UTF-16 in PowerShell.
    return data.decode("utf-16" if data[:2] == b"\xff\xfe" else "utf-8-sig", errors="replace")


def _from_pip(entries: Iterable[str]) -> Needs:
    needs = Needs()
    for entry in filter(None, map(str.strip, entries)):
        entry = re.sub(r"\s*@\s*file:.*", "", entry)  # As `pip freeze` prints conda's libraries.
        entry = re.sub(r"(?<=\w)=([\w.]+)(=\w+)?$", r"==\1", entry)  # As `conda list` prints them.
        (needs.pip if PIP_ENTRY.fullmatch(entry) else needs.skipped).append(entry)
    return needs


def _requirements(path: Path, seen: tuple[Path, ...] = ()) -> Needs:
    entries = []
    for line in _text(path).replace("\\\n", " ").splitlines():
        line = re.sub(r"(^|\s)(#|--hash).*", "", line)
        included = re.fullmatch(r"(?:-r|--requirement)\s*(\S+)\s*", line)
        if not included:
            entries.append(line)
        elif (other := (path.parent / included[1]).resolve()) not in seen:
            more = _requirements(other, (*seen, other))
            entries += more.pip + more.skipped
    return _from_pip(entries)


def _pyproject(path: Path) -> Needs:
    project = tomllib.loads(_text(path))
    poetry = project.get("tool", {}).get("poetry", {}).get("dependencies", {})
    entries = list(project.get("project", {}).get("dependencies", ()))
    for name, version in poetry.items():
        number = re.fullmatch(r"([~^]?)(\d+(\.\d+)+)", str(version))
        if name != "python":
            entries.append(f"{name}{'~=' if number[1] else '=='}{number[2]}" if number else name)
    return _from_pip(entries)


def _environment(path: Path) -> Needs:
    import yaml

    entries = yaml.safe_load(_text(path))["dependencies"]
    needs = _from_pip(
        line for entry in entries if isinstance(entry, dict) for line in entry.get("pip") or ()
    )
    for entry in (entry for entry in entries if isinstance(entry, str)):
        # Channels and builds belong to the author's system. Everything comes from conda-forge.
        entry = re.sub(r"(?<=\w)(==?[\w.*]+)=\S+$", r"\1", entry.rpartition("::")[2].strip())
        if library(entry) == "python":
            version = re.match(r"python\s*==?\s*(\d\.\d+)", entry)
            needs.python = version[1] if version else ""
        elif library(entry) != "pip":
            (needs.conda if CONDA_ENTRY.fullmatch(entry) else needs.skipped).append(entry)
    return needs


def _renv(path: Path) -> Needs:
    lock = json.loads(_text(path))
    minor = ".".join(lock["R"]["Version"].split(".")[:2])
    entries = [f"r-base={minor}"] + [
        f"{r.conda_name(name)}={about['Version'].replace('-', '_')}"
        for name, about in lock.get("Packages", {}).items()
        if name != "renv"
    ]
    return Needs(conda=[entry for entry in entries if CONDA_ENTRY.fullmatch(entry)])


def _description(path: Path) -> Needs:
    fields = re.findall(r"^(?:Depends|Imports):(.*(?:\n[ \t].*)*)", _text(path), re.MULTILINE)
    names = re.findall(r"[A-Za-z][\w.]*", re.sub(r"\(.*?\)", "", ",".join(fields)))
    return Needs(conda=["r-base", *(r.conda_name(n) for n in names if n not in {"R", *r.BUILT_IN})])
