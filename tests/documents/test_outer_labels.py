"""Panels whose headings stand outside their tables, and the levels of a printed index."""

import pytest

from repro.documents.reading import parse_grids, pick
from repro.documents.tables.cells import to_table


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


@pytest.mark.parametrize("names", [None, ["sex", "size"]])
@pytest.mark.parametrize("inner", [["young", "very old"], [10, 20]])
def test_the_levels_of_a_printed_index_name_its_rows(inner, names):
    import pandas as pd

    index = pd.MultiIndex.from_product([["men", "women"], inner], names=names)
    frame = pd.DataFrame({"mean": [1.1, 2.2, 3.3, 4.4], "sd": 0.5}, index=index)
    table = to_table(pick(parse_grids(frame.to_string()), None))
    found = {cell.name: float(cell.printed) for cell in table.cells if cell.column.name == "mean"}
    assert found == {f"mean[{a} / {b}]": value for (a, b), value in frame["mean"].items()}
