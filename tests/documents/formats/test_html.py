import pytest

from repro.documents.reading import parse_grids, pick
from repro.documents.tables.cells import to_table
from repro.readers.text import ReadError
from tests.documents.reading_helpers import doubts, named, saved


def html(value, caption=""):
    return (
        f"<table>{caption}<tr><th></th><th>b</th></tr><tr><td>x</td><td>{value}</td></tr></table>"
    )


@pytest.mark.parametrize(
    "page",
    [
        f"<p>Table 2: Wages</p><p>Panel A: Men</p>{html(0.1)}<p>Panel B: Women</p>{html(0.2)}",
        f"<h2>Table 2: Wages</h2><div><h3>Panel A: Men</h3>{html(0.1)}</div><h3>Panel B: Women</h3><br><div>{html(0.2)}</div>",
        f"<p>Table 2: Wages</p>{html(0.1, '<caption>Panel A: Men</caption>')}{html(0.2, '<caption>Panel B: Women</caption>')}",
        f"<figure><figcaption>Table 2: Wages</figcaption><b>Panel A: Men</b>{html(0.1)}<b>Panel B: Women</b>{html(0.2)}</figure>",
    ],
    ids=["paragraphs", "wrapped", "captions", "figure"],
)
def test_html_panels_are_one_table(page):
    table = to_table(pick(parse_grids(f"{page}<p>Table 3: Hours</p>{html(0.3)}"), "2"))
    assert [(cell.row.labels, cell.printed) for cell in table.cells] == [
        (("Panel A: Men", "x"), "0.1"),
        (("Panel B: Women", "x"), "0.2"),
    ]


@pytest.mark.parametrize(
    ("cell", "wanted"),
    [
        ('<span style="visibility: hidden">-</span>0.25', "0.25"),
        ('<span style="color:transparent">1</span>0.25', "0.25"),
        ('<span style="background-color:transparent">1</span>0.25', "10.25"),
        ('<span class="pad">1</span>0.25', "0.25"),
        ('<span class="screen">1</span>0.25', "10.25"),
        ("<span hidden>1</span>0.25<del>7</del>", "0.25"),
        ('0.25<span style="vertical-align:super">2</span>', "0.25"),
        ("<math><mphantom><mo>−</mo></mphantom><mn>0.25</mn></math>", "0.25"),
        ("<math>\n<mo>−</mo>\n<mn>0.25</mn>\n</math>", "-0.25"),
        ("<math><msup><mn>10</mn><mn>4</mn></msup></math>", "1e4"),
        (
            "<math><semantics><mrow><mn>2</mn><mo>×</mo><msup><mn>10</mn><mrow><mo>−</mo><mn>3</mn></mrow></msup></mrow><annotation>2e-3</annotation></semantics></math>",
            "2e-3",
        ),
        (
            "<mml:math><mml:msup><mml:mn>0.25</mml:mn><mml:mn>1</mml:mn></mml:msup></mml:math>",
            "0.25",
        ),
        (
            '<span class="katex"><math><mn>0.25</mn></math><span class="katex-html">0.25</span></span>',
            "0.25",
        ),
        (r'<script type="math/tex">-0.25</script>', "-0.25"),
    ],
)
def test_a_cell_reads_as_it_shows(cell, wanted):
    style = "<style>.pad {visibility:hidden} @media print {.screen {display:none}}</style>"
    assert named(parse_grids(style + html(cell))[0]) == {"b[x]": wanted}


@pytest.mark.parametrize(
    "picture",
    [
        '<p>Table 1: Wages</p><p><img src="t.png"></p>',
        '<p><b>Table 1.</b> Wages<br><img src="t.png"></p>',
        '<figure><img src="t.png"><figcaption>Table 1: Wages</figcaption></figure>',
        '<table><caption>Table 1: Wages</caption><tr><td><img src="t.png"></td></tr></table>',
    ],
)
def test_a_table_that_is_a_picture_is_listed_and_a_figure_is_not(tmp_path, picture):
    figure = '<figure><img src="f.png"><figcaption>Figure 1: Map</figcaption></figure>'
    grids = saved(tmp_path, "p.html", f"{picture}{figure}<p>Table 2: Hours</p>{html(0.3)}")
    assert [(grid.number, grid.caption) for grid in grids] == [("1", "Wages"), ("2", "Hours")]
    with pytest.raises(ReadError, match="it is a picture"):
        to_table(grids[0])


def test_a_panel_that_is_a_picture_is_unreadable(tmp_path):
    page = f'<p>Table 1: Wages</p><p>Panel A</p>{html(0.3)}<p>Panel B</p><img src="b.png">'
    (grid,) = saved(tmp_path, "p.html", page)
    assert [reason for _, reason in doubts(to_table(grid))] == ["it is a picture"]


def test_printed_output_is_read_and_echoed_code_is_not(tmp_path):
    code = '<pre class="r"><code>alpha = 0.05\ndescribe(d)</code></pre>'
    output = "<pre><code>##   mean   sd\n## a 2.25 0.75</code></pre>"
    table, printed = saved(tmp_path, "p.html", code + output + html(0.3))
    assert named(printed) == {"mean[a]": "2.25", "sd[a]": "0.75"}
    assert (printed.caption, printed.is_embedded_output) == ("describe(d)", True)
    assert pick([table, printed], None) is table


def test_a_table_of_heading_cells_alone_has_a_body():
    assert named(parse_grids(html(12).replace("td>", "th>"))[0]) == {"b[x]": "12"}
