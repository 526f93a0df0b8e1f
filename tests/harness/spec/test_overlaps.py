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
        ("run: study:echo\ntables: [{file: t.csv}]", "holds published numbers"),
        ("outputs: {t: t.csv}\nexpect: {'b[x]': 0.52}", "would depend on which goes first"),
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
