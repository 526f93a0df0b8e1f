import zipfile

import pytest

from repro.documents.reading import read_grids
from tests.documents.reading_helpers import named, saved
from tests.documents.writers import paragraph, word_document, word_table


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


MATH = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
PICTURE = '<w:p><w:r><w:drawing><a:blip xmlns:a="urn:drawing"/></w:drawing></w:r></w:p>'


def shown(tmp_path, runs):
    body = word_table("X").replace("<w:r><w:t>X</w:t></w:r>", runs)
    return saved(tmp_path, "t.docx", word_document(body))[0].rows[1].boxes[1].text


def m(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


@pytest.mark.parametrize(
    ("equation", "text"),
    [
        (f"<m:d><m:e>{m(0.02)}</m:e></m:d>", "(0.02)"),
        (
            f'<m:d><m:dPr><m:begChr m:val="["/><m:sepChr m:val=";"/><m:endChr m:val="]"/></m:dPr><m:e>{m(1)}</m:e><m:e>{m(2)}</m:e></m:d>',
            "[1;2]",
        ),
        (f"{m(3)}<m:f><m:num>{m(1)}</m:num><m:den>{m(2)}</m:den></m:f>", "3 1/2"),
        (f"{m('2×')}<m:sSup><m:e>{m(10)}</m:e><m:sup>{m('−')}{m(4)}</m:sup></m:sSup>", "2×10^{−4}"),
        (f"<m:sSub><m:e>{m(0.5)}</m:e><m:sub>{m(12)}</m:sub></m:sSub>", "0.5_12"),
        (f"<m:rad><m:deg/><m:e>{m(2)}</m:e></m:rad>", "√2"),
        (
            f'<m:phant><m:phantPr><m:show m:val="0"/></m:phantPr><m:e>{m("-")}</m:e></m:phant>{m(0.5)}',
            "0.5",
        ),
    ],
)
def test_an_equation_keeps_its_structure(tmp_path, equation, text):
    assert shown(tmp_path, f"<m:oMath {MATH}>{equation}</m:oMath>") == text


@pytest.mark.parametrize(
    ("sign", "text"),
    [
        ('<w:sym w:font="Symbol" w:char="F02D"/>', "−0.5"),
        ('<w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr><w:t>\uf02d</w:t>', "−0.5"),
        ('<w:sym w:font="Wingdings" w:char="F02D"/>', "\ufffd0.5"),
    ],
)
def test_a_sign_in_a_symbol_font_is_never_lost(tmp_path, sign, text):
    assert shown(tmp_path, f"<w:r>{sign}</w:r><w:r><w:t>0.5</w:t></w:r>") == text


def test_a_style_raises_a_footnote_mark(tmp_path):
    mark = '<w:r><w:rPr><w:rStyle w:val="Up"/></w:rPr><w:t>3</w:t></w:r>'
    path = tmp_path / "t.docx"
    path.write_bytes(
        word_document(word_table("57.7").replace("57.7</w:t></w:r>", f"57.7</w:t></w:r>{mark}"))
    )
    style = '<w:style w:styleId="Up"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>'
    with zipfile.ZipFile(path, "a") as archive:
        namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
        archive.writestr("word/styles.xml", f'<w:styles xmlns:w="{namespace}">{style}</w:styles>')
    assert named(read_grids(path)[0]) == {"v[a]": "57.7"}


@pytest.mark.parametrize("below", [False, True])
def test_a_table_that_is_a_picture_is_listed_and_a_figure_is_not(tmp_path, below):
    exhibits = [
        ("Table 1. Means", word_table("1.5")),
        ("Table 2. Wages", PICTURE),
        ("Figure 1. Map", PICTURE),
        ("Table 3. Hours", word_table("3.5")),
    ]
    body = "".join(
        it + paragraph(title) if below else paragraph(title) + it for title, it in exhibits
    )
    grids = saved(tmp_path, "t.docx", word_document(body))
    assert [(g.number, g.caption, g.unreadable) for g in grids] == [
        ("1", "Means", ""),
        ("2", "Wages", "it is a picture"),
        ("3", "Hours", ""),
    ]
    assert named(grids[2]) == {"v[a]": "3.5"}


def test_a_sentence_about_a_table_is_no_caption(tmp_path):
    body = (
        paragraph("Table 2 shows the wages.")
        + PICTURE
        + paragraph("Table 2. Wages")
        + word_table("1.5")
    )
    assert [(g.number, g.unreadable) for g in saved(tmp_path, "t.docx", word_document(body))] == [
        ("2", "")
    ]
