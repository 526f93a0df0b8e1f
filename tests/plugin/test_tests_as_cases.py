"""Cases whose `test` hands its results to the fixture `reference`."""

import pytest

from tests.project import INTERFACES

CONFTEST = """
import pytest

@pytest.fixture(scope="session")
def model():
    print(file=open(OUTSIDE + "/loads", "a"))
    return {"acc": 0.9}
"""
TESTS = """
import pytest

def test_good(model, reference): reference.check(model)
def test_lots(model, reference): reference.check({"other": 1}); reference.check(model)
def test_wrong(reference): reference.check({"acc": 0.5})
def test_silent(reference): pass
def test_no_fixture(): pass
def test_skips(reference): pytest.skip("no GPU")
@pytest.mark.skip(reason="marked")
def test_marked(model, reference): reference.check(model)
@pytest.mark.xfail
def test_xfail(model, reference): reference.check(model); assert False
def test_fails_later(model, reference): reference.check(model); assert not "done"
def test_twice(model, reference):
    reference.check(model)
    with pytest.raises(Exception): reference.check({"acc": 0.1})
"""
TRAPS = {
    "wrong": "computed 0.5",
    "silent": "never called reference.check",
    "no_fixture": "never called reference.check",
    "skips": "the test was skipped: no GPU",
    "marked": "the test was skipped: marked",
    "xfail": "marked xfail",
    "fails_later": "assert not 'done'",
    "twice": "two results have the name",
    "gone": "pytest did not run",
}


def cases(project, *names, keys=""):
    project.program("tests/conftest.py", CONFTEST)
    kept = TESTS.split("\ndef ")
    project.write(
        "tests/test_model.py", TESTS if set(names) & set(TRAPS) else "\ndef ".join(kept[:3])
    )
    entries = "".join(f"- {{name: {n}, test: 'tests/test_model.py::test_{n}'}}\n" for n in names)
    project.case(f"{keys}expect: {{acc: {{value: 0.9, abs: 0.1}}}}\ncases:\n{entries}", run="")


def loads(project):
    count = len((project.outside / "loads").read_text())
    (project.outside / "loads").unlink()
    return count


def test_in_a_plain_run_the_tests_are_the_cases_and_share_their_fixtures(project):
    cases(project, "good", "lots")
    outcome = project.pytest()
    assert (outcome.code, loads(project)) == (0, 1)
    assert "repro: 2 reproduced" in outcome.text
    assert " 2 passed" in outcome.text


def test_a_test_is_locked_and_gated_like_any_case(project):
    cases(project, "good", "lots")
    project.write("pytest.ini", "[pytest]\naddopts = tests -n2 -m 'not slow' --junitxml=j.xml")
    assert (project.repro("accept").code, loads(project)) == (0, 2)
    assert not (project.root / "j.xml").exists()
    assert (project.pytest("--repro-gate").code, loads(project)) == (0, 2)
    project.edit("tests/conftest.py", "0.9", "0.85")
    for outcome in (project.repro("gate"), project.pytest("--repro-gate", "-n0")):
        assert (outcome.code, "acc moved from 0.9 to 0.85" in outcome.text) == (1, True)
    assert "tests/conftest.py" in project.repro("check", "--changed").text


@INTERFACES
def test_a_test_that_does_not_pass_with_its_results_is_red(project, interface):
    cases(project, "good", "lots", *TRAPS)
    outcome = project.through(interface)
    assert outcome.code == 1
    assert [cause for cause in TRAPS.values() if cause not in outcome.text] == []
    assert ": 2 reproduced, 0 disputed, 1 failed, 8 not checked" in outcome.text


def test_a_test_on_its_own_is_still_judged_and_one_with_no_case_fails(project):
    cases(project, "wrong")
    outcome = project.pytest("tests", "-k", "wrong or good")
    assert " 1 failed" in outcome.text
    assert "computed 0.5" in outcome.text
    assert "no case has `test: tests/test_model.py::test_good`" in outcome.text


@INTERFACES
def test_a_skipped_test_of_a_restricted_case_is_unavailable_and_no_pass(project, interface):
    cases(project, "skips", keys="tier: restricted\n")
    project.write("tests/test_model.py", "import pytest\ndef test_skips(reference): pytest.skip()")
    outcome = project.through(interface)
    assert (outcome.code, "nothing was verified" in outcome.text) == (1, True)


@INTERFACES
def test_a_test_gets_parameters_and_data_and_must_be_one_test(project, interface):
    project.write("references/x.txt", "3")
    project.write(
        "test_it.py",
        """
        import pytest
        @pytest.mark.parametrize("k", [1, 2])
        def test_it(reference, k):
            reference.check(k * reference.params["n"] * int(reference.data["x"].read_text()))
        """,
    )
    project.write(
        "test_class.py", "class TestIt:\n  def test_a(self): pass\n  def test_b(self): pass"
    )
    entries = "- {name: one, test: 'test_it.py::test_it[2]'}\n- {name: both, test: 'test_class.py::TestIt'}"
    project.case(f"params: {{n: 2}}\ndata: {{x: x.txt}}\nexpect: 12\ncases:\n{entries}", run="")
    text = project.through(interface).text
    assert ": 1 reproduced" in text
    assert "is 2 tests; name one of them" in text


@pytest.mark.skipif(not hasattr(pytest, "Subtests"), reason="pytest 9 brought subtests")
def test_a_test_is_judged_once_its_subtests_are_over(project):
    test = """
    def test(reference, subtests):
        for name in "xy":
            with subtests.test(name):
                reference.check({name: 1})
    """
    project.write("tests/test_parts.py", test)
    project.case("test: tests/test_parts.py::test\nexpect: {x: 1, y: 1}", run="")
    outcome = project.pytest()
    assert (outcome.code, "repro: 2 reproduced" in outcome.text) == (0, True)
