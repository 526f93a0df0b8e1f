"""Pandoc's tables give the cells that the same table has with pipes."""

import pytest

from repro.documents.reading import read_grids
from repro.documents.tables.cells import to_table

PIPES = """\
| Soil type  |   Mean |   N |
|------------|-------:|----:|
| Heavy clay | -1.250 | 120 |
| *Loam*     |  0.375 |  48 |
"""
LAYOUTS = {
    "grid": """\
+-----------+--------+-----+
| Soil type | Mean   | N   |
+===========+=======:+====:+
| Heavy     | -1.250 | 120 |
| clay      |        |     |
+-----------+--------+-----+
| *Loam*    | 0.375  | 48  |
+-----------+--------+-----+
""",
    "simple": """\
Soil type       Mean     N
-----------  -------  ----
Heavy clay    -1.250   120
*Loam*         0.375    48
""",
    "simple with a rule below": """\
  Soil type       Mean     N
  -----------  -------  ----
  Heavy clay    -1.250   120
  *Loam*         0.375    48
  -----------  -------  ----
""",
    "multiline": """\
--------------------------
Soil            Mean     N
type
-----------  -------  ----
Heavy         -1.250   120
clay

*Loam*         0.375    48
--------------------------
""",
}


def read(tmp_path, text, newline="\n"):
    path = tmp_path / "paper.md"
    path.write_text(text, newline=newline)
    return read_grids(path)


def cells(grid):
    return {cell.name: cell.printed for cell in to_table(grid).cells}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_it_is_read_beside_a_pipe_table(tmp_path, layout, newline):
    text = (
        f"Text.\n\n{LAYOUTS[layout]}\n: Soils {{#tbl-soils}}\n\nIn 2020, 5 more.\n\n---\n\n{PIPES}"
    )
    drawn, piped = read(tmp_path, text, newline)
    assert cells(drawn) == cells(piped)
    assert len(cells(drawn)) == 4
    assert (drawn.caption, drawn.label) == ("Soils", "tbl-soils")


def test_a_box_of_a_grid_may_span_columns_and_rows(tmp_path):
    text = """\
+--------+---------------+
| Place  | Yield         |
|        +-------+-------+
|        | min   | max   |
+========+=======+=======+
| North  | 1.5   | 7.25  |
+--------+-------+-------+
"""
    (grid,) = read(tmp_path, text)
    assert [(c.column.labels, c.printed) for c in to_table(grid).cells] == [
        (("Yield", "min"), "1.5"),
        (("Yield", "max"), "7.25"),
    ]


def test_a_grid_with_no_borders_between_its_rows_keeps_them_apart(tmp_path):
    lines = PIPES.splitlines()
    border = "+------------+--------+-----+"
    (grid,) = read(tmp_path, "\n".join([border, lines[0], border, *lines[2:], border]))
    assert cells(grid) == cells(read(tmp_path, PIPES)[0])


def test_rules_and_code_are_no_tables(tmp_path):
    text = f"Title 2\n-------\n\n- - -\n\n```\n{LAYOUTS['simple']}```\n\n{PIPES}"
    assert len(read(tmp_path, text)) == 1
