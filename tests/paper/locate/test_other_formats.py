"""A table that a run wrote in two formats is verified only where they agree."""

import pytest

from tests.paper.locate.scenes import NAMES, csv, markdown, results
from tests.paper.locate.test_crossing import outcomes
from tests.paper.locate.test_measures import SPREADS


def two_formats(other_rows):
    paper = markdown("1: Soils", ["Mean", "SD"], SPREADS)
    other = csv(["Mean", "SD"], other_rows).replace(",", "\t")
    return paper, {"table1.csv": csv(["Mean", "SD"], SPREADS), "table1.tsv": other}


@pytest.mark.parametrize("other", ["7.7777", "0.00"])
def test_a_cell_is_not_verified_while_its_table_in_another_format_has_another_number(other):
    paper, files = two_formats([[NAMES[0], other, SPREADS[0][2]], *SPREADS[1:]])
    (cells,) = results(paper, files)
    assert cells.pop(f"Mean[{NAMES[0]}]") == "not_found"
    assert set(cells.values()) == {"agrees"}


@pytest.mark.parametrize(("scale", "digits"), [(1, 4), (1, 1), (100, 0)])
def test_another_format_may_round_or_change_the_unit(scale, digits):
    rows = [[n, *(f"{scale * float(x):.{digits}f}" for x in pair)] for n, *pair in SPREADS]
    assert outcomes(*two_formats(rows)) == {"agrees"}
