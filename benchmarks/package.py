"""Building a package's software, and finding it again. These rows need the network."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.contest import Contest

LIBRARIES = ("numpy", "pandas", "scipy", "statsmodels", "matplotlib")
PREPARE = (
    "from repro.harness.spec.package import Software; "
    "from repro.package.environments import prepare; "
    f"prepare(Software(pip={LIBRARIES}), '.', install=True)"
)


def prepare(cache):
    caches = {"REPRO_CACHE": cache, "UV_CACHE_DIR": f"{cache}/uv"}
    command = [sys.executable, "-c", PREPARE]
    subprocess.run(command, env=os.environ | caches, check=True, capture_output=True)


def cold(seed):
    def call():
        with TemporaryDirectory() as cache:
            prepare(cache)

    return call


def venv_and_pip(seed):
    def call():
        with TemporaryDirectory() as folder:
            subprocess.run([sys.executable, "-m", "venv", folder], check=True)
            pip = [Path(folder, "bin/pip"), "install", "--quiet", "--no-cache-dir", *LIBRARIES]
            subprocess.run(pip, check=True, capture_output=True)

    return call


def cached(seed):
    cache = TemporaryDirectory()
    prepare(cache.name)
    return lambda: prepare(cache.name)


SIZE = f"{len(LIBRARIES)} scientific libraries"
CONTESTS = [
    Contest("Build a Python environment", SIZE, cold, "venv and pip", venv_and_pip, spawns=True),
    Contest("Find a built environment", SIZE, cached, max_seconds=1, spawns=True),
]
