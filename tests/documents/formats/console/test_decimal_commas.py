import pytest

from repro.documents.formats.console import log_grids
from repro.documents.tables.cells import to_table


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ('n = 1,500\n> options(OutDec = ",")\n> sd(x)\n[1] 1,234\n', ["1500", "1.234"]),
        ("[1] 0,53\n\n      a      b\np 1,234 -2,345\n", ["0.53", "1.234", "-2.345"]),
        ("R-squared:  0,8268,\tp-value: 9,109e-12\n", ["0.8268", "9.109e-12"]),
        ("layers 16,32\nn = 1,234\n", ["1234"]),
        ("folds 0,1\nn = 1,234\nacc = 0.5\nf1 = 0.25\n", ["1234", "0.5", "0.25"]),
    ],
    ids=["set", "unechoed", "statistics", "list", "points"],
)
def test_a_comma_is_the_decimal_mark_only_where_the_log_shows_it(text, wanted):
    assert [cell.printed for grid in log_grids(text) for cell in to_table(grid).cells] == wanted
