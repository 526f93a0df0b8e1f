"""A paper cannot vouch for itself."""

import pytest

from tests.paper.packages import (
    PLOTS,
    PLOTS_CSV,
    RUN,
    add_to_spec,
    computes,
    judged,
    verify,
    verify_outputs,
    verify_program,
)

TABULAR = "\\begin{tabular}{lrr} & Mean & SD \\\\\nYield & 4.25 & 1.31 \\\\\nRain & 61.7 & 9.44 \\\\\n\\end{tabular}\n"


@pytest.fixture
def manuscript(project):
    project.write(
        "paper.tex",
        r"\begin{document}\begin{table}\caption{Plots}\input{out/t}\end{table}\end{document}",
    )
    project.write("out/t.tex", TABULAR)
    return project


@pytest.mark.parametrize("outputs", ["out", "out/t.tex", "."])
def test_an_included_file_is_not_an_output(manuscript, outputs):
    found = verify(manuscript, "--outputs", outputs, paper="paper.tex")
    assert (found.code, set(found.results("1"))) == (1, {"not_found"})
    assert "a paper cannot vouch for itself" in found.text


def test_an_included_file_counts_once_the_run_has_made_it_anew(manuscript):
    (manuscript.root / "a.py").write_text(computes("out/t.tex", TABULAR))
    assert verify(manuscript, "--command", RUN, paper="paper.tex").verdict == "reproduced"


def test_the_paper_s_source_its_copy_and_our_own_report_are_no_outputs(project):
    project.write("paper.md", PLOTS)
    project.write("paper.tex", TABULAR)
    project.write("old/copy.md", PLOTS)
    assert verify(project, "--outputs", ".").code == 1
    assert set(judged(project, "check").results("1")) == {"not_found"}


def test_a_draft_of_the_paper_in_its_own_folder_is_no_output(project):
    words = " ".join(a + b for a in "bcdfghklmnpr" for b in "aeiouyzwxv") + ".\n\n"
    project.write("paper.md", words + PLOTS)
    project.write("old/draft.md", "# Draft\n\n" + words + PLOTS)
    assert set(verify(project, "--outputs", ".").results("1")) == {"not_found"}
    assert verify(project, "--outputs", "old").verdict == "matches_outputs"


def test_a_shipped_copy_that_replaces_the_paper_hides_no_output(project):
    project.write("report.md", PLOTS)
    program = (
        computes("plots.csv", PLOTS_CSV) + "import shutil; shutil.copy('report.md', 'paper.md')"
    )
    assert verify_program(project, PLOTS, program).verdict == "reproduced"


def test_an_output_that_is_gone_is_named(project):
    verify_outputs(project, PLOTS, table1=PLOTS_CSV)
    project.edit("references/paper.yaml", "outputs:", "outputs:\n  more: gone")
    found = judged(project, "check")
    assert found.code == 1 and "gone" in found.text


def test_shipped_outputs_stand_in_for_a_failed_step_but_do_not_reproduce(project):
    project.write("out/table1.csv", PLOTS_CSV)
    verify_program(project, PLOTS, "raise SystemExit('no licence')")
    add_to_spec(project, "outputs: {shipped: out/table1.csv}")
    found = judged(project, "check")
    assert (found.verdict, set(found.results("1")), set(found.results("1", "origin"))) == (
        "incomplete",
        {"agrees"},
        {"read"},
    )
