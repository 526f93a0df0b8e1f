import subprocess
import sys

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from repro.documents.reading import parse_grids, pick, read_grids
from repro.documents.tables.cells import to_table
from repro.readers.text import ReadError
from tests.documents.writers import paragraph, word_document


def named(grid):
    return {cell.name: cell.printed for cell in to_table(grid).cells}


def tabular(rows, columns="lc"):
    return f"\\begin{{tabular}}{{{columns}}}\n & v \\\\\n{rows}\n\\end{{tabular}}"


@pytest.mark.parametrize(
    ("source", "label"),
    [
        (r"fastText \cite{boj2016}", "fastText"),
        (r"\textcolor{blue}{Ours}", "Ours"),
        (r"\(R^2\)", "R2"),
        (r"$R^{2}$", "R^2"),
        (r"$\beta_{1}$", "beta_1"),
        (r"BERT$^\dagger$", "BERT*"),
        (r"Age\(\times\)Male", "Age×Male"),
        (r"\hspace{1em}Caf\'e \& bar", "Café & bar"),
        (r"\begin{tabular}[c]{@{}l@{}}Long\\ label\end{tabular}", "Long label"),
        (r"\makecell[l]{Long\\label}", "Long label"),
        (r"\cmidrule[0.25pt](l{0.5em} r{0.5em}){1-3} Size", "Size"),
        ("[1em]\nexper", "exper"),
        (r"\rowcolor{gray!20} \ours{}", "ours"),
        (r"\mine{4cm}{Size}", "Size"),
    ],
)
def test_a_latex_label_reads_as_it_prints(source, label):
    (grid,) = parse_grids(tabular(f"{source} & 0.53 \\\\\nlast & 1.5"))
    assert named(grid) == {f"v[{label}]": "0.53", "v[last]": "1.5"}


@pytest.mark.parametrize(
    "source",
    [
        "0.53% a comment\n",
        r"0.53\textsuperscript{3}",
        r"0.53$^{2}$",
        r"0.53\tnote{1}",
        r"0.53\footnote{See 2.}",
        r"\num[round-mode=none]{0.53}",
        r"\cellcolor[gray]{0.9}\bfseries 0.53\sym{**}",
        r"\phantom{0}0.53",
        r"\best{0.53}",
    ],
)
def test_latex_markup_never_joins_a_number(source):
    (cell,) = to_table(parse_grids(tabular(f"x & {source} \\\\"))[0]).cells
    assert (cell.printed, cell.unit) == ("0.53", "")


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


def word_table(value):
    rows = [["", "v"], ["a", value]]
    cells = ("".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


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


def test_latex_numbers_labels_and_notes():
    table = tabular("a & 1.5 (0.1)") + r"\caption{T}\label{tab:%s} Standard errors in parentheses."
    floats = [f"\\begin{{table}}{table % key}\\end{{table}}\n" for key in "ab"]
    appendix = r"\setcounter{table}{0}\renewcommand{\thetable}{A\arabic{table}}"
    grids = parse_grids(appendix.join(floats))
    assert [(grid.number, grid.label) for grid in grids] == [("1", "tab:a"), ("A1", "tab:b")]
    assert [(c.name, c.line) for c in to_table(pick(grids, "tab:b")).cells][1] == ("v_se[a]", 7)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (r"\def\a{\b\b}\def\b{\a}" + tabular(r"x & \a"), "may nest 20 deep"),
        (tabular("x & " + "{" * 2000 + "1" + "}" * 2000), "nested too deeply"),
        (tabular(r"x & \multicolumn{1"), "never closed"),
    ],
    ids=["loop", "nesting", "open"],
)
def test_latex_that_cannot_be_read(source, cause):
    with pytest.raises(ReadError, match=cause):
        parse_grids(source)


@pytest.mark.parametrize(
    ("value", "pattern", "wanted"),
    [
        (0.125, r"\(0.00\)", {"v_round[a]": "0.13"}),
        (-2.5, "(0.00)", {"v_round[a]": "-2.50"}),
        (-2.5, "0.00;(0.00)", {"v[a]": "-2.50"}),
        (-2.5, "0.00;[Red]0.00", {"v[a]": "-2.50"}),
        (12.345, "[<1]0.000;0.0", {"v[a]": "12.3"}),
        (1234567, "#,##0,", {"v[a]": "1235"}),
        (0, '0.00;-0.00;"-"', {"v[a]": "0"}),
        (
            CellRichText("57.7", TextBlock(InlineFont(vertAlign="superscript"), "3")),
            "General",
            {"v[a]": "57.7"},
        ),
    ],
)
def test_an_xlsx_cell_reads_as_it_shows(tmp_path, value, pattern, wanted):
    book = openpyxl.Workbook()
    book.active.append(["m", "v"])
    book.active.append(["a", value])
    book.active["B2"].number_format = pattern
    book.save(tmp_path / "t.xlsx")
    assert named(read_grids(tmp_path / "t.xlsx")[0]) == wanted


@pytest.mark.parametrize(
    "run",
    [
        '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>3</w:t></w:r>',
        "<w:del><w:r><w:delText>3</w:delText></w:r></w:del>",
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>3</w:t></w:r>",
    ],
    ids=["raised", "deleted", "hidden"],
)
def test_docx_text_that_does_not_join_a_number(tmp_path, run):
    body = word_table("57.7").replace("57.7</w:t></w:r>", f"57.7</w:t></w:r>{run}")
    (tmp_path / "t.docx").write_bytes(word_document(body))
    assert named(read_grids(tmp_path / "t.docx")[0]) == {"v[a]": "57.7"}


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
