import re
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from repro.documents.formats.number_formats import as_shown
from repro.documents.reading import pick, read_grids
from repro.documents.tables.cells import to_table
from repro.readers.text import ReadError
from tests.documents.reading_helpers import doubts, named


@pytest.mark.parametrize(
    ("value", "pattern", "wanted"),
    [
        (0.125, r"\(0.00\)", {"v_round[a]": "0.13"}),
        (-2.5, "(0.00)", {"v_round[a]": "-2.50"}),
        (-2.5, "0.00;(0.00)", {"v[a]": "-2.50"}),
        (-2.5, "0.00;[Red]0.00", {"v[a]": "-2.50"}),
        (12.345, "[<1]0.000;0.0", {"v[a]": "12.3"}),
        (1234567, "#,##0,", {"v[a]": "1235"}),
        (0, '0.00;-0.00;"-"', {"v[a]": "0"}),
        (
            CellRichText("57.7", TextBlock(InlineFont(vertAlign="superscript"), "3")),
            "General",
            {"v[a]": "57.7"},
        ),
    ],
)
def test_an_xlsx_cell_reads_as_it_shows(tmp_path, value, pattern, wanted):
    book = openpyxl.Workbook()
    book.active.append(["m", "v"])
    book.active.append(["a", value])
    book.active["B2"].number_format = pattern
    book.save(tmp_path / "t.xlsx")
    assert named(read_grids(tmp_path / "t.xlsx")[0]) == wanted


def workbook(path, rows, saved_value=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in parts.items():
            value = "" if saved_value is None else saved_value
            archive.writestr(name, re.sub(r"</f>(<v ?/>|<v></v>)", f"</f><v>{value}</v>", text))
    return path


@pytest.mark.parametrize("value", [None, 0], ids=["none", "placeholder"])
def test_a_formula_that_was_never_calculated_is_unreadable(tmp_path, value):
    path = workbook(tmp_path / "t.xlsx", [["x", "v", "w"], ["a", 1.5, "=B2*2"]], value)
    table = to_table(read_grids(path)[0])
    assert [cell.name for cell in table.cells] == ["v[a]"]
    ((text, reason),) = doubts(table)
    assert text == "=B2*2" and "never calculated" in reason


def test_a_formula_reads_as_its_saved_value(tmp_path):
    path = workbook(tmp_path / "t.xlsx", [["x", "v", "w"], ["a", 1.5, "=B2*2"]], 3)
    assert named(read_grids(path)[0]) == {"v[a]": "1.5", "w[a]": "3"}


def test_a_sheet_is_chosen_by_its_name(tmp_path):
    book = openpyxl.Workbook()
    for sheet, value in ((book.active, 1), (book.create_sheet("B"), 2)):
        sheet.append(["x", "v"])
        sheet.append(["a", value])
    book.save(tmp_path / "t.xlsx")
    grids = read_grids(tmp_path / "t.xlsx")
    assert named(pick(grids, "B")) == {"v[a]": "2"}
    with pytest.raises(ReadError, match=r"1 \(Sheet\); 2 \(B\)"):
        pick(grids, None)


@pytest.mark.parametrize(
    ("value", "pattern", "shown"),
    [
        (0.5, "General", "0.5"),
        (0.1 + 0.2, "General", "0.3"),
        (2.675, "0.00", "2.68"),
        (0.125, "0.00%", "12.50%"),
        (12.5, '0.0"%"', "12.5%"),
        (0.0012, "0.00E+00", "1.20E-03"),
        (9.999, "0.00E+00", "1.00E+01"),
        (12345, "##0.0E+0", "12.3E+03"),
        (12.5, '0.00"***"', "12.50***"),
        (12.5, r"0.0\*", "12.5*"),
        (-0.10249, "0.000_);[Red](0.000)", "-0.102"),
        (-3, r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)', "$-3.00"),
        (-3, "[$€-407] 0.0", "€ -3.0"),
        (-2.5, "(0.0);(-0.0)", "(-2.5)"),
        (-2.5, "(0.0);(0.0)", "(-2.5)"),
        (2500000, '0.0,,"M"', "2.5M"),
        (0.0001, '[<0.001]"<.001";0.000', "<.001"),
        (0.5, "# ?/?", "0.5"),
        (0.5, "@", "0.5"),
    ],
)
def test_a_number_format(value, pattern, shown):
    assert as_shown(value, pattern) == shown


@given(st.integers(-(10**9), 10**9), st.integers(0, 4))
def test_decimals_round_half_away_from_zero(count, places):
    whole, rest = divmod(abs(count), 10 ** (5 - places))
    whole += 2 * rest >= 10 ** (5 - places)
    shown = as_shown(count / 10**5, "#,##0." + "0" * places)
    assert int(shown.lstrip("-").replace(".", "")) == whole
    assert len(shown.partition(".")[2]) == places
    assert shown.startswith("-") == (count < 0)
