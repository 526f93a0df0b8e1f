"""The code that runs inside a package's own Python and R. `sitecustomize.py` says how."""

from pathlib import Path

RUNTIME = Path(__file__).parent
