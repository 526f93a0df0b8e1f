"""Files that one case writes and something else needs."""

import json

import pytest

from tests.project import PYTHON

TABLE = "row,b\nx,0.52\n"


def command(code):
    return f"command: [{PYTHON}, -S, -c, {json.dumps(code)}, '{{n}}']\n"


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("outputs: {t: t.csv}\nexpect: {'b[x]': 0.52}", "may read an old file"),
        ("run: study:echo\ndata: {d: t.csv}\nexpect: {x: 1}", "is the output t of a"),
    ],
)
def test_a_file_that_another_case_writes_is_no_source(project, keys, cause):
    project.write("references/t.csv", TABLE)
    project.case(command("") + "outputs: {t: t.csv}\nexpect: {'b[x]': 0.52}", run="")
    project.case(keys, "b", run="")
    outcome = project.repro("check")
    assert (outcome.code, cause in outcome.text) == (2, True)


@pytest.mark.parametrize("option", ["--json", "--save"])
def test_a_report_never_takes_the_place_of_an_output(project, option):
    project.case(
        command("open('r.json', 'w').write('1')") + "outputs: {r: r.json}\nexpect: {r: 1}", run=""
    )
    assert project.codes(f"check {option} references/r.json") == [2]


@pytest.mark.parametrize("keys", ["in_place: true\noutputs: {{t: t.csv}}", "outputs: {{t: '{}'}}"])
@pytest.mark.parametrize("is_of_another_case", [False, True])
def test_a_published_table_may_not_be_written_in_the_user_s_folder(
    project, keys, is_of_another_case
):
    table = project.write("references/t.csv", TABLE)
    checks = "expect: {x: 1}" if is_of_another_case else "tables: [{file: t.csv}]"
    project.case(f"{command('')}{keys.format(table)}\n{checks}", run="")
    project.case("tables: [{file: t.csv}]" if is_of_another_case else "expect: {x: 1}", "b")
    outcome = project.repro("check")
    assert (outcome.code, "compared with itself" in outcome.text) == (2, True)
