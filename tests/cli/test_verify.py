"""`repro verify` and `repro new --paper`, and the reports on a paper."""

import lxml.html
import pytest

from tests.paper.packages import (
    EFFECTS,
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


def test_it_writes_only_the_registry_and_judges_an_edit_on_the_kept_run(project):
    program = computes("table1.csv", PLOTS_CSV) + "import os; print('run', os.urandom(8).hex())"
    first = verify_program(project, PLOTS + EFFECTS, program)
    assert {path.name for path in project.root.iterdir()} == {"paper.md", "a.py", "references"}
    assert (project.root / "references/paper.html").is_file()
    add_to_spec(project, "waive: [{table: 2, why: Settings.}]")
    second = judged(project, "verify", "paper.md")
    assert (first.code, second.code, second.report["cases"][0]["reused"]) == (1, 0, True)
    assert "judged on an earlier run" in second.last_line
    project.write("a.py", computes("table1.csv", PLOTS_CSV.replace("4.251", "7.771")))
    assert judged(project, "verify", "paper.md").verdict == "differences"


def test_a_spec_is_not_used_for_another_copy_of_the_package(project, monkeypatch):
    project.write("paper.md", PLOTS)
    codes = []
    for version in ("v1", "v2"):
        monkeypatch.chdir(project.write(f"{version}/out/table1.csv", PLOTS_CSV).parents[1])
        words = ["--outputs", "out"] if version == "v1" else []
        codes.append(project.repro("verify", "../paper.md", "--dir", "../report", *words).code)
    assert codes == [0, 2]


def test_a_longer_timeout_applies_to_a_spec_that_exists(project):
    project.write("paper.md", PLOTS)
    project.write("a.py", "import time; time.sleep(1.5)\n" + computes("table1.csv", PLOTS_CSV))
    assert verify(project, "--command", RUN, "--timeout", "1").verdict == "incomplete"
    assert judged(project, "verify", "paper.md", "--command", RUN, "--timeout", "60").code == 0


def test_a_spec_is_used_as_it_stands_but_not_for_another_run_or_file(project):
    verify_outputs(project, PLOTS, table1=PLOTS_CSV)
    assert project.repro("verify", "paper.md", "--outputs", "./out").code == 0
    for other in ("--command", "false"), ("--outputs", "out/table1.csv"):
        outcome = project.repro("verify", "paper.md", *other)
        assert outcome.code == 2 and "names another command or other outputs" in outcome.text
    project.write("si.md", EFFECTS)
    outcome = project.repro("verify", "paper.md", "si.md")
    assert outcome.code == 2 and "does not answer for si.md" in outcome.text


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("gone.pdf --outputs .", "there is no paper gone.pdf"),
        ("paper.md --outputs gone", "there is no output gone"),
    ],
)
def test_bad_usage_leaves_no_spec(project, words, said):
    project.write("paper.md", PLOTS)
    outcome = project.repro("verify", *words.split())
    assert outcome.code == 2 and said in outcome.text
    assert not list(project.root.glob("references/*.yaml"))


def test_new_writes_a_spec_even_if_nothing_was_located(project):
    project.write("paper.md", PLOTS)
    project.write("a.py", "print('nothing')")
    assert project.repro("new", "p", "--paper", "paper.md", "--command", RUN).code == 0
    assert judged(project, "check").verdict == "incomplete"
    project.write("a.py", computes("table1.csv", PLOTS_CSV))
    assert judged(project, "check").verdict == "reproduced"


def test_every_report_prints_the_same_ledger(project):
    verify_outputs(project, PLOTS + EFFECTS, table1=PLOTS_CSV.replace("4.251", "7.771"))
    found = verify(project, "--outputs", "out", "--markdown", "r.md")
    page = lxml.html.parse(str(project.root / "references/paper.html"))
    markdown = (project.root / "r.md").read_text()
    rows = [
        [cell.text_content() for cell in row[2:]]
        for row in page.xpath("//table[@class='overview']/tbody/tr")
    ]
    assert rows == [["differences", "3 agree, 1 differs"], ["incomplete", "4 not found"]]
    assert [table["verdict"] for table in found.paper["tables"]] == [outcome for outcome, _ in rows]
    for outcome, detail in rows:
        assert f"**{outcome}** | {detail} |" in markdown and f"{outcome}; {detail}" in found.text
    assert page.xpath("//h1/text()") == ["Differences"]
    assert found.last_line.removeprefix("verify FAILED: ") in markdown
    assert all(page.xpath(f"//*[@id='{link[1:]}']") for link in page.xpath("//a/@href"))
    assert "7.771 differs" in page.xpath("string(//div[@class='paper'])")


def test_a_paper_s_text_stays_text(project):
    label = "\\<script\\>x\\</script\\> `y` \x1b[2J"
    paper = PLOTS.replace("Plots", label).replace("Yield", label)
    found = verify_outputs(project, paper, table1=PLOTS_CSV.replace("4.251", "7.771"))
    page = (project.root / "references/paper.html").read_text()
    assert "&lt;script&gt;x" in page and "<script" not in page and "\x1b" not in page + found.text
    assert judged(project, "check").code == 1


def test_coverage_counts_located_and_waived_cells(project):
    verify_outputs(project, PLOTS + EFFECTS, table1=PLOTS_CSV)
    add_to_spec(project, "waive: [{table: 2, row: Potash, why: Settings.}]")
    lines = project.repro("coverage", "paper.md").text.splitlines()
    assert lines[1:3] == ["  Table 2: Effects", "    2 of 4: Low[Nitrogen], High[Nitrogen]"]
    assert "tables: 4 of 8 numbers checked (50%); 2 waived" in lines
