import pytest

from tests.documents.reading_helpers import table_of
from tests.documents.writers import tabular

PLACES = r"\sisetup{round-mode=places, round-precision=2}"


@pytest.mark.parametrize(
    ("setup", "column", "cell", "wanted"),
    [
        ("", "S", "0.912(13)", ["0.912", "0.013"]),
        ("", "S", "12.3(1.5)", ["12.3", "1.5"]),
        ("", "S[separate-uncertainty]", "-0.912(130)", ["-0.912", "0.130"]),
        ("", "c", r"\num{1.23(4)e-3}", ["1.23e-3", "0.04e-3"]),
        ("", "c", r"\num{0,53}", ["0.53"]),
        ("", "c", r"\num{1.5d3}", ["1.5e3"]),
        ("", "c", r"\num[round-mode=figures,round-precision=2]{0.012345}", ["0.012"]),
        ("", "S[table-format=1.3,table-auto-round]", "0.98765", ["0.988"]),
        (PLACES, "S", r"0.125\sym{**}", ["0.13"]),
        (PLACES, "S", r"\bfseries 0.5", ["0.50"]),
        (PLACES, "S", "(0.1234)", ["0.12"]),
        (PLACES, "S[input-symbols={()}]", "(0.1234)", ["0.1234"]),
        (PLACES, "S", "{0.125}", ["0.125"]),
        (PLACES, "S", r"\multicolumn{1}{c}{0.125}", ["0.125"]),
        (PLACES, "S[parse-numbers=false]", "0.125", ["0.125"]),
        (PLACES, "S[round-half=even]", "0.125", ["0.12"]),
        (PLACES, "*{1}{S[round-precision=1]}", "0.125", ["0.1"]),
        (PLACES, "c", "0.125", ["0.125"]),
        (PLACES, "c", r"\SI{12.345}{\percent}", ["12.35"]),
        ("{" + PLACES + "}", "S", "0.125", ["0.125"]),
        (r"\usepackage[round-mode=places]{siunitx}", "S", "0.125", ["0.13"]),
        (PLACES + r"\newcolumntype{d}{S[round-precision=1]}", "d", "0.125", ["0.1"]),
        (r"\sisetup{round-mode=uncertainty,round-precision=1}", "S", "0.912(26)", ["0.91", "0.03"]),
        (r"\sisetup{exponent-mode=fixed,fixed-exponent=-3,drop-exponent}", "S", "0.0125", ["12.5"]),
        (PLACES + r"\sisetup{scientific-notation=true}", "S", "0.012345", ["1.23e-2"]),
    ],
)
def test_a_number_reads_as_siunitx_prints_it(setup, column, cell, wanted):
    table = table_of(setup + tabular(f"a & {cell}", f"l{column}"))
    assert [cell.printed for cell in table.cells] == wanted
