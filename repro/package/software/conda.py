"""Install R, other versions of Python, and their packages from conda-forge, with py-rattler."""

import asyncio
import os
import subprocess
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from repro.harness.errors import UsageError
from repro.package.runtime import RUNTIME
from repro.package.software.requirements import NO_INSTALLER, Outcome, library, obtainable

_CHANNELS = ["conda-forge"]
_R_VERSIONS_TRIED = 3


class Solver:
    """Chooses versions among the packages that conda-forge had on a date."""

    def __init__(self, as_of: str) -> None:
        try:
            import rattler
        except ImportError:
            raise UsageError(NO_INSTALLER.format("py-rattler")) from None
        self._gateway, self._system = rattler.Gateway(), rattler.VirtualPackage.detect()
        self._date = datetime.fromisoformat(as_of).replace(tzinfo=UTC) if as_of else None

    def solve(self, wanted: list[str]) -> list[Any]:
        """Return the packages that satisfy `wanted`, or nothing if none do."""
        from rattler import exceptions, solve

        solving = solve(
            _CHANNELS,
            wanted,
            self._gateway,
            virtual_packages=self._system,
            exclude_newer=self._date,
        )
        try:
            return asyncio.run(solving)
        except (exceptions.SolverError, exceptions.InvalidMatchSpecError):
            return []
        except Exception as error:  # Its errors of the network have no common class.
            raise UsageError(f"cannot reach conda-forge: {error}. Check the network.") from None

    def choose(self, wanted: list[str]) -> Outcome:
        """Return the largest part of `wanted` that can be installed.

        If R's version is open, the newest few are tried. Left to itself, the solver would go back
        ten years for the sake of one abandoned package.
        """
        others = [entry for entry in wanted if entry != "r-base"]
        if others == wanted:
            return obtainable(wanted, self._resolves)
        outcomes, newest = [], "r-base"
        while len(outcomes) < _R_VERSIONS_TRIED and (records := self.solve([newest])):
            version = next(str(r.version) for r in records if r.name.normalized == "r-base")
            minor = ".".join(version.split(".")[:2])
            outcomes.append(obtainable([f"r-base={minor}", *others], self._resolves))
            if not outcomes[-1].missing:
                break
            newest = f"r-base<{minor}"
        return min(outcomes, key=lambda each: len(each.missing), default=Outcome([], [], wanted))

    def _resolves(self, wanted: list[str]) -> bool:
        return bool(self.solve(wanted))


def install(wanted: list[str], prefix: Path, as_of: str) -> Outcome:
    """Install what can be had of `wanted` in a new folder.

    Raises:
        UsageError: If py-rattler is missing, or a download fails.
    """
    solver = Solver(as_of)
    outcome = solver.choose(sorted(wanted, key=lambda e: library(e) not in ("python", "r-base")))
    import rattler

    records = solver.solve(outcome.kept)
    try:
        asyncio.run(
            rattler.install(records, prefix, execute_link_scripts=True, show_progress=False)
        )
    except Exception as error:
        raise UsageError(f"cannot install from conda-forge: {error}. Try again.") from None
    return outcome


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
