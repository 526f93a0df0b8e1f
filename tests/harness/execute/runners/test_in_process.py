"""Runs in the checking process itself."""

import warnings

STUDY = "import warnings\ndef f():\n    warnings.warn('old', DeprecationWarning)\n    return 1"


def test_a_warning_is_recorded_and_not_raised_inside_the_run(project):
    project.write("study.py", STUDY)
    project.case("expect: 1", run="study:f")
    with warnings.catch_warnings(action="error"):
        outcome = project.repro("check", "--in-process")
    assert (outcome.code, "DeprecationWarning: old" in outcome.text) == (0, True)
    outcome = project.pytest("--repro-in-process", "-W", "error::DeprecationWarning")
    assert (outcome.code, "pytest's filters make that an error" in outcome.text) == (1, True)
