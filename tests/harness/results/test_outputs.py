"""Results that are read from files."""

import pytest

from tests.project import INTERFACES


@pytest.mark.parametrize(
    ("printed", "published", "status"),
    [
        ("0.52", "0.52", "passed"),
        ("0.525", "0.52", "passed"),
        ("0.515", "0.52", "passed"),
        ("0.526", "0.52", "failed"),
        ("0.53", "0.52", "failed"),
        ("0.51", "0.52", "failed"),
        ("0.5", "0.52", "inconclusive"),
        ("0.5", "0.50", "inconclusive"),
        ("0.6", "0.52", "failed"),
        ("0.5", "{value: 0.52, abs: 0.1}", "passed"),
        ("0.5", "{min: 0.496}", "inconclusive"),
        ("0.5", "{value: 0.52, abs: 0.02}", "inconclusive"),
        ("606", "606", "passed"),
        ("607", "606", "failed"),
        ("1,234.5", "1234.5", "passed"),
        ("52.3%", "0.523", "passed"),
        ("5.2e-01", "0.52", "passed"),
        ("<0.001", "{max: 0.01}", "passed"),
        ("<0.1", "{max: 0.01}", "inconclusive"),
        ("< 2e-16", "0.52", "failed"),
        ("NaN", "0.52", "failed"),
        ("0.7", "{value: 0.52, disputed: It is not., ours: {value: 0.7, abs: 0.1}}", "passed"),
    ],
)
def test_an_output_is_rounded_too(project, printed, published, status):
    project.write("references/run.log", f"start\r\nb = {printed}\r\n")
    project.case(
        f"outputs: {{b: {{file: run.log, pattern: '^b = (.*)$'}}}}\nexpect: {{b: {published}}}",
        run="",
    )
    assert project.statuses() == {"a": status}


@INTERFACES
def test_outputs_with_no_run_are_results_so_a_move_is_drift(project, interface):
    project.write("references/r.json", '{"acc": 0.90}')
    project.case("outputs: {r: r.json}\nexpect: {acc: {value: 0.9, abs: 0.1}}", run="")
    assert "read, not rerun" in project.repro("accept").text
    project.write("references/r.json", '{"acc": 0.85}')
    assert project.cases("check", "--changed")["a"]["checks"][0]["computed"] == 0.85
    outcome = project.through(interface, gate=True)
    assert (outcome.code, "drift on the same data" in outcome.text) == (1, True)


@pytest.mark.parametrize(("new", "code"), [("{r: r.json, s: s.json}", 0), ("{r: s.json}", 1)])
def test_another_file_for_an_output_is_a_weakening(project, new, code):
    for name in "rs":
        project.write(f"references/{name}.json", "1")
    project.case("outputs: {r: r.json}\nexpect: {r: 1}", run="")
    project.repro("accept")
    project.edit("references/a.yaml", "{r: r.json}", new)
    assert project.codes("check", "gate") == [0, code]


def test_a_name_without_its_output_must_fit_only_one(project):
    for name in "rs":
        project.write(f"references/{name}.json", '{"acc": 1}')
    project.case("outputs: {r: r.json, s: s.json}\nexpect: {acc: 1}", run="")
    assert "fits both" in project.repro("check").text
