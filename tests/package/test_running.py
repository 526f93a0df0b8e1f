"""Steps in Python and the shell: what they print, how they fail, and what they are served."""

import json
import sys

import psutil
import pytest


def notebook(*cells, language="python", outputs=()):
    cells = [
        {
            "cell_type": "code",
            "source": code,
            "metadata": {},
            "execution_count": 1,
            "outputs": list(outputs),
        }
        for code in cells
    ]
    kernel = {"name": "the-authors-own", "display_name": "", "language": language}
    return json.dumps(
        {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": kernel}, "cells": cells}
    )


def test_a_script_prints_its_values_and_goes_on_after_an_error(package):
    package.write(
        {
            "a.py": '"""Some 12.5 words."""\n6 * 7\n{}["rain"]\nif __name__ == "__main__":\n    print("end")'
        }
    )
    run = package.run("a.py", "echo next")
    assert package.printed.startswith("42\n") and package.printed.endswith("end\nnext\n")
    assert [step.error for step in run.steps] == ["a.py, line 3: KeyError: 'rain'", ""]
    assert package.announced == ["a.py", "echo next"]
    assert run.software["Python"] == sys.version.split()[0]


def test_a_script_can_use_processes_that_import_it_anew(package):
    package.write(
        {
            "a.py": "import multiprocessing as m\ndef f(x): return x + 1\nif __name__ == '__main__':\n    with m.get_context('spawn').Pool(1) as p: print(p.map(f, [1]))"
        }
    )
    assert not package.run("a.py").steps[0].error
    assert package.printed == "[2]\n"


def test_a_slow_step_is_stopped_with_its_children_and_the_next_has_its_own_time(package):
    run = package.run("sleep 300 & echo $! > child; wait", "echo next", timeout=1)
    assert [(step.exit_code, step.error) for step in run.steps] == [
        (None, "stopped after 1 s"),
        (0, ""),
    ]
    child = int(package.read("child"))
    assert not psutil.pid_exists(child) or psutil.Process(child).status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(
    ("step", "error", "advice"),
    [
        ("python -c 'import absent_library'; true", "No module named", "absent_library is missing"),
        (r"printf '\033[31mboom\033[0m\n'; exit 3", "boom\nexited with code 3", "No common cause"),
        (
            r"printf 'command reghdfe is unrecognized\nr(199);\n' > main.log",
            "main.log: command reghdfe is unrecognized\nr(199);",
            "ssc install reghdfe",
        ),
        (r"printf 'Error: object x is lost\n' > a.Rout", "a.Rout: Error: object x", ""),
        ("absent.py", "there is no file absent.py", "Correct its name"),
        (("absent-program", "x"), "cannot start 'absent-program'", "is installed"),
    ],
)
def test_a_failure_is_named_with_the_next_thing_to_try(package, step, error, advice):
    (ended,) = package.run(step).steps
    assert error in ended.error and advice in ended.advice


def test_old_logs_and_results_called_error_are_no_failure(package):
    package.write({"old.log": "r(199);\n"})
    assert not package.run("echo 'Error: 0.05'; echo 'Error in variables model'").steps[0].error


def test_stata_is_used_only_where_it_is_installed(package, monkeypatch):
    package.write({"main.do": "regress y x"})
    monkeypatch.setenv("PATH", str(package.folder))
    assert package.run("main.do").steps[0].error == "Stata is not installed"
    package.write({"stata": '#!/bin/sh\necho "$@"'})
    (package.folder / "stata").chmod(0o755)
    assert not package.run("main.do").steps[0].error
    assert package.printed == f"-b do {package.folder}/main.do\n"


def test_a_notebook_runs_every_cell_from_its_folder_and_keeps_no_old_output(package):
    old = [{"output_type": "stream", "name": "stdout", "text": "stale"}]
    package.write(
        {
            "code/n.ipynb": notebook("1 / 0", "print(open('x.txt').read())", outputs=old),
            "code/x.txt": "fresh",
        }
    )
    (step,) = package.run("code/n.ipynb").steps
    assert step.error == "cell 1: ZeroDivisionError: division by zero"
    assert "fresh" in package.read("code/n.executed.ipynb")
    assert "stale" not in package.read("code/n.executed.ipynb")
    assert "stale" in package.read("code/n.ipynb")


def test_a_notebooks_versions_are_recorded_though_its_kernel_does_not_end_cleanly(package):
    package.write({"n.ipynb": notebook("import atexit, os, scipy; atexit.register(os._exit, 0)")})
    run = package.run("n.ipynb")
    assert not run.steps[0].error
    assert "scipy" in run.software


def test_plots_that_would_open_a_window_are_saved(package):
    package.write(
        {
            "fig.py": "import matplotlib\nmatplotlib.use('TkAgg')\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]); plt.show()\nplt.plot([2, 1]); plt.show()"
        }
    )
    run = package.run("fig.py")
    assert not run.steps[0].error and "matplotlib" in run.software
    assert sorted(p.name for p in package.folder.glob("repro-plots/*")) == [
        "fig-1.png",
        "fig-2.png",
    ]


@pytest.mark.parametrize(
    "code",
    [
        r"open('DATA\\X.csv')",
        r"open('C:\\Users\\ana\\data\\x.csv')",
        "open('/Users/ana/study/data/x.csv')",
        "pathlib.Path('~/Dropbox-of-ana/data/x.csv').expanduser().open()",
        "os.chdir('/Users/ana/study/data') or open('x.csv')",
        "os.chdir('/Users/ana/study') or open('data/x.csv')",
    ],
)
def test_a_path_from_another_computer_is_served_and_noted(package, code):
    package.write(
        {
            "data/x.csv": "right",
            "old/x.csv": "wrong",
            "a.py": f"import os, pathlib\nprint(({code}).read())",
        }
    )
    run = package.run("a.py")
    assert package.printed == "right\n" and "was served by" in run.notes[0]


def test_between_two_files_only_the_spec_chooses(package):
    package.write(
        {"a/x.csv": "first", "b/x.csv": "second", "a.py": "print(open('D:/x.csv').read())"}
    )
    run = package.run("a.py")
    assert "FileNotFoundError" in run.steps[0].error
    assert run.notes == ["D:/x.csv could mean a/x.csv or b/x.csv. Say which in `paths`."]
    package.run("a.py", paths={"D:/": "b"})
    assert package.printed == "second\n"


def test_a_missing_relative_file_is_not_looked_for_elsewhere(package):
    package.write({"shipped/cache.txt": "old", "a.py": "open('cache.txt')"})
    assert "FileNotFoundError" in package.run("a.py").steps[0].error


def test_what_is_written_stays_in_the_package_and_can_be_read_again(package):
    package.write(
        {
            "a.py": "for p in ('out/t/a.txt', '/Users/ana/b.txt'):\n    with open(p, 'w') as f: f.write('x')\n    print(open(p).read())"
        }
    )
    assert not package.run("a.py").steps[0].error
    assert package.read("out/t/a.txt") == package.read("repro-outputs/b.txt") == "x"


def test_a_quarto_document_in_python_runs_as_a_notebook(package):
    package.write({"p.qmd": "Text.\n\n```{python}\n6 * 7\n```\n"})
    assert not package.run("p.qmd").steps[0].error
    assert '"42"' in package.read("p.executed.ipynb")
