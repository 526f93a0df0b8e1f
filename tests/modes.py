"""The ways in which a run is kept private and watched, and which of them this machine allows."""

import subprocess
import sys
from functools import cache

import pytest

DISABLED = {
    "overlay": "",
    "copy": "overlay",
    "unobserved-overlay": "observer",
    "unobserved-copy": "overlay,observer",
}
"""Each mode's value of REPRO_DISABLE."""
_PROBES = {
    "overlay": """
import os, tempfile
from repro.harness.execute.workspace.namespace import Mounts
from repro.harness.execute.workspace.overlay import Overlay
with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as layers:
    mounts = Mounts()
    mounts.begin()
    Overlay((os.path.realpath(folder),), layers, mounts).close()
    mounts.end()
""",
    "observer": "from repro.harness.provenance.observer import Observer; Observer()",
}


@cache
def allows(part):
    """Say whether this machine allows the `overlay` or the `observer`."""
    return (
        subprocess.run([sys.executable, "-c", _PROBES[part]], capture_output=True).returncode == 0
    )


def modes(*names):
    """Run a test in each of these modes, or with none named in all four."""

    def mark(test):
        each = pytest.mark.parametrize("mode", names or list(DISABLED), indirect=True)
        return pytest.mark.usefixtures("mode")(each(test))

    return mark


OBSERVED = pytest.mark.usefixtures("observer")
"""For a test that holds wherever reads are observed."""
