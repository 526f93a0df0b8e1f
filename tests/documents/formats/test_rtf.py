import pytest

from repro.documents.reading import parse_grids
from repro.documents.tables.cells import to_table
from repro.readers.text import ReadError


def row(*texts, edges=(1000, 2000)):
    cells = "".join(rf"\pard\intbl {{{text}}}\cell" for text in texts)
    return r"\trowd" + "".join(rf"\cellx{edge}" for edge in edges) + cells + "\\row\n"


def document(body):
    return (
        r"{\rtf1\ansi{\fonttbl{\f0\froman Times;}{\f1\fcharset2 Symbol;}}{\info{\title 9.9}}"
        + body
        + "}"
    )


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"0.5{\super **}", "0.5**"),
        (r"57.7{\super 3}", "57.7^{3}"),
        (r"57.7\super 3\nosupersub 1", "57.7^{3}1"),
        (r"\u8722?0.5", "−0.5"),
        (r"\uc2\u8722\'81\'7c0.5", "−0.5"),
        (r"\endash 0.5 \'b1 0.1", "–0.5 ± 0.1"),
        (r"{\f1 -}0.5", "−0.5"),
        (r"{\v 1}{\deleted 2}0.5{\*\bkmkstart 3}{\footnote 4}", "0.5"),
        (r"{\field{\*\fldinst REF 7}{\fldrslt 0.5}}\par (0.1)", "0.5\n(0.1)"),
    ],
)
def test_a_cell_reads_as_it_shows(source, text):
    (grid,) = parse_grids(document(row("", "v") + row("a", source)))
    assert grid.rows[1].boxes[1].text == text


def test_spans_caption_and_notes():
    three = (1000, 2000, 3000)
    rows = row("", "Wage", edges=(1000, 3010)) + row("", "(1)", "(2)", edges=three)
    rows += row("a", "1.5", "2.5", edges=three) + row("", "(0.1)", "(0.2)", edges=three)
    (grid,) = parse_grids(
        document(rf"\pard Table 4: Pay\par{rows}\pard Standard errors in parentheses\par")
    )
    cell = to_table(grid).cells[-1]
    assert (grid.number, grid.caption) == ("4", "Pay")
    assert (cell.name, cell.printed, cell.column.labels) == ("(2)_se[a]", "0.2", ("Wage", "(2)"))


def test_appended_documents_and_a_picture():
    first = document(r"Table 1: A\par" + row("", "v") + row("a", "1.5"))
    second = document(r"\pard Table 2: B\par{\*\shppict{\pict\pngblip 89504e}}\par")
    assert [(g.number, g.unreadable) for g in parse_grids(f"{first}\n{second}")] == [
        ("1", ""),
        ("2", "it is a picture"),
    ]


def test_a_document_that_is_cut_short_is_refused():
    with pytest.raises(ReadError, match="cut short"):
        parse_grids(document(row("", "v") + row("a", "1.5"))[:-1])
