"""The bundled Fama-French cases, held to a lock."""

import shutil
from pathlib import Path

import pytest

import repro
from repro.harness.project.home import bundled_registry


@pytest.fixture
def run(project, outside_data):
    """Runs a copy of the package on a copy of the registry that has only these cases."""
    bytecode = shutil.ignore_patterns("__pycache__")  # Other tests' processes write there.
    shutil.copytree(Path(repro.__file__).parent, project.root / "repro", ignore=bytecode)
    spec = bundled_registry() / "fama-french-2015.yaml"
    project.write(f"references/{spec.name}", spec.read_text(encoding="utf-8"))

    def run(command, *vintages):
        folders = [f"--data-dir={outside_data / vintage}" for vintage in (*vintages, "pinned")]
        process = project.start("repro", command, *folders)
        text = process.communicate(timeout=120)[0]
        return process.returncode, text

    assert run("accept")[0] == 0
    return run


def test_a_revised_vintage_passes_the_gate_as_data_drift(run):
    code, text = run("gate", "revised")
    assert code == 0
    assert "data drift: factors, portfolios changed" in text


def test_a_bug_of_one_percent_in_grs_passes_the_check_but_not_the_gate(project, run):
    project.edit("repro/stats/grs.py", "statistic = float(", "statistic = 1.01 * float(")
    assert run("check")[0] == 0
    code, text = run("gate")
    assert code == 1
    assert "drift on the same data: grs[HML] moved from 3.6109 to 3.64701" in text
