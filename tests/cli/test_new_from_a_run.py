"""`repro new`, given something to run."""

import pytest

from tests.project import PYTHON


def test_new_takes_a_command_and_the_files_that_it_writes(project):
    project.write(
        "go.py",
        "print('a log'); open('out/t1.csv', 'w').write('row,b\\nx,0.52'); open('out/f.png', 'w').write('\\0')",
    )
    project.write("out/stale.csv", "row,b\nx,1")
    outcome = project.repro(
        "new", "p", f"--command={PYTHON} go.py", "--outputs", "out", "--source=S"
    )
    assert (outcome.code, "left out the output f" in outcome.text) == (0, True)
    text = (project.root / "references/p.yaml").read_text()
    assert "cwd: ..\noutputs:\n  t1: out/t1.csv\n#" in text
    project.edit("references/p.yaml", "t1[b][x]:", "t1[b][x]: 0.52")
    assert project.repro("check").code == 0


@pytest.mark.parametrize(
    "options", [["--run=study:f"], [f"--command={PYTHON} -c pass", "--outputs", "."]]
)
def test_new_says_when_a_run_gave_no_results(project, options):
    project.write("study.py", "def f(): return {'done': 'yes'}")
    outcome = project.repro("new", "p", *options)
    assert (outcome.code, list(project.root.rglob("*.yaml"))) == (1, [])
    assert "gave no results" in outcome.text or "wrote nothing" in outcome.text
