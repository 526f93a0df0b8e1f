"""Signs that a font misnames, or that are drawn, are read as they look."""

import pytest

from repro.documents.formats.pdf import read_passages
from tests.documents.pdfs import CELLS, ROWS, Paper, cells, doubts, only

SYMBOL_CODES = {"−": 0x2D, "=": 0x3D, "+": 0x2B, "<": 0x3C, ">": 0x3E, "≤": 0xA3, "≥": 0xB3}
SYMBOL_CODES |= {"±": 0xB1, "×": 0xB4, "*": 0x2A, "(": 0x28, ")": 0x29, "[": 0x5B, "]": 0x5D}
SYMBOL_CODES |= {"1": 0x31, "2": 0x32, ",": 0x2C, "♣": 0xA7}


def read_misnamed(path, shown, name, turned=False):
    """Read `p ? 0.5`, where `?` is a glyph of the Symbol font that the PDF calls `name`."""
    code = f"<{SYMBOL_CODES[shown]:02X}>"
    text = f"/T 10 Tf (p) Tj /S 10 Tf 8 0 Td {code} Tj /T 10 Tf 10 0 Td (0.5) Tj"
    return read_operators(path, text, code, name, turned)


def read_operators(path, text, code, name, turned):
    """Read text in the fonts `T`, Times, and `S`, Symbol, whose glyph `code` is called `name`."""
    matrix = "0 1 -1 0 300 300" if turned else "1 0 0 1 72 700"
    streams = [
        f"BT {matrix} Tm {text} ET",
        f"1 begincodespacerange <00> <FF> endcodespacerange "
        f"1 beginbfchar {code} <{ord(name):04X}> endbfchar",
    ]
    font = "<</Type/Font/Subtype/Type1/BaseFont"
    objects = [
        *(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream" for stream in streams),
        f"<</Type/Page/Parent 4 0 R/MediaBox[0 0 612 792]/Rotate {90 * turned}/Contents 1 0 R"
        f"/Resources<</Font<</T{font}/Times-Roman>>/S{font}/Symbol/ToUnicode 2 0 R>>>>>>>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        "<</Type/Catalog/Pages 4 0 R>>",
    ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    path.write_text(f"%PDF-1.4\n{body}trailer<</Root 5 0 R>>\n%%EOF\n", encoding="ascii")
    return " ".join(passage.text for passage in read_passages(path))


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize(
    ("shown", "name"),
    [
        *(("−", name) for name in "2e \x01"),
        *zip("=+<>≤≥±×*()[]", "51b.#$63\x031234", strict=True),
        *zip("12,", "12,", strict=True),
    ],
)
def test_a_glyph_is_read_as_it_looks(tmp_path, shown, name, turned):
    assert read_misnamed(tmp_path / "p.pdf", shown, name, turned) == f"p {shown} 0.5"


@pytest.mark.parametrize("name", " \x01\ue123")
def test_an_unknown_glyph_stays_in_sight(tmp_path, name):
    assert read_misnamed(tmp_path / "p.pdf", "♣", name) == "p \ufffd 0.5"


@pytest.mark.parametrize(
    ("printed", "text"), [("0.5 ð.031Þ", "0.5 (.031)"), ("Þórður við", "Þórður við")]
)
def test_eth_and_thorn_are_brackets_but_in_icelandic(tmp_path, printed, text):
    assert read_passages(Paper(tmp_path / "p.pdf").text(printed).save())[0].text == text


@pytest.mark.parametrize("is_filled", [False, True])
def test_a_drawn_minus_is_read(tmp_path, is_filled):
    paper = Paper(tmp_path / "p.pdf").text("Table 1: Fit").table(*ROWS[:2], "Large|2.50|0.47")
    paper.canvas.setLineWidth(0.5)
    y = paper.y + 25 + 2.5
    paper.canvas.rect(202, y, 5, 0.5 * is_filled, stroke=not is_filled, fill=is_filled)
    assert cells(only(paper)) == CELLS


@pytest.mark.parametrize(("row", "x"), [("Large||0.47", 217), ("Large|2.50|0.47", 229)])
def test_ink_without_text_is_unreadable(tmp_path, row, x):
    paper = Paper(tmp_path / "p.pdf").text("Table 1: Fit").table(*ROWS[:2], row)
    paper.canvas.circle(x, paper.y + 25 + 3, 2.5, stroke=False, fill=True)
    grid = only(paper)
    assert "Mean[Large]" not in cells(grid)
    assert len(doubts(grid)) == 1


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("/S 10 Tf (1.5 -0.5 2) Tj", "1.5 −0.5 2"),
        ("/S 7 Tf (1.5      -.5) Tj", "1.5 −.5"),
        ("/S 10 Tf [(1.5) -3000 (-0.5)] TJ", "1.5 −0.5"),
        ("/T 10 Tf (is ) Tj /S 10 Tf (-0.5) Tj", "is −0.5"),
        ("/T 10 Tf (is) Tj /S 10 Tf ( -) Tj /T 10 Tf (0.5) Tj", "is −0.5"),
        ("/S 10 Tf (1.5      0.5) Tj", "1.5 0.5"),
        ("/S 10 Tf [(1.5) -3000 (0.5)] TJ", "1.5 0.5"),
    ],
)
def test_a_minus_named_as_a_space_survives_after_another(tmp_path, text, shown, turned):
    assert read_operators(tmp_path / "p.pdf", text, "<2D>", " ", turned) == shown
