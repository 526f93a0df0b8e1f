"""An output that only repeats a shipped file was not computed."""

import json

from tests.modes import modes
from tests.project import PYTHON

TABLE = "row,b\nx,0.52\n"


def command(code):
    return f"command: [{PYTHON}, -S, -c, {json.dumps(code)}, '{{n}}']\n"


@modes("overlay", "unobserved-copy")
def test_an_output_that_is_a_plain_copy_of_a_file_that_was_read_is_an_error(project):
    project.write("references/shipped.csv", TABLE)
    calls = ["shutil.copy2", "shutil.copyfile", "os.rename", "os.link", "os.symlink"]
    for call in calls:
        code = f"import os, shutil; {call}('shipped.csv', 't.csv')"
        keys = "outputs: {t: t.csv}\nexpect: {'b[x]': 0.52}"
        project.case(command(code) + keys, call.replace(".", "-"), run="")
    found = [(case["status"], case["message"]) for case in project.cases().values()]
    assert [status for status, _ in found] == ["error"] * len(calls)
    assert all("it is a copy of references/shipped.csv" in message for _, message in found)


@modes("overlay", "copy")
def test_an_output_may_equal_a_shipped_file_that_was_never_read(project):
    project.write("references/shipped.csv", TABLE)
    code = f"open('t.csv', 'w').write({TABLE!r})"
    project.case(command(code) + "outputs: {t: t.csv}\nexpect: {'b[x]': 0.52}", run="")
    assert project.codes("check") == [0]
