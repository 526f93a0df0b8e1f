"""What a run used of this machine: variables, files outside the project, and libraries."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from repro.harness.cache import Store
from repro.harness.digests import Digests, short_hash
from repro.harness.files import signature
from repro.harness.provenance.dependencies import Inputs
from repro.harness.provenance.libraries import Installed, interpreter_files, version_changes
from repro.harness.provenance.named import signature_at
from repro.harness.provenance.tracing import WHOLE_ENVIRONMENT, Trace

_OF_THE_TERMINAL = re.compile(
    r"_|(OLD)?PWD|SHLVL|COLUMNS|LINES|WINDOWID|STY|GPG_TTY|PYTEST_(CURRENT_TEST|VERSION)"
    r"|(TERM|COLORTERM|TMUX|SSH_|ITERM_|VSCODE_|XDG_SESSION_|PYTEST_XDIST_).*"
)
"""Variables that differ from one prompt to the next. They count only if a run asks by name."""
_READ_UNSEEN = re.compile(
    r"PYTHON(PATH|HASHSEED|OPTIMIZE)|TZ|LANG|LC_.*|(LD|DYLD|OMP|MKL|OPENBLAS|NPY|CUDA|XLA|POLARS)_.*"
)
"""Variables that Python itself or a numerical library reads, in native code."""
_SENTENCES = {
    "native": "an environment variable that native code reads has changed, such as PYTHONPATH",
    "variable": "the environment variable {} has changed",
    "variables": "an environment variable was set or unset",
    "file": "{} has changed",
    "content": "{} has changed",
    "named": "{} has changed",
    "folder": "the folder {} has other files",
    "packages": "a package was installed, upgraded or removed",
    "unsteady": "{} changed during its last run",
}


class Machine:
    """Takes readings by keys such as `variable HOME`. A variable's value is never kept."""

    def __init__(self, store: Store) -> None:
        self.installed = Installed()
        self._store = store
        self._environment = dict(os.environ)
        self._readings: dict[str, str] = {}
        self._programs: dict[tuple[str, ...], list[str]] = {}

    def readings(self, trace: Trace) -> dict[str, str]:
        """Read the variables, folders and programs that a run used."""
        keys = [f"variable {name}" for name in trace.variables if name != WHOLE_ENVIRONMENT]
        keys += ["native", *(f"file {file}" for _, file in trace.libraries.values() if file)]
        if trace.has_children or WHOLE_ENVIRONMENT in trace.variables:
            keys = [key for key in keys if not _OF_THE_TERMINAL.fullmatch(key.partition(" ")[2])]
            keys += ["variables", *(f"variable {name}" for name in self._lasting_variables())]
        if trace.has_children:
            keys += ["packages", *(f"file {path}" for path in self._files_of(trace.programs))]
        folders = {f"folder {path}": _folder_reading(path) for path in trace.listed}
        return {key: self._reading(key) for key in keys} | folders

    def changes(self, inputs: Inputs) -> list[str]:
        """Say, a sentence each, what is no longer as the run had it."""
        return self.library_changes(inputs.libraries) or [
            _SENTENCES[key.partition(" ")[0]].format(key.partition(" ")[2])
            for key, reading in inputs.local.items()
            if self._reading(key) != reading
        ]

    def library_changes(self, libraries: Mapping[str, str]) -> list[str]:
        """Spell how the installed versions differ from these."""
        return version_changes(
            libraries, {name: self.installed.version(name) for name in libraries}
        )

    def _reading(self, key: str) -> str:
        if key not in self._readings:
            self._readings[key] = self._read(*key.partition(" ")[::2])
        return self._readings[key]

    def _read(self, kind: str, name: str) -> str:
        match kind:
            case "variable" if name in self._environment:
                value = os.fsencode(self._environment[name])
                return hashlib.blake2b(value, key=self._store.secret, digest_size=8).hexdigest()
            case "native":
                names = sorted(filter(_READ_UNSEEN.fullmatch, self._environment))
                return short_hash({name: self._read("variable", name) for name in names})
            case "variables":
                return short_hash(sorted(self._lasting_variables()))
            case "file":
                return signature(name)
            case "content":
                with suppress(OSError):
                    return Digests(self._store).of(name).content
            case "named":
                return signature_at(name)
            case "folder":
                return _folder_reading(name)
            case "packages":
                return short_hash(self.installed.distributions)
        return ""

    def _lasting_variables(self) -> Iterator[str]:
        return (name for name in self._environment if not _OF_THE_TERMINAL.fullmatch(name))

    def _files_of(self, programs: Iterable[str]) -> list[str]:
        key = tuple(programs)
        if key not in self._programs:
            self._programs[key] = interpreter_files(key)
        return self._programs[key]


def _folder_reading(path: str) -> str:
    try:
        return short_hash(sorted(name for name in os.listdir(path) if name != "__pycache__"))
    except OSError:
        return ""
