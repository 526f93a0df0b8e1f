"""Python imports this when it starts, since this folder is first on a step's PYTHONPATH.

The files of this folder run inside the package's own Python and R. They import nothing from
`repro`, and the Python ones work from version 3.7 on. This one is valid in Python 2 as well.
"""

import os
import sys


def _start():
    with open(os.environ["REPRO_JOURNAL"], "a") as journal:
        journal.write("version\tPython " + sys.version.split()[0] + "\n")
    if sys.version_info[:2] < (3, 7):  # noqa: UP036
        return
    from importlib import machinery, util

    import repro_hooks

    repro_hooks.install()
    others = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
    hidden = machinery.PathFinder.find_spec("sitecustomize", others)
    if hidden:
        hidden.loader.exec_module(util.module_from_spec(hidden))


if "REPRO_JOURNAL" in os.environ:
    _start()
