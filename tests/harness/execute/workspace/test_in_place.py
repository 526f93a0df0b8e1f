"""`in_place: true` runs in the user's own folder."""

from tests.modes import modes
from tests.project import NEEDS_SHELL

pytestmark = NEEDS_SHELL


@modes("overlay", "unobserved-copy")
def test_in_place_runs_in_the_user_s_folder_and_says_so(project):
    project.write("count", "")
    project.shell("echo >> count; wc -l < count", "in_place: true\nexpect: {value: {max: 9}}")
    cases = [project.cases("check", "--changed")["a"] for _ in range(2)]
    assert [case["checks"][0]["computed"] for case in cases] == [1, 2]
    assert "it ran in the project's own folder" in " ".join(cases[0]["notes"])


def test_in_place_takes_no_old_output_for_a_new_one(project):
    keys = "in_place: true\nexpect: {{r: 1}}\noutputs: {{r: {}}}"
    scripts = {"stale": ":", "locked": "chmod 600 locked.json", "added": "echo >> added.json"}
    scripts["touched"] = "touch touched.json"
    for name, script in scripts.items():
        project.write(f"{name}.json", "1")
        project.shell(script, keys.format(f"{name}.json"), name)
    project.write("old.log", "b 1\n")
    project.shell(
        "echo crashed >> old.log", keys.format("{file: old.log, pattern: 'b (.*)'}"), "log"
    )
    causes = {"added": "only added to it", "log": "nothing in it matches"}
    for name, case in project.cases().items():
        assert causes.get(name, "this run did not write it") in case["message"], name


def test_in_place_takes_an_output_that_is_written_again_as_it_was(project):
    project.write("r.json", "1\n")
    project.shell("echo 1 > r.json", "in_place: true\nexpect: {r: 1}\noutputs: {r: r.json}")
    assert project.codes("check", "check") == [0, 0]


def test_in_place_is_a_weakening(project):
    spec = project.shell("echo 1")
    project.repro("accept")
    project.edit(spec, "cwd:", "in_place: true\ncwd:")
    outcome = project.repro("gate")
    assert (outcome.code, "weaker" in outcome.text) == (1, True)
