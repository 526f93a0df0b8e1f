"""Install Python libraries with uv, and choose a Python that has wheels for them."""

import shutil
import subprocess
import sys
from pathlib import Path

from repro.harness.errors import UsageError
from repro.package.failures import last_lines
from repro.package.languages.python import NOTEBOOK_TOOLS
from repro.package.software.requirements import NO_INSTALLER, Resolution, obtainable

OWN_VERSION = "{}.{}".format(*sys.version_info)
_OLDEST_MINOR = 7
_COMPILED = "numpy scipy pandas matplotlib scikit-learn statsmodels pyarrow numba llvmlite h5py"
_WHEELS_ONLY = [f"--only-binary={name}" for name in _COMPILED.split()]
"""Building one of these takes many minutes, and an old one seldom builds at all."""
_COMPILE = (
    "import compileall, re, sysconfig; compileall.compile_dir("
    "sysconfig.get_path('purelib'), rx=re.compile('/tests/'), workers=0)"
)
_NOTEBOOK_TOOLS_SINCE = "2022-06-01"
"""The oldest nbclient that `runtime/repro_notebook.py` works with is of this date."""


def release_year(minor: int) -> int:
    """Return the year in which Python 3.`minor` came out, in October. It holds from 3.7 on."""
    return 2011 + minor


def choose_python(wanted: list[str], as_of: str, folder: Path) -> str:
    """Return a version of Python for which the most of `wanted` can be had as it is pinned."""
    minor = sys.version_info.minor
    if as_of:  # Libraries need about a year to catch up with a new Python.
        minor = min(minor, max(_OLDEST_MINOR, int(as_of[:4]) - release_year(0) - 2))
    first = f"3.{minor}"
    wanted = _dated(wanted, as_of)
    outcome = obtainable(wanted, lambda some: _resolves(some, first, as_of, folder))
    pinned = [entry for entry in wanted if entry not in outcome.missing]
    if not outcome.loosened:
        return first
    others = [*range(minor - 1, _OLDEST_MINOR - 1, -1), *range(minor + 1, minor + 4)]
    versions = (f"3.{other}" for other in others)
    return next((each for each in versions if _resolves(pinned, each, as_of, folder)), first)


def make_venv(folder: Path) -> None:
    """Make an empty virtual environment of the Python that runs `repro`."""
    _uv(["venv", "--no-project", "--python", sys.executable, str(folder)], folder.parent)


def install(wanted: list[str], python: str, as_of: str, folder: Path) -> Resolution:
    """Install what can be had of `wanted` for a Python.

    Raises:
        UsageError: If uv is missing, or the registry cannot be reached.
    """

    def installs(some: list[str], date: str) -> bool:
        options = ["--python", python, *_WHEELS_ONLY, *_date(date)]
        return _uv(["pip", "install", *options, "--", *some], folder)

    dated = _dated(wanted, as_of)
    outcome = obtainable(dated, lambda some: installs(some, as_of))
    tools = [entry for entry in wanted if entry not in dated]
    if tools and not installs(tools, _NOTEBOOK_TOOLS_SINCE):
        outcome.missing.extend(tools)
    # A run cannot write here, so it would compile every module each time. Tests are half of them.
    subprocess.run([python, "-I", "-c", _COMPILE], cwd=folder, capture_output=True)
    return outcome


def install_for_python_2(wanted: list[str], python: str, as_of: str, folder: Path) -> Resolution:
    """Install with pip itself, since uv does not know Python 2. pip takes no date."""
    command = [python, "-m", "pip", "install", "--"]
    return obtainable(
        wanted,
        lambda some: not subprocess.run(command + some, cwd=folder, capture_output=True).returncode,
    )


def _dated(wanted: list[str], as_of: str) -> list[str]:
    """Return the libraries that are installed as of the date."""
    is_early = bool(as_of) and as_of < _NOTEBOOK_TOOLS_SINCE
    return [entry for entry in wanted if not (is_early and entry in NOTEBOOK_TOOLS)]


def _date(as_of: str) -> list[str]:
    return ["--exclude-newer", as_of] if as_of else []


def _resolves(wanted: list[str], version: str, as_of: str, folder: Path) -> bool:
    options = ["--python", sys.executable, "--python-version", version, *_WHEELS_ONLY]
    return _uv(["pip", "compile", *options, *_date(as_of), "-"], folder, "\n".join(wanted))


def _uv(arguments: list[str], folder: Path, text: str = "") -> bool:
    """Run uv away from the package, whose own settings must not count. Say whether it succeeded."""
    try:
        from uv import find_uv_bin

        program: str | None = find_uv_bin()
    except ImportError:
        program = shutil.which("uv")
    if program is None:
        raise UsageError(NO_INSTALLER.format("uv"))
    command = [program, "--quiet", "--color=never", *arguments]
    done = subprocess.run(command, cwd=folder, input=text.encode(), capture_output=True)
    said = done.stderr.decode(errors="replace")
    if done.returncode and any(
        sign in said for sign in ("Failed to fetch", "Request failed", "No space left")
    ):
        raise UsageError(
            f"uv failed. Check the network and the disk:\n{last_lines(said.splitlines())}"
        )
    return not done.returncode
