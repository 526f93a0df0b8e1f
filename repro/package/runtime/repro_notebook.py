"""Run a notebook with nbclient: `python repro_notebook.py NOTEBOOK RESULT`.

The kernel is this Python, whichever one the notebook names. The result is saved as the cells run,
so a notebook that runs out of time keeps what it had computed.
"""

import os
import sys
import tempfile

import ipykernel  # noqa: F401  (If it is missing, say so here and not by a dead kernel.)
import nbformat
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from repro_journal import record


class _ThisPython(KernelSpecManager):
    def get_kernel_spec(self, kernel_name):
        start = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        return KernelSpec(argv=[*start, "--HistoryManager.enabled=False"], language="python")


def _save(notebook, path):
    with open(path + ".part", "w", encoding="utf-8") as file:
        file.write(nbformat.v4.writes(notebook))
    os.replace(path + ".part", path)


def run(source, result, sockets):
    """Run every cell, and return whether all succeeded."""
    notebook = nbformat.read(source, as_version=4)
    cells = [(index, cell) for index, cell in enumerate(notebook.cells) if cell.cell_type == "code"]
    for _, cell in cells:  # What the authors saved must never pass for a new result.
        cell.outputs, cell.execution_count = [], None
    notebook.metadata.pop("widgets", None)
    manager = AsyncKernelManager(kernel_spec_manager=_ThisPython())
    if os.name != "nt":  # A run without a network may have no loopback either.
        manager.transport, manager.ip = "ipc", os.path.join(sockets, "k")
    client = NotebookClient(notebook, km=manager, timeout=None, allow_errors=True)
    is_clean = True
    client.reset_execution_trackers()
    os.environ.pop("MPLBACKEND", None)
    with client.setup_kernel(cleanup_kc=True):
        for number, (index, cell) in enumerate(cells, 1):
            client.execute_cell(cell, index, execution_count=number)
            for error in (out for out in cell.outputs if out.output_type == "error"):
                record("error", f"cell {number}: {error.ename}: {error.evalue}")
                is_clean = False
            if cell.outputs or number == len(cells):
                _save(notebook, result)
        # A kernel that is slow to end is killed, and then it runs no exit hook.
        asked = client.kc.execute("import repro_hooks; repro_hooks.record_versions()", silent=True)
        client.wait_for_reply(asked)
    return is_clean


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(0 if run(sys.argv[1], sys.argv[2], folder) else 1)
