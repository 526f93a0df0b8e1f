import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repro.documents.reading import pick, read_grids
from repro.documents.tables.cells import to_table
from repro.documents.tables.table import TableOptions
from repro.readers.text import ReadError
from tests.documents.writers import WRITERS, samples

ERRORS = TableOptions(round="standard_error", decimal="point")
FRACTION = re.compile(r"\d+\.\d+")
ODD_CELLS = [
    *["", "7.77", "(7.77)", "[7.77]", "7.77a", "7.77 8.88", "7.77x8.88", "about 7.77", "7.77?"],
    *["7.77 (8.88) (n 9.99)", "7.77/8.88", "7.77 ± 8.88", "7.77, 8.88", "(7.77", "Yes", "-"],
    *["Note: 7.77", "Panel C: 7.77", "Table 7.77", "Name", "(1)", "12"],
]


def saved(sample, name, factory):
    path = factory.getbasetemp() / name
    content = WRITERS[name](sample)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=max(settings().max_examples // 4, 20))
@given(sample=samples())
def test_every_cell_comes_back(tmp_path_factory, name, sample):
    table = to_table(pick(read_grids(saved(sample, name, tmp_path_factory)), None), ERRORS)
    assert {cell.name: (cell.printed, cell.stars) for cell in table.cells} == sample.cells
    assert len(table.cells) == len(sample.cells)
    assert {piece.text for piece in table.skipped} <= {"Yes", "No"}


def accounted_for(grid):
    """The fractions that are cells or skipped, and those that are labels."""
    try:
        table = to_table(grid, ERRORS)
    except ReadError:  # A refusal loses nothing.
        return [box.text for row in grid.rows for box in row.boxes], []
    once = [cell.printed for cell in table.cells] + [piece.text for piece in table.skipped]
    return once, [text for heading in table.rows + table.columns for text in heading.labels]


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=max(settings().max_examples // 4, 20))
@given(sample=samples(), data=st.data())
def test_no_number_of_a_damaged_table_is_lost(tmp_path_factory, name, sample, data):
    for _ in range(data.draw(st.integers(1, 5))):
        row = data.draw(st.sampled_from(sample.body))
        at = data.draw(st.integers(0, len(row) - 1))
        cut = data.draw(st.integers(0, 2))
        row[at : at + cut] = [data.draw(st.sampled_from(ODD_CELLS))]
    found, labels = [], []
    for grid in read_grids(saved(sample, name, tmp_path_factory)):
        once, named = accounted_for(grid)
        found, labels = found + once, labels + named
    written = Counter(FRACTION.findall(" ".join(text for row in sample.body for text in row)))
    lost = written - Counter(FRACTION.findall(" ".join(found)))
    assert set(lost) <= set(FRACTION.findall(" ".join(labels)))
