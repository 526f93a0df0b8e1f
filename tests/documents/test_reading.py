import subprocess
import sys

import pytest

from repro.documents import reading
from repro.documents.reading import parse_grids, pick, read_grids
from repro.documents.tables.cells import to_table
from repro.readers.text import ReadError
from tests.documents.reading_helpers import named, saved
from tests.documents.writers import paragraph, tabular, word_document, word_table


@pytest.mark.parametrize(
    "source",
    [
        tabular(r"a & 1&5 \\ b & 2&25", "lr@{.}l"),
        r"\newcommand{\row}[2]{#1 & #2 \\}" + tabular(r"\row{a}{1.5} \row{b}{2.25}"),
        r"\begin{longtable}{lc} & v \\ \endfirsthead 2 more & v \\ \endhead Over \\ \endfoot"
        r" a & 1.5 \\ b & 2.25 \end{longtable}",
        r"\begin{talltblr}[caption={C}]{colspec={Q[]Q[]}} & v \\ a & 1.5 \\ b & 2.25\end{talltblr}",
        r"\begin{deluxetable}{lc}\tablehead{\colhead{} & \colhead{v}}\startdata"
        r" a & 1.5 \\ b & 2.25 \enddata\end{deluxetable}",
        tabular(r"a & 1.5 \\") + tabular(r"b & 2.25"),
        "| | v |\n|-|-|\n| [a](http://example.org) | **1.5**<sup>2</sup> |\n\n| `b` | $2.25$ |",
        "<table><tr><td><td>v<tr><td>a<td>1.5<sup>2</sup></tr><td>b</td><td>2.25</td></table>",
        "+---+------+\n|   |    v |\n+===+======+\n| a |  1.5 |\n| b | 2.25 |\n+---+------+",
    ],
)
def test_other_ways_to_write_one_table(source):
    assert named(pick(parse_grids(source), None)) == {"v[a]": "1.5", "v[b]": "2.25"}


@pytest.mark.parametrize(
    "source",
    [
        r"& & v \\ \multirow{2}{*}{A} & s & 1.1 \\ & l & 1.2 \\ B & s & 1.3 \\ & l & 1.4 \\",
        r"& & v \\ & s & 1.1 \\ \multirow{-2}{*}{A} & l & 1.2 \\ B & s & 1.3 \\ & l & 1.4 \\",
        "<table><tr><th colspan=2><th>v<tr><td rowspan=2>A<td>s<td>1.1<tr><td>l<td>1.2"
        "<tr><td rowspan=2>B<td>s<td>1.3<tr><td>l<td>1.4</table>",
    ],
)
def test_a_label_spans_rows(source):
    assert list(named(parse_grids(source)[0])) == ["v[A / s]", "v[A / l]", "v[B / s]", "v[B / l]"]


def test_a_markdown_cell_beyond_the_header_is_not_dropped():
    table = to_table(parse_grids("| m | v |\n|-|-|\n| a | 1.5 |\n| b | 2.5 | 3.5 |")[0])
    assert [(piece.line, piece.may_be_result) for piece in table.skipped] == [(4, True)]


TWO_TABLES = {
    "p.tex": "\\begin{document}"
    + "".join(
        f"\\begin{{table}}{tabular(f'a & {n}.5')}\\caption{{{title}}}\\end{{table}}"
        for n, title in [(1, "Means"), (2, "Main results")]
    ),
    "p.md": "Table 1: Means\n\n| | v |\n|-|-|\n| a | 1.5 |\n\nText with 3.5 in it.\n\n"
    "Table 2: Main results\n\n| | v |\n|-|-|\n| a | 2.5 |\n",
    "p.html": "<p>Table 1. Means</p><table><tr><td><td>v<tr><td>a<td>1.5</table>"
    "<table><caption>Table 2: Main results</caption><tr><td><td>v<tr><td>a<td>2.5</table>",
    "p.txt": "Table 1: Means\n      v\na   1.5\n\nTable 2: Main results\n      v\na   2.5\n",
    "p.docx": word_document(
        paragraph("Table 1. Means")
        + word_table("1.5")
        + paragraph("Table 2. Main results")
        + word_table("2.5")
    ),
}


@pytest.mark.parametrize("name", TWO_TABLES)
def test_a_table_is_chosen_by_number_or_caption(tmp_path, name):
    content = TWO_TABLES[name]
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    grids = read_grids(tmp_path / name)
    assert [named(pick(grids, key))["v[a]"] for key in ("1", "Table 2", "main")] == [
        "1.5",
        "2.5",
        "2.5",
    ]
    with pytest.raises(ReadError, match=r"2 tables.*1 \(Means\); 2 \(Main results\)"):
        pick(grids, None)
    with pytest.raises(ReadError, match="'7' fits no table"):
        pick(grids, "7")


def test_plain_text_loads_no_library_of_a_format():
    program = (
        "import sys; from repro.documents import reading; from repro.documents.tables import cells;"
        r"cells.to_table(reading.parse_grids('m  v\na  1.5')[0]); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"lxml", "markdown_it", "numpy", "openpyxl", "pylatexenc"} & set(loaded)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "p.md",
            b"Table 2: T\n\n**Panel A**\n\n| | v |\n|-|-|\n| a | 1.5 |\n\n"
            b"### Panel B\n\n| | v |\n|-|-|\n| a | 2.5 |\n",
        ),
        (
            "p.txt",
            b"Table 2: T\nPanel A\n      v\na   1.5\n\n"
            b"Table 2 (cont.)\nPanel B\n      v\na   2.5\n",
        ),
        (
            "p.docx",
            word_document(
                "".join([paragraph("Table 2. T"), paragraph("Panel A"), word_table("1.5")])
                + "".join([paragraph("Panel B"), word_table("2.5")])
            ),
        ),
    ],
    ids=["markdown", "text", "docx"],
)
def test_a_numbered_table_has_all_its_panels(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    found = named(pick(read_grids(tmp_path / name), "2"))
    assert found == {"v[Panel A / a]": "1.5", "v[Panel B / a]": "2.5"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.xlsx", b"PK\x03\x04 cut", "not a whole xlsx"),
        ("t.docx", b"PK\x03\x04 cut", "not a whole docx"),
        ("t.xls", b"\xd0\xcf\x11\xe0" + bytes(500), "save it as xlsx"),
        ("t.odt", word_document(""), "save it as xlsx"),
        ("t.xml", "<?xml version='1.0'?><fits><b>1.5 2.5</b>\n</fits>", "<fits> is not understood"),
        ("t.xml", "<article><table-wrap></article>", "not well-formed XML"),
        ("t.dat", '{"a": [1.5, 2.5],\n"b": [1.5, 2.5]}', "this is JSON"),
        ("t.eps", "%!PS-Adobe\n1.5 2.5 moveto", "this is PostScript"),
    ],
    ids=["xlsx", "docx", "xls", "odt", "xml", "cut", "json", "postscript"],
)
def test_a_file_that_is_not_understood_is_refused(tmp_path, name, content, cause):
    with pytest.raises(ReadError, match=cause):
        saved(tmp_path, name, content)


@pytest.mark.parametrize(
    ("limit", "cause"), [("MAX_BYTES", "20 bytes"), ("MAX_MARKUP", "20 characters")]
)
def test_a_file_over_a_limit_is_refused(tmp_path, monkeypatch, limit, cause):
    monkeypatch.setattr(reading, limit, 20)
    with pytest.raises(ReadError, match=cause):
        saved(tmp_path, "t.html", TWO_TABLES["p.html"])


def pipe_table(number, value):
    return f"Table {number}: T{number}\n\n| | v |\n|-|-|\n| a | {value} |\n\n"


@pytest.mark.parametrize(
    ("evidence", "value", "wanted"),
    [
        (pipe_table(1, "0.25"), "12,381", "12381"),
        (pipe_table(1, "0,25"), "12,381", "12.381"),
        (pipe_table(1, "0,25"), "12.381", "12381"),
        ("The share is 0.25.\n\n", "12,381", "12381"),
    ],
)
def test_a_paper_says_what_a_comma_means_in_its_tables(tmp_path, evidence, value, wanted):
    assert named(pick(saved(tmp_path, "p.md", evidence + pipe_table(2, value)), "2")) == {
        "v[a]": wanted
    }


def test_a_paper_with_both_marks_leaves_a_comma_ambiguous(tmp_path):
    grids = saved(
        tmp_path, "p.md", pipe_table(1, "0.25") + pipe_table(2, "0,25") + pipe_table(3, "12,381")
    )
    with pytest.raises(ReadError, match="ambiguous"):
        to_table(grids[2])
