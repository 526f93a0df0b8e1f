"""Build the software of a case's `software` key once, and find it again by its content."""

import hashlib
import json
import os
import platform
import shutil
import sys
import textwrap
from pathlib import Path

from repro.harness.errors import UsageError
from repro.harness.files import cache_folder, mutex, write_text
from repro.harness.spec.package import Software
from repro.package.launch import Environment, programs
from repro.package.software import conda, pip
from repro.package.software.declared import read_declared
from repro.package.software.requirements import Needs, Resolution, library

_BUILT = "built.json"
"""Written last, so a build that was interrupted is never used. It holds the build's notes."""


def prepare(software: Software, folder: str | Path, *, install: bool) -> Environment:
    """Return the environment for a case's `software`, and build it if the cache lacks it.

    Args:
        software: The case's key.
        folder: The case's folder, from which the files that `software` names are found.
        install: Whether the user has agreed to install. If not, a terminal is asked.

    Raises:
        UsageError: If it is not built and there is no consent, or if building fails.
    """
    needs = _needs(software, Path(folder))
    system = [sys.platform, platform.machine(), sys.version_info[:2]]
    content = [needs.python, needs.pip, needs.conda, software.as_of, software.cran, system]
    name = hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]
    prefix = cache_folder() / "environments" / name
    if not _is_built(prefix):
        _get_consent(_listing(needs, software), install)
        with mutex(prefix):
            if not _is_built(prefix):
                shutil.rmtree(prefix, ignore_errors=True)
                prefix.mkdir(parents=True)
                write_text(prefix / _BUILT, json.dumps(_build(needs, software, prefix)))
    notes = json.loads((prefix / _BUILT).read_text(encoding="utf-8"))
    notes += [
        f"{entry} was not installed: only a registry's libraries are." for entry in needs.skipped
    ]
    return Environment(str(prefix), tuple(notes))


def _is_built(prefix: Path) -> bool:
    python = prefix / "venv/bin/python"  # A link to a Python that may have been removed since.
    return (prefix / _BUILT).exists() and (python.exists() or not python.is_symlink())


def _needs(software: Software, folder: Path) -> Needs:
    """Join the lists of `software` with those in the files that it names."""
    needs = Needs(software.python)
    for given, entries in ((software.pip, needs.pip), (software.conda, needs.conda)):
        if isinstance(given, str):
            needs.add(read_declared(folder / given))
        else:
            entries.extend(given)
    return needs


def _listing(needs: Needs, software: Software) -> str:
    lists = {
        "Python": [needs.python] if needs.python else [],
        "from PyPI": needs.pip,
        "from conda-forge": needs.conda,
        "R packages that conda-forge lacks, from": [software.cran] if software.cran else [],
        "as of": [software.as_of] if software.as_of else [],
    }
    lines = (f"{title}: {', '.join(entries)}" for title, entries in lists.items() if entries)
    wrapper = textwrap.TextWrapper(100, "  ", "    ", break_on_hyphens=False)
    return "\n".join(map(wrapper.fill, lines))


def _get_consent(listing: str, install: bool) -> None:
    said = f"The package needs software that is not built yet:\n{listing}"
    refusal = "Run again with --install to build it in repro's cache."
    if install:
        print(f"Installing in repro's cache:\n{listing}", file=sys.stderr, flush=True)
    elif not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        raise UsageError(f"{said}\n{refusal}")
    else:
        print(f"{said}\nInstall it in repro's cache? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise UsageError(f"nothing was installed. {refusal}")


def _build(needs: Needs, software: Software, prefix: Path) -> list[str]:
    """Install everything that can be had, and return a note on each thing that could not."""
    as_of, wanted = software.as_of, list(needs.conda)
    in_r = [entry for entry in wanted if entry.startswith("r-")]
    if in_r and "r-base" not in map(library, in_r):
        wanted.append("r-base")

    # Python comes from conda-forge if it is not repro's own, or must see conda's libraries.
    version, has_conda_libraries = needs.python, in_r != needs.conda
    if needs.pip and not (version or has_conda_libraries):
        version = pip.choose_python(needs.pip, as_of, prefix)
    has_python = bool(version or needs.pip)
    is_venv = version == pip.OWN_VERSION and not has_conda_libraries
    if has_python and not is_venv:
        wanted.append(f"python={version}" if version else "python")
        wanted += ["pip"] if version.startswith("2") else []

    outcomes = []
    if wanted:  # The date is for libraries. A Python alone is taken in its latest build.
        outcomes.append(conda.install(wanted, prefix / "conda", as_of if needs.conda else ""))
    if software.cran and in_r and (missing := outcomes[0].missing):
        search_path = os.pathsep.join([*programs(prefix), os.environ.get("PATH", "")])
        missing[:] = conda.install_from_cran(missing, software.cran, search_path, prefix)
    if has_python:
        if is_venv:
            pip.make_venv(prefix / "venv")
        python = shutil.which("python", path=os.pathsep.join(programs(prefix)))
        if python is None:
            raise UsageError(f"Python {version} cannot be had. Give another under `software`.")
        install = pip.install_for_python_2 if version.startswith("2") else pip.install
        outcomes.append(install(needs.pip, python, as_of, prefix))
    return [note for outcome in outcomes for note in _notes(outcome, as_of)]


def _notes(outcome: Resolution, as_of: str) -> list[str]:
    when = f" as of {as_of}" if as_of else ""
    notes = [
        f"{entry} could not be had{when}, so another version was used."
        for entry in outcome.loosened
    ]
    return notes + [
        f"{entry} could not be had{when}, so the run went on without it."
        for entry in outcome.missing
    ]
