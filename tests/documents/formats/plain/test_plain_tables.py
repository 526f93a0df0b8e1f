import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repro.documents.reading import parse_grids, pick, read_grids
from repro.documents.tables.cells import to_table
from repro.documents.tables.table import TableOptions
from repro.readers.text import ReadError

CLEAN = {
    ("HML", "grs"): "3.60",
    ("HML", "alpha"): "-0.102",
    ("HML", "n"): "1234",
    ("HML RMW", "grs"): "3.13",
    ("HML RMW", "n"): "606",
    ("ME 1", "grs"): "12.50",
    ("ME 1", "alpha"): "0.090",
    ("ME 1", "n"): "25",
}
COMMAS = "model,grs,alpha,n\nHML,3.60,-0.102,1234\nHML RMW,3.13,,606\nME 1,12.50,0.090,25\n"
ALIGNED = """\
model       grs    alpha      n
HML        3.60   -0.102   1234
HML RMW    3.13             606
ME 1      12.50    0.090     25
"""
PDF = "model grs alpha n\nHML 3.60 −0.102 1,234\nHML RMW 3.13 – 606\nME 1 12.50 0.090 25\n"
MARKDOWN = """\
| model | grs | alpha | n |
|:--|--:|--:|--:|
| **HML** | 3.60\\*\\* | -0.102 | 1,234 |
| HML RMW | **3.13** | | 606 |
| ME 1 | 12.50*** | 0.090 | 25 |
"""
LATEX = r"""
\begin{table}[t]\centering
\caption{Tests, 1963--2013}
\begin{tabular}{@{}lrrr@{}}
\toprule
 & \multicolumn{2}{c}{Fit} & \\ \cmidrule(lr){2-3}
model & \textbf{grs} & $\alpha$ & $n$ \\ % as printed
\midrule
HML & $3.60^{***}$ & $-$0.102 & 1{,}234 \\[2pt]
HML~RMW & 3.13\sym{*} & --- &
   606 \\
\hline ME 1 & 12.50 & \phantom{-}0.090 & 25 \\
\bottomrule
\multicolumn{4}{l}{Notes: * p < 0.05}
\end{tabular}
\end{table}
"""
SEMICOLONS = COMMAS.replace(",", ";").replace(".", ",")
FORMS = {
    "commas": COMMAS,
    "padded": COMMAS.replace(",", " ,  "),
    "quoted": "\n".join(",".join(f'"{c}"' for c in row.split(",")) for row in COMMAS.splitlines()),
    "tabs": COMMAS.replace(",", "\t"),
    "pipes": COMMAS.replace(",", "|"),
    "semicolons": COMMAS.replace(",", ";"),
    "decimal commas": SEMICOLONS,
    "decimal commas and thousands": SEMICOLONS.replace("1234", "1.234"),
    "decimal commas in tabs": SEMICOLONS.replace(";", "\t"),
    "excel's sep line": "sep=;\n" + SEMICOLONS,
    "aligned": ALIGNED,
    "aligned, no corner": ALIGNED.replace("model", "     "),
    "aligned, long corner": ALIGNED.replace("model   ", "my model"),
    "aligned decimal commas": ALIGNED.replace(".", ","),
    "aligned with rules": "=" * 30 + "\n" + ALIGNED.replace("n\n", "n\n-----  ----- ---\n", 1),
    "aligned with title": "Table 5: tests, 1963 to 2013\n\n" + ALIGNED,
    "aligned with plain title": "Summary of the tests\n" + ALIGNED,
    "pdf": PDF,
    "pdf, no corner": PDF.removeprefix("model "),
    "pdf with title": "Table 5\nSummary of tests of three-, four- and five-factor models\n" + PDF,
    "pdf with a four-word title": "Tests of three models\n" + PDF,
    "pdf with no-break spaces": PDF.replace(" 3", "\u00a03").replace("1,234", "1\u2009234"),
    "markdown": MARKDOWN,
    "markdown with title": "## Table 5\n\n" + MARKDOWN,
    "markdown with no rule": MARKDOWN.replace("|:--|--:|--:|--:|\n", ""),
    "latex": LATEX,
    "latex rows alone": COMMAS.replace(",", " & ").replace("\n", " \\\\\n"),
    "unicode minus": COMMAS.replace("-", "−"),
    "spaced minus": COMMAS.replace("-", "− "),
    "stars": COMMAS.replace("3.60", "3.60***").replace("3.13", "3.13 ∗"),
    "plus": COMMAS.replace("3.60", "+3.60"),
    "quoted thousands": COMMAS.replace("1234", '"1,234"'),
    "spaced thousands": COMMAS.replace("1234", "1 234"),
    "swiss thousands": COMMAS.replace("1234", "1'234"),
    "dash": COMMAS.replace(",,", ",—,"),
    "n/a": COMMAS.replace(",,", ",N/A,"),
    "title": "Table 5\n" + COMMAS,
    "title with commas": "Table 5, panel A, 25 portfolios, monthly\n" + COMMAS,
    "padded title": "Tests of models,,,\nExported 2024-01-05,,,\n,,,\n" + COMMAS,
    "key and value above": "Author,Fama\n" + COMMAS,
    "footnote": COMMAS + "\nNotes: monthly, in percent. * p < 0.05\n",
    "panel heading": COMMAS.replace("ME 1", "Panel B: 1990-2013\nME 1"),
    "empty rows": "\n" + COMMAS.replace("\n", "\n\n,,,\n"),
    "empty columns": "".join(f",{row},,\n" for row in COMMAS.splitlines()),
    "repeated header": COMMAS.replace("ME 1", "model,grs,alpha,n\nME 1"),
    "r's header": COMMAS.removeprefix("model,"),
    "pandas' header": COMMAS.removeprefix("model"),
    "wrapped label": COMMAS.replace("HML RMW", '"HML\nRMW"'),
    "crlf": COMMAS.replace("\n", "\r\n"),
    "cr": COMMAS.replace("\n", "\r"),
    "bom": "\ufeff" + COMMAS,
}


def cells(table):
    """The cells of a table that a spec would accept."""
    for piece in table.skipped:
        if piece.may_be_result:
            raise ReadError(str(piece), piece.line)
    return {(cell.row.name, cell.column_name): cell.printed + cell.unit for cell in table.cells}


def parse(text, parentheses=None, **options):
    options = TableOptions(round=parentheses, square=parentheses, **options)
    return cells(to_table(pick(parse_grids(text), None), options))


def read(path, wanted=None):
    return cells(to_table(pick(read_grids(path), wanted)))


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_table(form):
    assert parse(FORMS[form]) == CLEAN


@pytest.mark.parametrize("separator", [",", "\t", ";", "  ", " ", " | "])
@pytest.mark.parametrize("title", ["", "Table 1, returns\n"])
def test_numbers_may_label_rows_and_columns(separator, title):
    text = title + "size,1,2\n10,0.5,0.25\n20,7,8\n".replace(",", separator)
    assert parse(text) == {
        ("10", "1"): "0.5",
        ("10", "2"): "0.25",
        ("20", "1"): "7",
        ("20", "2"): "8",
    }


@pytest.mark.parametrize("separator", [",", "\t", ";", "  ", " "])
def test_one_column(separator):
    assert parse(f"model{separator}grs\nHML{separator}3.62\n") == {("HML", "grs"): "3.62"}


def test_aligned_names_may_have_spaces():
    text = "Test assets   Mean return   t stat\nSmall growth         0.26     0.81\n"
    assert parse(text) == {
        ("Small growth", "Mean return"): "0.26",
        ("Small growth", "t stat"): "0.81",
    }


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("12.5%", "12.5%"),
        ("12.5 %", "12.5%"),
        (".05", ".05"),
        ("1.2E-03", "1.2E-03"),
        ("1.2×10^-3", "1.2e-3"),
    ],
)
def test_printed_digits_are_kept(cell, number):
    assert parse(f"x\tv\na\t{cell}") == {("a", "v"): number}


@pytest.mark.parametrize(
    "text",
    [
        "x,b,c\na,0.50** (0.12),1.5 [0.3]\n",
        "x,b,c\na,0.50**,1.5\n,(0.12),[0.3]\n",
        "x      b      c\na   0.50    1.5\n   (0.12)  (0.3)\n",
        "x b c\na 0.50 1.5\n(0.12) (0.3)\n",
        "x b c\na 0.50 (0.12) 1.5 (0.3)\n",
    ],
)
def test_the_spec_says_what_parentheses_mean(text):
    estimates = {("a", "b"): "0.50", ("a", "c"): "1.5"}
    errors = {("a", "b_se"): "0.12", ("a", "c_se"): "0.3"}
    assert parse(text, parentheses="standard_error") == estimates | errors
    assert parse(text, parentheses="ignore") == estimates
    assert parse(text)["a", "b_round"] == "0.12"
    with pytest.raises(ReadError, match="row 'a', column 'b'"):
        parse(text, parentheses="negative")


def test_parentheses_as_negatives():
    assert parse("x;v;w\na;(1,50);(2)%", parentheses="negative") == {
        ("a", "v"): "-1.50",
        ("a", "w"): "-2%",
    }


def test_the_spec_settles_a_lone_comma():
    text = "x\tn\na\t1,234\n"
    assert parse(text, decimal="point") == {("a", "n"): "1234"}
    assert parse(text, decimal="comma") == {("a", "n"): "1.234"}


def test_a_column_is_ignored_only_by_name():
    assert parse("x,note,v\na,see text,1\n", ignore=("Note",)) == {("a", "v"): "1"}


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (COMMAS.replace("3.13", "3.l3"), 3, r"row 'HML RMW', column 'grs': '3.l3' is not a number"),
        (ALIGNED.replace("12.50", "12.5O"), 4, "'12.5O' is not a number"),
        (PDF.replace("12.50", "12.5O"), 4, "cannot tell which columns"),
        (COMMAS.replace("3.13", "NaN"), 3, "'NaN' is not a number"),
        (COMMAS.replace("3.13", "3,13"), 3, "more cells than the header"),
        (COMMAS.replace("3.60", "3,60"), 2, "more cells than the header"),
        (COMMAS.replace("HML RMW,3.13,,606", "HML RMW 3.13 606"), 3, "cannot tell which columns"),
        (COMMAS.replace("HML RMW,3.13,,606", "HML RMW\t3.13\t\t606"), 3, "cannot tell which"),
        (PDF.replace(" – ", " "), 3, "cannot tell which columns"),
        (COMMAS.replace("HML RMW", ""), 3, "has no label"),
        (SEMICOLONS.replace("3,13", "3.13"), 3, "not a number with a decimal comma"),
        ("x\tn\na\t1,234\n", 2, "set `decimal:`"),
        ("x;n\na;1.234\n", 2, "set `decimal:`"),
        ("x,v\na,oops\n", 2, "row 'a', column 'v'"),
        ("x,v\na,\nb,-\n", 1, "no numbers"),
        ("just words\n", 1, "no header"),
    ],
)
def test_a_fault_names_its_line_and_cause(text, line, cause):
    with pytest.raises(ReadError, match=cause) as caught:
        parse(text)
    assert caught.value.line == line


PIECES = [
    *',;|\t &"()[]%*-−.{}$\\\n\n',
    "  ",
    "\\\\",
    "1",
    "0.5",
    "1,234",
    "a",
    "b",
    "Table 1",
    "e9",
]


@settings(max_examples=max(500, settings().max_examples))
@given(
    st.sampled_from(["", *FORMS.values()]),
    st.lists(
        st.tuples(
            st.integers(0, 400), st.integers(0, 3), st.sampled_from(PIECES) | st.text(max_size=2)
        )
    ),
    st.sampled_from([None, "negative", "standard_error"]),
)
def test_any_text_gives_numbers_or_a_located_error(text, edits, parentheses):
    for at, cut, piece in edits:
        at %= len(text) + 1
        text = text[:at] + piece + text[at + cut :]
    try:
        found = parse(text, parentheses=parentheses)
    except ReadError as error:
        assert 0 <= error.line <= len(text.splitlines())
    else:
        assert found
        assert all(re.match(r"-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\D*$", n) for n in found.values())


NUMBERS = st.builds("{:.{}f}".format, st.floats(-999, 999), st.sampled_from([0, 1, 2, 4]))


@settings(max_examples=max(300, settings().max_examples))
@given(
    st.integers(1, 4).flatmap(
        lambda n: st.lists(
            st.lists(NUMBERS | st.none(), min_size=n, max_size=n), min_size=1, max_size=5
        )
    ),
    st.sampled_from([",", ";", "\t", "|", "aligned", "pdf"]),
    st.sampled_from(["", "Table 2\n", "Average returns, by size\n\n"]),
    st.sampled_from(["x", ""]),
)
def test_a_random_table_comes_back_whole(grid, layout, title, corner):
    grid[0][0] = grid[0][0] or "1.5"
    header = [corner, *(f"c{n}" for n in range(len(grid[0])))]
    blank = "-" if layout == "pdf" else ""
    rows = [
        header,
        *([f"row {'abcde'[n]}", *(c or blank for c in row)] for n, row in enumerate(grid)),
    ]
    if layout == "aligned":
        lines = [row[0].ljust(6) + "".join(cell.rjust(11) for cell in row[1:]) for row in rows]
    elif layout == "pdf":
        lines = [" ".join(row).strip() for row in rows]
    else:
        lines = [layout * (layout == "|") + layout.join(row) for row in rows]
    wanted = {
        (row[0], name): cell
        for row in rows[1:]
        for name, cell in zip(header[1:], row[1:], strict=True)
        if cell != blank
    }
    assert parse(title + "\n".join(lines)) == wanted
