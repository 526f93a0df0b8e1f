"""Install R, other versions of Python, and their packages from conda-forge, with py-rattler."""

import asyncio
import os
import subprocess
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from repro.harness.errors import UsageError
from repro.package.runtime import RUNTIME
from repro.package.software.requirements import NO_INSTALLER, Resolution, library, obtainable

_CHANNELS = ["conda-forge"]
_LANGUAGES = ("python", "r-base")
_R_VERSIONS_TRIED = 3


def install(wanted: list[str], prefix: Path, as_of: str) -> Resolution:
    """Install what can be had of `wanted` in a new folder.

    A package that conda-forge did not have on the date `as_of` is taken in a later version, if
    one fits the R and Python of that date.

    Raises:
        UsageError: If py-rattler is missing, or a download fails.
    """
    try:
        import rattler.exceptions
    except ImportError:
        raise UsageError(NO_INSTALLER.format("py-rattler")) from None
    gateway, system = rattler.Gateway(), rattler.VirtualPackage.detect()
    unsolvable = (rattler.exceptions.SolverError, rattler.exceptions.InvalidMatchSpecError)

    def solve(some: list[str], **options: Any) -> list[Any]:
        solving = rattler.solve(_CHANNELS, some, gateway, virtual_packages=system, **options)
        try:
            return asyncio.run(solving)
        except unsolvable:
            return []
        except Exception as error:  # Its errors of the network have no common class.
            raise UsageError(f"cannot reach conda-forge: {error}. Check the network.") from None

    day = datetime.fromisoformat(as_of).replace(tzinfo=UTC) if as_of else None
    wanted = sorted(wanted, key=lambda entry: library(entry) not in _LANGUAGES)
    outcome = _choose(wanted, partial(solve, exclude_newer=day))
    records = solve(outcome.kept, exclude_newer=day)
    if day and outcome.missing:
        held = outcome.kept + [
            f"{name}={_minor(records, name)}" for name in _LANGUAGES if _minor(records, name)
        ]
        later = obtainable(outcome.missing, lambda some: bool(solve(held + some)))
        records = solve(held + later.kept, locked_packages=records)
        outcome = Resolution(
            outcome.kept + later.kept, outcome.loosened + later.kept, later.missing
        )
    try:
        asyncio.run(
            rattler.install(records, prefix, execute_link_scripts=True, show_progress=False)
        )
    except Exception as error:
        raise UsageError(f"cannot install from conda-forge: {error}. Try again.") from None
    return outcome


def _choose(wanted: list[str], solve: Callable[[list[str]], list[Any]]) -> Resolution:
    """Return the largest part of `wanted` that can be installed.

    If R's version is open, the newest few are tried. Left to itself, the solver would go back ten
    years for the sake of one abandoned package.
    """
    others = [entry for entry in wanted if entry != "r-base"]
    outcomes, newest = [], "r-base"
    for _ in range(_R_VERSIONS_TRIED if others != wanted else 0):
        if not (minor := _minor(solve([newest]), "r-base")):
            break
        outcomes.append(obtainable([f"r-base={minor}", *others], lambda some: bool(solve(some))))
        if not outcomes[-1].missing:
            break
        newest = f"r-base<{minor}"
    if outcomes:
        return min(outcomes, key=lambda each: len(each.missing))
    return obtainable(wanted, lambda some: bool(solve(some)))


def _minor(records: list[Any], name: str) -> str:
    """Return the first two parts of a package's version, or "" if it is not among the records."""
    versions = (str(record.version) for record in records if record.name.normalized == name)
    return ".".join(next(versions, "").split(".")[:2])


def install_from_cran(
    names: list[str], repository: str, search_path: str, folder: Path
) -> list[str]:
    """Install R packages from a CRAN repository, and return the names that it could not provide."""
    packages = {name.removeprefix("r-"): name for name in map(library, names)}
    done = subprocess.run(
        ["Rscript", "--vanilla", str(RUNTIME / "cran.R"), repository, *packages],
        cwd=folder,
        env=os.environ | {"PATH": search_path, "R_LIBS_USER": os.devnull, "R_LIBS": ""},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    lines = done.stdout.splitlines()
    return [name for package, name in packages.items() if f"installed {package}" not in lines]
