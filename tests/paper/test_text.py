"""A number of the text is traced only where its words bear that out."""

import pytest

from repro.paper.locate import locate, read_outputs
from repro.paper.text import trace_text
from tests.paper.locate.scenes import csv, markdown, tables_of

ROWS = [["Female", "0.714", "0.452"], ["Income", "7.745", "6.871"], ["Savings", "1.783", "9.037"]]
TABLE = markdown("1: Households", ["Mean", "SD"], ROWS)


@pytest.fixture
def trace(tmp_path):
    def traced(sentence, **files):
        (tmp_path / "paper.md").write_text(f"{sentence}\n\n{TABLE}")
        files = {"table1.csv": csv(["Mean", "SD"], ROWS)} | files
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        tables, outputs = tables_of(TABLE), read_outputs({name: tmp_path / name for name in files})
        return trace_text(tmp_path / "paper.md", tables, locate(tables, outputs), outputs)[0]

    return traced


@pytest.mark.parametrize(
    ("sentence", "cell"),
    [
        ("Average savings are 1.78 thousand.", "Mean[Savings]"),
        ("Of the respondents, 71.4% are female.", "Mean[Female]"),
        ("Table 1 puts it at 6.871.", "SD[Income]"),
    ],
)
def test_a_number_restates_the_cell_that_its_words_name(trace, sentence, cell):
    assert trace(sentence).restates[1].name == cell


@pytest.mark.parametrize(
    "sentence",
    ["The bridge is 1.783 miles long.", "Savings rose in 2 villages.", "Of all, 71.4% are men."],
)
def test_equal_digits_alone_trace_nothing(trace, sentence):
    number = trace(sentence)
    assert (number.restates, number.found) == (None, None)


def test_a_number_that_was_rounded_twice_is_held_to_the_output(trace):
    rows = [ROWS[0], ["Income", "7.7451", "6.871"], ROWS[2]]
    number = trace("Mean income is 7.74.", **{"table1.csv": csv(["Mean", "SD"], rows)})
    assert (number.restates, number.found.cell.printed) == (None, "7.7451")


def test_a_labelled_result_of_a_log(trace):
    log = {"run.log": "Kappa: 0.666815\nItems: 412\n"}
    assert trace("The coders reach a kappa of 0.667.", **log).found.cell.printed == "0.666815"


def test_a_sentence_of_a_rendered_document_is_held_to_whatever_it_says(trace):
    sentence = "The record would then drop to about {} seconds in the final."
    number = trace(sentence.format("5.9842"), **{"knit.md": sentence.format("5.9843")})
    assert number.found.cell.printed == "5.9843"
    assert number.found.block.is_prose


def test_a_sample_size_after_the_verb_study_is_stated(trace):
    assert trace("We study 587 firms.").printed == "587"


def test_an_error_is_traced_only_where_the_sentence_may_state_one(tmp_path):
    rows = [[name, f"{mean} ({sd})"] for name, mean, sd in ROWS]
    table = markdown("1: Households", ["Effect"], rows) + "Standard errors in parentheses.\n"
    sentences = [
        "Abroad, savings are 9.037 on average.",
        "For savings the standard error is 9.037.",
        "Savings rise by 1.783 (9.037).",
    ]
    (tmp_path / "paper.md").write_text("\n\n".join([*sentences, table]))
    tables, outputs = tables_of(table), read_outputs({})
    numbers = trace_text(tmp_path / "paper.md", tables, locate(tables, outputs), outputs)
    assert [bool(n.restates) for n in numbers if n.printed == "9.037"] == [False, True, True]
