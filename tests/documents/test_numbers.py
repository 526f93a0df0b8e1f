import pytest
from hypothesis import given
from hypothesis import strategies as st

from repro.documents.numbers import lone_number, numerals, plain_typography, read, readings
from repro.documents.tables.cells import to_table
from repro.documents.tables.grid import Grid, plain_row
from repro.documents.tables.table import TableOptions


def table_of(text, **options):
    rows = [["", "v"], ["other", "1.5"], ["row", text]]
    grid = Grid(tuple(plain_row(row, line) for line, row in enumerate(rows, 1)))
    return to_table(grid, TableOptions(**options))


def numbers(text, **options):
    cells = table_of(text, **options).cells[1:]
    return {cell.column_name: cell.bound + cell.printed + cell.unit for cell in cells}


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("125M", "125M"),
        ("$1,794", "1794$"),
        ("-$3.50", "-3.50$"),
        ("<0.001", "<0.001"),
        ("p < .05", "<.05"),
        ("≥ 99%", ">99%"),
        (".45a", ".45"),
        ("0.12+", "0.12"),
        ("-19.46.", "-19.46"),
        ("57.7^{3}", "57.7"),
        ("120^2", "120"),
        ("57.7³", "57.7"),
        ("4.85× 10^12", "4.85e12"),
        ("3.1×10⁻⁴", "3.1e-4"),
        ("10^{-3}", "1e-3"),
        ("–329", "-329"),
        ("18.7 ms", "18.7ms"),
        ("−0·74", "-0.74"),
        ("12 345·6", "12345.6"),
        ("0.51\u200b", "0.51"),
        ("10⁴", "1e4"),
        ("297 firms", "297firms"),
        ("r = +0.80", "0.80"),
    ],
)
def test_marks_and_units_are_no_part_of_a_number(text, wanted):
    assert numbers(text) == {"v": wanted}


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("71.2 ± 0.3", {"v": "71.2", "v_pm": "0.3"}),
        ("71.2_±.3", {"v": "71.2", "v_pm": ".3"}),
        ("0.5 [0.4,0.6]", {"v": "0.5", "v_low": "0.4", "v_high": "0.6"}),
        ("-3.9 (-11.2; -3.4)", {"v": "-3.9", "v_low": "-11.2", "v_high": "-3.4"}),
        ("1.2 (0.9–1.6)", {"v": "1.2", "v_low": "0.9", "v_high": "1.6"}),
        ("15 [10,20]", {"v": "15", "v_low": "10", "v_high": "20"}),
        ("7 (1,548)", {"v": "7", "v_round": "1548"}),
        ("88.5/84.3", {"v_1": "88.5", "v_2": "84.3"}),
        ("-/84.3", {"v_2": "84.3"}),
        ("0.5\n(0.1)", {"v": "0.5", "v_round": "0.1"}),
        ("0.5 (0.1) (0.2)", {"v": "0.5", "v_round": "0.1", "v_2_round": "0.2"}),
        ("0.5 (p = 0.03)", {"v": "0.5", "v_p": "0.03"}),
        ("[ -0.24;  0.53 ]", {"v_low": "-0.24", "v_high": "0.53"}),
        ("31.3−48.3", {"v_low": "31.3", "v_high": "48.3"}),
        ("0.35 (0.10–0.59); .006", {"v": "0.35", "v_low": "0.10", "v_high": "0.59", "v_p": ".006"}),
        ("F(2, 30) = 4.1, p < .05", {"v": "4.1", "v_p": "<.05"}),
        ("3.44 NS (1)", {"v": "3.44", "v_round": "1"}),
        ("0.5 <p=0.567>", {"v": "0.5", "v_p": "0.567"}),
        ("393, 7.7 (5.0)", {"v_1": "393", "v_2": "7.7", "v_2_round": "5.0"}),
        ("72.9 (df = 4; 437)", {"v": "72.9"}),
    ],
)
def test_several_numbers_in_a_cell(text, wanted):
    assert numbers(text) == wanted
    assert not any(piece.may_be_result for piece in table_of(text).skipped)


@pytest.mark.parametrize("text", ["3.l3", "O.53", "3:17", "0.5 0.6", "2^{10}", "NaN", "1.2.3"])
def test_what_may_be_a_result_is_flagged(text):
    table = table_of(text)
    assert [(piece.row, piece.may_be_result) for piece in table.skipped] == [("row", True)]
    assert len(table.cells) == 1


@pytest.mark.parametrize("text", ["Yes", "ResNet-50", "1990-2010", "✓^{2}", "by: id"])
def test_words_are_text_cells(text):
    table = table_of(text)
    assert [cell.name for cell in table.texts] == ["v[row]"]
    assert [piece.may_be_result for piece in table.skipped] == [False]


@pytest.mark.parametrize(
    ("text", "stars"), [("0.5***", 3), ("0.5 (0.1)∗∗", 2), ("0.5†", 0), ("0.5^{*,a}", 1)]
)
def test_an_estimate_has_its_stars(text, stars):
    assert table_of(text).cells[1].stars == stars


def test_an_error_in_last_digits_is_written_out_only_if_it_is_an_error():
    assert numbers("0.912(13)", round="standard_error")["v_se"] == "0.013"
    assert numbers("0.912(13)")["v_round"] == "13"
    assert numbers("0.912 (13)", round="standard_error")["v_se"] == "13"


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("1,234.5", "1234.5"),
        ("<.01", "<.01"),
        ("−3e-05", "-3e-05"),
        ("12.5%", "12.5%"),
        ("1,234", ""),
        ("0.5**", ""),
        ("1.2.3", ""),
    ],
)
def test_a_piece_of_a_log_is_a_bare_number_or_none(text, wanted):
    number = lone_number(text)
    assert (number.bound + number.digits + number.unit if number else "") == wanted


@given(
    st.integers(0, 10**9),
    st.sampled_from(["", ",", " ", "'"]),
    st.sampled_from(".·"),
    st.sampled_from(["e-4", " × 10⁻⁴", "×10^{-4}"]),
)
def test_tables_prose_and_logs_read_one_spelling_alike(whole, separator, point, exponent):
    text = f"{whole:,}".replace(",", separator) + f"{point}25{exponent}"
    (numeral,) = numerals(plain_typography(f"it is {text}, as said"))
    assert (readings(numeral.digits), numeral.exponent) == ({"point": f"{whole}.25"}, -4)
    assert (
        lone_number(text).digits
        == read(text).numbers[0].digits.replace(",", "")
        == f"{whole}.25e-4"
    )
