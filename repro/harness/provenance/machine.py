"""What a run used of this machine: variables, files outside the project, and libraries."""

import hashlib
import os
import re
import stat
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache

from repro.harness.cache import Store
from repro.harness.digests import short_hash
from repro.harness.files import signature_of
from repro.harness.provenance.accesses import found_by
from repro.harness.provenance.dependencies import Inputs, Listing
from repro.harness.provenance.libraries import Installed, version_changes
from repro.harness.provenance.trace import WHOLE_ENVIRONMENT, Trace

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
    "library": "{} has changed",
    "path": "{} has changed",
    "present": "{} has come or gone",
    "link": "{} leads elsewhere",
    "unsteady": "{} changed during its last run",
    "unobserved": "it may have read files outside the project unseen; `code` can name its files",
}


class Machine:
    """Takes readings by keys such as `variable HOME`. A variable's value is never kept.

    `file PATH` is a file's signature or the names in a folder. `path PATH` is what `stat` finds.
    """

    def __init__(self, store: Store) -> None:
        self.installed = Installed()
        self.reading = cache(self._read)
        self._store = store
        self._environment = dict(os.environ)
        self._changes: dict[str, list[str]] = {}

    def variables(self, trace: Trace) -> dict[str, str]:
        """Read the variables that a run used. Another process may have used any."""
        keys = [f"variable {name}" for name in trace.variables if name != WHOLE_ENVIRONMENT]
        if trace.has_children or WHOLE_ENVIRONMENT in trace.variables:
            keys = [key for key in keys if not _OF_THE_TERMINAL.fullmatch(key.partition(" ")[2])]
            keys += ["variables", *(f"variable {name}" for name in self._lasting_variables())]
        return {key: self.reading(key) for key in ("native", *keys)}

    def changes(self, inputs: Inputs) -> list[str]:
        """Say, a sentence each, what is no longer as the run had it."""
        return self.library_changes(inputs.libraries) or self._local_changes(inputs.local)

    def library_changes(self, libraries: Mapping[str, str]) -> list[str]:
        """Spell how the installed versions differ from these."""
        return version_changes(
            libraries, {name: self.installed.version(name) for name in libraries}
        )

    def _local_changes(self, local: Listing | None) -> list[str]:
        if local is None:
            return ["its record does not say what it used of this machine"]
        if local.id not in self._changes:
            changed = (key for key, reading in local.files.items() if self.reading(key) != reading)
            parts = (key.partition(" ") for key in changed)
            sentences = (_SENTENCES[kind].format(name) for kind, _, name in parts)
            self._changes[local.id] = list(dict.fromkeys(sentences))
        return self._changes[local.id]

    def _read(self, key: str) -> str:
        kind, _, name = key.partition(" ")
        match kind:
            case "variable" if name in self._environment:
                value = os.fsencode(self._environment[name])
                return hashlib.blake2b(value, key=self._store.secret, digest_size=8).hexdigest()
            case "native":
                names = sorted(filter(_READ_UNSEEN.fullmatch, self._environment))
                return short_hash({name: self._read(f"variable {name}") for name in names})
            case "variables":
                return short_hash(sorted(self._lasting_variables()))
            case "file":
                return _file_reading(name)
            case "library":  # Installers link one file into many environments, changing its status.
                return ":".join(_file_reading(name).split(":")[:3])
            case "path":
                with suppress(OSError):
                    return found_by(os.stat(name))
            case "present":
                return str(os.path.exists(name))
            case "link":
                return os.path.realpath(name)
        return ""

    def _lasting_variables(self) -> Iterator[str]:
        return (name for name in self._environment if not _OF_THE_TERMINAL.fullmatch(name))


def _file_reading(path: str) -> str:
    try:
        facts = os.stat(path)
        if stat.S_ISDIR(facts.st_mode):
            return short_hash(sorted(set(os.listdir(path)) - {"__pycache__"}))
    except OSError:
        return ""
    return signature_of(facts)
