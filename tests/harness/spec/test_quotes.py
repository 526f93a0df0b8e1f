"""`quotes`: the numbers in a manuscript's sentences are held to results, and locked."""

import json
import subprocess
import sys

import pytest


def quoting(project, text, *quotes, results="{x: 0.5234}", more="", file="paper.md"):
    project.write(file, text)
    entries = [{"text": quote} if isinstance(quote, str) else quote for quote in quotes]
    listed = json.dumps([{"file": f"../{file}"} | entry for entry in entries], ensure_ascii=False)
    project.case(f"params: {results}\nquotes: {listed}\n{more}")


@pytest.mark.parametrize(
    ("printed", "keys", "passes", "fails"),
    [
        ("0.52", {}, 0.5249, 0.5251),
        ("6,165", {}, 6165.26, 6165.6),
        ("−2.5", {}, -2.5, 2.5),
        ("12.5%", {}, 0.1254, 12.5),
        ("12.5 percent", {"percent": "points"}, 12.54, 0.125),
        ("12.5%", {"scale": 1}, 12.5, 0.125),
        ("$1.2 million", {}, 1_240_000, 1_260_000),
        ("$1.2 million", {"scale": 1}, 1.24, 1_200_000),
        ("35", {"scale": 10_000}, 0.00354, 0.00356),
        ("6.0", {"scale": 12}, 0.504, 0.505),
        ("329", {"scale": -1}, -329.25, 329),
        ("329", {"text": "gap is {-x}"}, -329.25, 329),
        ("< 0.001", {"text": "gap is < {x}"}, 1e-9, 0.0011),
        ("> 5", {"text": "gap is > {-x}"}, -7, -4),
        ("0.52", {"band": {"abs": 0.02}}, 0.539, 0.541),
        ("90%", {"bands": {"x": {"better": "higher"}}}, 0.97, 0.89),
        ("1,234", {"decimal": "comma"}, 1.234, 1234),
    ],
)
def test_a_quoted_number_accepts_what_rounds_to_it(project, printed, keys, passes, fails):
    for result, code in [(passes, 0), (fails, 1)]:
        quote = {"text": "gap is {x}"} | keys
        quoting(project, f"The gap is {printed}.", quote, results=f"{{x: {result}}}")
        assert project.repro("check", "--in-process").code == code


def test_a_miss_shows_the_sentence_and_says_how_to_turn_the_sign(project):
    quoting(project, "Intro.\n\nIt *falls* by 0.52.", "it falls by {x}", results="{x: -0.52}")
    assert (
        'quoted in ../paper.md, line 3: "It falls by 0.52"; if the words give the sign, write {-x}'
        in project.repro("check", "--in-process").text
    )


def test_each_quote_of_a_result_and_its_cell_are_checked_apart(project):
    table = "tables:\n  - text: |\n      model,b\n      ols,0.5234\n"
    text = "It is 0.52. In short, about 0.6."
    quoting(
        project, text, "It is {b[ols]}", "about {b[ols]}", results="{b: {ols: 0.5234}}", more=table
    )
    checks = project.cases("check", "--in-process")["a"]["checks"]
    assert [(c["name"], c["published"], c["status"]) for c in checks] == [
        ("b[ols]", 0.5234, "passed"),
        ("b[ols]", 0.52, "passed"),
        ("b[ols]", 0.6, "failed"),
    ]
    assert checks[2]["quote"] == {"file": "../paper.md", "where": "line 1", "text": "about 0.6"}


def test_a_quote_names_one_row_of_a_matrix(project):
    quoting(project, "It is 2.", "It is {k[2]}", results="{}", more="matrix: {k: [1, 2]}")
    assert [c["status"] for c in project.cases("check", "--in-process")["a"]["checks"]] == [
        "passed"
    ]


def test_a_quote_of_no_result_fails(project):
    quoting(project, "It is 0.52.", "It is {y}")
    outcome = project.repro("check", "--in-process")
    assert outcome.code == 1 and "no result with this name" in outcome.text


def test_a_quote_may_be_disputed(project):
    bands = {"x": {"disputed": "A slip.", "ours": "0.52"}}
    quoting(project, "It is 0.25.", {"text": "It is {x}", "bands": bands})
    assert project.cases("check", "--in-process")["a"]["checks"][0]["status"] == "disputed"


@pytest.mark.parametrize(
    ("text", "quote", "message"),
    [
        ("It was 0.52.", "It is {x}", "a.yaml:4: quote: ../paper.md: the passage is not there"),
        ("It is 0.52. It is 0.52.", "It is {x}", "there twice"),
        ("It is 0.52.", "It is 0.52", "write {name}"),
        ("It is 0.52.", "{x}", "some of the words"),
        ("It is 3.1.4.", "It is {x}", "cannot be read as one number"),
        ("It is 1,234, not 0,5.", "It is {x}", "set `decimal:`"),
        ("It is 0.52.", {"text": "It is {x}", "file": "gone.md"}, "there is no file gone.md"),
        ("It is 0.52.", {"text": "It is {x}", "bands": {"y": {}}}, "names no placeholder 'y'"),
        ("It is 0.52.", {"text": "It is {x}", "band": {"abs": 1}}, "can hardly fail"),
        ("It is 0.52.", {"text": "It is {x}", "scale": 0}, "cannot be zero"),
        ("It is 0.52.", {"text": "It is {x}", "scal": 1}, "did you mean 'scale'"),
    ],
)
def test_a_quote_that_cannot_be_read_is_an_error(project, text, quote, message):
    quoting(project, text, quote)
    outcome = project.repro("check", "--in-process")
    assert outcome.code == 2 and message in outcome.text


TEXT = "It is 0.52. In short, about 0.5. Or else 0.523."


@pytest.fixture
def accepted(project):
    quoting(project, TEXT, "It is {x}", "about {x}")
    assert project.repro("accept").code == 0
    return project


@pytest.mark.parametrize(
    ("text", "quotes", "block"),
    [
        (TEXT, ["about {x}", "It is {x}"], ""),
        (TEXT, ["else {x}", "It is {x}", "about {x}"], ""),
        ("Now\n\nwe *find* 0.52, or about 0.5.", ["we find {x}", "or about {x}"], ""),
        (TEXT, ["about {x}"], 'x in ../paper.md: "It is {x}" was removed'),
        (TEXT.replace("0.52.", "0.5."), ["It is {x}", "about {x}"], "moved from 0.52 to 0.5"),
        (TEXT, ["else {x}", "about {x}"], "moved from 0.52 to 0.523"),
        (TEXT, [{"text": "It is {x}", "band": {"abs": 0.1}}, "about {x}"], "widened"),
    ],
)
def test_the_lock_follows_a_quote(accepted, text, quotes, block):
    quoting(accepted, text, *quotes)
    outcome = accepted.repro("gate", "--in-process")
    assert outcome.code == bool(block) and block in outcome.text


def test_new_code_and_new_text_together_need_a_reason(project):
    project.write("model.py", "def run():\n    return {'x': 0.52}\n")
    project.write("paper.md", "It is 0.52.")
    project.case("quotes: [{file: ../paper.md, text: 'It is {x}'}]", run="model:run")
    project.repro("accept")
    project.edit("model.py", "0.52", "0.61")
    assert "published 0.52, computed 0.61" in project.repro("gate").text
    project.edit("paper.md", "0.52", "0.61")
    assert "the published value moved from 0.52 to 0.61" in project.repro("accept").text
    assert project.repro("accept", "--reason", "A fix.").code == 0
    assert project.repro("gate").code == 0


WRITES = """
from pathlib import Path

def run():
    Path("numbers.tex").write_text(Path("numbers.tex").read_text() + "%")
    return {"x": 0.52}
"""


@pytest.mark.parametrize(
    ("included", "body", "code"),
    [
        ("0.52", r"It is \input{numbers}.", 1),
        ("It is 0.52.", r"\input{numbers}", 1),
        (r"\newcommand{\gap}{0.52}", r"\input{numbers}\input{other} It is \gap.", 1),
        ("52", r"It is 0.\input{numbers}.", 1),
        ("A table with 0.52.", r"\input{other}It is 0.52. \input{numbers}", 0),
    ],
)
def test_a_number_that_the_run_writes_is_not_compared_with_itself(project, included, body, code):
    project.write("model.py", WRITES)
    project.write("numbers.tex", included)
    project.write("other.tex", "Other words.")
    project.write("paper.tex", body)
    quotes = "quotes: [{file: ../paper.tex, text: 'It is {x}'}]\n"
    project.case(quotes + "in_place: true", run="model:run")
    outcome = project.repro("check", "--in-process")
    assert (outcome.code, "compared with itself" in outcome.text) == (code, bool(code))
    project.case(quotes + r"outputs: {x: {file: ../numbers.tex, pattern: '0\.\d+'}}", run="")
    outcome = project.repro("check", "--in-process")
    assert (outcome.code, "compared with itself" in outcome.text) == (2 * code, bool(code))


def test_a_spec_with_no_quotes_imports_nothing_of_them(project):
    project.case("params: {x: 1}\nexpect: {x: 1}")
    script = (
        "import sys; from repro.cli import main; main(['check', '--markdown', 'r.md'])\n"
        "print([name for name in sys.modules if 'sentences' in name or name.endswith('.quotes')])"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert printed.endswith("\n[]\n")
