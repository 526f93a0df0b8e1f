"""Which software a package is tried with after it fails, and which try is kept."""

import os
from datetime import datetime

import pytest

from repro.harness.errors import UsageError
from repro.harness.results.record import Step
from repro.package import failures
from repro.package.plan import plan_package
from repro.package.tries import best_try

MESSAGES = {
    "ModuleNotFoundError: No module named 'seaborn'": ({"seaborn"}, set()),
    "ModuleNotFoundError: No module named 'scipy.gone'": (set(), set()),
    "ImportError: Missing optional dependency 'odfpy'.": ({"odfpy"}, set()),
    "Error in loadNamespace(x) : there is no package called ‘data.table’": (set(), {"data.table"}),
    "Error: Packages `zoo` and `xts`\n  required to go on.": (set(), {"zoo", "xts"}),
    'The package "zoo" is required for plots.': (set(), {"zoo"}),
    "Please install the 'zoo' package.": (set(), {"zoo"}),
    "ERROR: dependencies ‘zoo’, ‘xts’ are not available for package ‘own’": (set(), {"zoo", "xts"}),
    "Error: column 'age' is required": (set(), set()),
}


@pytest.mark.parametrize(("message", "names"), MESSAGES.items())
def test_the_libraries_that_an_error_asks_for(message, names):
    assert failures.missing_libraries(message) == names


def failed(error):
    return [Step("a", 1, 0, error, failures.advice(error), 1)] if error else [Step("a")]


def tried(package, error_with):
    """Return what `best_try` does with a package whose error depends on its software."""
    package.write({"a.py": "import numpy\nf()", "own.py": "", "b.R": "f()"})
    for path in package.folder.iterdir():
        os.utime(path, (datetime(2021, 3, 4, 12).timestamp(),) * 2)
    plan, runs = plan_package(package.folder, [], install=True), []

    def run(software):
        runs.append(software)
        return failed(error_with(software))

    return *best_try(plan, failed(error_with(plan.software)), run, list), runs


def test_libraries_are_added_one_after_another_and_kept_for_an_older_try(package):
    def error_with(software):
        if "pyyaml" not in software["pip"]:
            return "No module named 'yaml'"
        if "r-zoo" not in software["conda"]:
            return "Package `zoo` required"
        return "" if "as_of" in software else "module 'numpy' has no attribute 'float'"

    keys, steps, notes, _ = tried(package, error_with)
    assert keys["software"] == {
        "pip": ["numpy", "pyyaml"],
        "conda": ["r-base", "r-zoo"],
        "as_of": "2021-03-04",
    }
    assert not steps[0].error and "pyyaml, r-zoo" in notes[0] and "own time" in notes[1]


@pytest.mark.parametrize("name", ["own", "utils", "numpy", "os"])
def test_nothing_is_tried_for_a_module_that_is_local_or_listed(package, name):
    keys, _, notes, runs = tried(package, lambda _: f"No module named '{name}'")
    assert (keys, notes, runs) == ({}, [], [])


def test_a_library_that_does_not_help_is_tried_once_and_dropped(package):
    keys, _, notes, runs = tried(package, lambda _: "No module named 'absent'")
    assert (keys, notes, len(runs)) == ({}, [], 1)


def test_the_first_run_stands_if_nothing_may_be_installed(package):
    def error_with(software):
        if "pyyaml" in software["pip"]:
            raise UsageError("nothing was installed")
        return "No module named 'yaml'"

    keys, steps, _, _ = tried(package, error_with)
    assert keys == {} and "yaml" in steps[0].error


def test_a_late_error_is_shown_if_it_names_another_missing_library():
    errors = [
        "one",
        "No module named 'a'",
        "three",
        "b: No module named 'a'",
        "No module named 'c'",
    ]
    assert failures.summary(errors).splitlines() == [*errors[:3], errors[4], "... and 1 more"]
