import pytest

COUNTING = """
def counted(name, x):
    with open(OUTSIDE + "/calls.txt", "a") as calls:
        print(name, file=calls)
    return {"x": x}
"""


@pytest.fixture
def three(project):
    project.program("study.py", COUNTING)
    entries = "".join(
        f"- {{name: {name}, params: {{name: {name}, x: 1}}}}\n" for name in ("one", "two", "three")
    )
    project.case(f"expect: {{x: 1}}\ncases:\n{entries}", run="study:counted")
    return project


def calls(project):
    made = sorted((project.outside / "calls.txt").read_text().split())
    (project.outside / "calls.txt").unlink()
    return made


@pytest.mark.parametrize(
    "arguments", [[], ["-n2"], ["references", "references/a.yaml"], ["--repro-in-process"]]
)
def test_each_case_runs_exactly_once(three, arguments):
    outcome = three.pytest(*arguments)
    assert (outcome.code, calls(three)) == (0, ["one", "three", "two"])
    assert "repro: 3 reproduced, 0 disputed, 0 failed, 0 not checked" in outcome.text
    assert "left out" not in outcome.text


@pytest.mark.parametrize("arguments", [["-k", "two"], ["references/a.yaml::two"]])
def test_only_selected_cases_run(three, arguments):
    assert (three.pytest(*arguments).code, calls(three)) == (0, ["two"])


def test_last_failed(three):
    three.edit("references/a.yaml", "name: two, x: 1", "name: two, x: 2")
    outcome = three.pytest()
    assert (outcome.code, len(calls(three))) == (1, 3)
    assert "rerun: repro check references/a.yaml -k two" in outcome.text
    assert (three.pytest("--lf").code, calls(three)) == (1, ["two"])


@pytest.mark.parametrize(
    ("testpaths", "arguments"), [("tests", []), ("tests", ["-n2"]), ("tests references", [])]
)
def test_a_bare_run_has_the_registry_whatever_testpaths_says(three, testpaths, arguments):
    three.write("pytest.ini", f"[pytest]\ntestpaths = {testpaths}")
    three.write("tests/test_it.py", "def test_it(): pass")
    assert "4 passed" in three.pytest(*arguments).text
    assert len(calls(three)) == 3


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (
            ["tests"],
            "the cases in references were left out; to check them, run `pytest references`",
        ),
        (["--ignore=references"], "no case in references was checked"),
    ],
)
def test_the_summary_says_when_the_registry_is_left_out(three, arguments, said):
    three.write("tests/test_it.py", "def test_it(): pass")
    text = three.pytest(*arguments).text
    assert ("1 passed" in text, f"repro: {said}\n" in text) == (True, True)


def test_repro_paths_and_folders_that_pytest_would_not_enter(project):
    project.write("pytest.ini", "[pytest]\nrepro_paths = papers")
    project.write("papers/build/study.py", "def f(): return {'x': 2}")
    project.write("papers/build/a.yml", "source: s\nrun: study:f\nexpect: {x: 1}")
    project.write("config.yaml", "not: a spec")
    outcome = project.pytest()
    assert outcome.code == 1
    assert "published 1, computed 2" in outcome.text


def test_a_file_that_repro_paths_names_is_a_spec_whatever_its_suffix(project):
    project.write("pytest.ini", "[pytest]\nrepro_paths = paper.spec")
    project.write("study.py", "def f(): return {'x': 2}")
    project.write("paper.spec", "source: s\nrun: study:f\nexpect: {x: 1}")
    project.write("test_it.py", "def test_it(): pass")
    outcome = project.pytest()
    assert outcome.code == 1
    assert "published 1, computed 2" in outcome.text


def test_a_repro_path_that_ends_in_two_dots(project):
    project.write("pytest.ini", "[pytest]\nrepro_paths = papers/old/..")
    project.write("papers/old/study.py", "def f(): return {'x': 2}")
    project.write("papers/old/a.yaml", "source: s\nrun: study:f\nexpect: {x: 1}")
    assert "published 1, computed 2" in project.pytest().text


def test_a_plain_file_named_references_is_no_registry(project):
    project.write("references", "Fama and French (2015)")
    project.write("test_it.py", "def test_it(): pass")
    assert project.pytest().code == 0


def test_a_paper_s_folder_inside_a_larger_repository(project):
    project.write("pytest.ini", "[pytest]")
    project.write("paper/study.py", "def f(): return {'x': 2}")
    project.write("paper/test_it.py", "def test_it(): pass")
    project.write("paper/references/a.yaml", "source: s\nrun: study:f\nexpect: {x: 1}")
    assert "published 1, computed 2" in project.pytest(cwd=project.root / "paper").text


def test_a_misspelt_repro_paths_is_an_error(project):
    project.write("pytest.ini", "[pytest]\nrepro_paths = papres")
    project.write("test_it.py", "def test_it(): pass")
    outcome = project.pytest()
    assert outcome.code == 4
    assert "no case found" in outcome.text


def test_a_project_without_a_registry_loads_nothing_heavy(project):
    project.write("references/paper.pdf", "")
    project.write(
        "test_it.py",
        """
        import sys, repro
        def test_it():
            assert "repro.plugin" in sys.modules
            assert not {"numpy", "pandas", "yaml"} & sys.modules.keys()
        """,
    )
    assert project.pytest().code == 0


def test_an_unrelated_run_imports_only_the_plugin_s_first_module(project):
    ours = "{name for name in sys.modules if name.startswith('repro')}"
    project.write(
        "test_it.py", f"import sys\ndef test(): assert {ours} == {{'repro', 'repro.plugin'}}"
    )
    assert project.pytest().code == 0


def test_unavailable_cases_beside_other_tests_are_skips(project):
    project.case("tier: restricted\nenv: [NO_SUCH_TOKEN]\nexpect: {x: 1}")
    project.write("test_it.py", "def test_it(): pass")
    outcome, items = project.junit()
    assert (outcome.code, items["a"][0]) == (0, "skipped")
    assert "NO_SUCH_TOKEN is not set" in outcome.text


def test_pdb_stops_in_the_function(project):
    project.write("study.py", "def f():\n    secret = 6 * 7\n    raise KeyError")
    project.case("expect: {x: 1}", run="study:f")
    outcome = project.pytest("--pdb", typed="p f'secret is {secret}'\ncontinue\n")
    assert outcome.code == 1
    assert "secret is 42" in outcome.text


def test_data_dir(project):
    project.write("study.py", "def f(file): return {'x': float(file.read_text())}")
    project.write("elsewhere/x.txt", "1")
    project.case("data: {file: x.txt}\nexpect: {x: 1}", run="study:f")
    assert project.pytest("--repro-data-dir=elsewhere").code == 0


@pytest.mark.parametrize("arguments", [[], ["-n2"]])
def test_the_gate(three, arguments):
    assert "there is no references/repro.lock" in three.pytest("--repro-gate", *arguments).text
    three.repro("accept")
    assert three.pytest("--repro-gate", *arguments).code == 0
    three.edit("references/a.yaml", "{x: 1}\ncases", "{x: {value: 1, abs: 0.5}}\ncases")
    three.edit("references/a.yaml", "- {name: two, params: {name: two, x: 1}}\n", "")
    outcome = three.pytest("--repro-gate", *arguments)
    assert outcome.code == 1
    assert "widened from (exactly 1) to (0.5 to 1.5)" in outcome.text
    assert "the case two was removed" in outcome.text


@pytest.mark.parametrize(
    "arguments",
    [
        ["-k", "one"],
        ["references/a.yaml::one"],
        ["--ignore=references/b.yaml"],
        ["test_it.py"],
        ["-p", "skipper"],
    ],
)
def test_the_gate_cannot_be_narrowed(three, arguments):
    three.case("params: {name: b, x: 1}\nexpect: {x: 1}", "b", "study:counted")
    three.write("test_it.py", "def test_it(): pass")
    three.write(
        "skipper.py", "def pytest_collection_modifyitems(items): items[1].add_marker('skip')"
    )
    three.repro("accept")
    outcome = three.pytest("--repro-gate", *arguments)
    assert outcome.code in (1, 4)
    assert "the gate cannot be narrowed" in outcome.text


def test_the_gate_carries_a_case_over(project, monkeypatch):
    project.case("tier: restricted\nenv: [TOKEN]\nparams: {x: 1}\nexpect: {x: 1}")
    monkeypatch.setenv("TOKEN", "1")
    project.repro("accept")
    monkeypatch.delenv("TOKEN")
    outcome = project.pytest("--repro-gate")
    assert outcome.code == 0
    assert "carried over from the lock" in outcome.text
    project.edit("study.py", "return results", "return {}")
    assert project.pytest("--repro-gate").code == 1


def test_a_bare_run_has_the_registry_though_addopts_names_the_tests(three):
    three.write("pytest.ini", "[pytest]\naddopts = tests")
    three.write("tests/test_it.py", "def test_it(): pass")
    assert "4 passed" in three.pytest().text


def test_a_bibliography_in_references_is_no_registry_but_a_faulty_spec_is(project):
    project.write("references/bib.yaml", "references:\n- id: doe2020\n  source: Crossref")
    project.write("test_it.py", "def test_it(): pass")
    assert project.pytest().code == 0
    project.write("references/bib.yaml", "# A case.\nsorce: A paper\nexpect: {x: 1")
    assert project.pytest().code == 2


def test_the_gate_takes_a_marker_expression_only_if_it_drops_no_case(three):
    three.write("pytest.ini", "[pytest]\naddopts = -m 'not slow'")
    three.repro("accept")
    assert three.pytest("--repro-gate").code == 0
    three.edit("references/a.yaml", "{name: two,", "{name: two, tags: [slow],")
    outcome = three.pytest("--repro-gate")
    assert (outcome.code, "cannot be narrowed" in outcome.text) == (1, True)


def test_the_gate_refuses_one_file_of_a_registry(three):
    three.repro("accept")
    three.case("params: {x: 2}\nexpect: {x: 1}", "b", "builtins:dict")
    three.write("pytest.ini", "[pytest]\nrepro_paths = references/a.yaml")
    outcome = three.pytest("--repro-gate")
    assert (outcome.code, "cannot be narrowed" in outcome.text) == (2, True)


@pytest.mark.parametrize("jobs", [1, 3])
def test_repro_jobs_sets_the_number_of_workers(project, jobs):
    project.program(
        "study.py",
        "import os, time\ndef f(n):\n    print(os.getppid(), file=open(OUTSIDE + '/pids', 'a'))\n    time.sleep(0.2)\n    return 1",
    )
    project.case("matrix: {n: [1, 2, 3]}\nexpect: 1", run="study:f")
    assert project.pytest(f"--repro-jobs={jobs}").code == 0
    assert len(set((project.outside / "pids").read_text().split())) == jobs
