import json
import re

import pytest


def test_the_command_shows_every_table_and_what_it_skipped(project):
    words = "Table 2: Words\n\n| a | b |\n|-|-|\n| c | d |\n"
    project.write(
        "p.md", f"Table 1: Fit\n\n| | v |\n|-|-|\n| x | 1.5 (0.1) |\n| y | Yes |\n\n{words}"
    )
    outcome = project.repro("table", "p.md", "--json", "out.json")
    assert outcome.code == 0
    assert "needs `parentheses:`" in outcome.text
    assert "not read: p.md:12: the table has no numbers" in outcome.text
    first, second = json.loads((project.root / "out.json").read_text())["tables"]
    assert (first["id"], first["caption"], second["cells"]) == ("1", "Fit", [])
    assert [(c["name"], c["row"], c["role"], c["printed"]) for c in first["cells"]] == [
        ("v[x]", ["x"], "estimate", "1.5"),
        ("v_round[x]", ["x"], "unknown_round", "0.1"),
    ]
    assert [piece["text"] for piece in first["skipped"]] == ["Yes"]
    assert (
        "v_se"
        in project.repro("table", "p.md", "--table", "1", "--parentheses", "standard_error").text
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["t.tsv"], "t.tsv:2: '1,234' is ambiguous.*--decimal"),
        (["gone.csv"], "no file gone.csv"),
        (["t.tsv", "--decimal", "point", "--json", "t.tsv"], "named twice"),
    ],
)
def test_the_command_refuses_with_the_cause(project, arguments, cause):
    project.write("t.tsv", "m\tv\nx\t1,234\n")
    outcome = project.repro("table", *arguments)
    assert outcome.code == 2
    assert re.search(cause, outcome.text)
