import re
import zipfile

import numpy as np
import pandas as pd
import pytest

from repro.readers import read_french

FILE = """\
This file was made up for a test, in 2024.
Missing data are indicated by -99.99 or -999.

  Average Value Weighted Returns -- Monthly
,SMALL LoBM,Food ,RF
196307,   -0.39,  -99.99,    0.27
196308,    5.07,   -0.80,    -999
196309,   -1.50,   12.00,    0.00


  Average Value Weighted Returns -- Annual
  January-December
,SMALL LoBM,Food ,RF
  1964,   12.54,    0.33,    3.54

Copyright 2024 Nobody
"""
MONTHLY = [[-0.39, np.nan, 0.27], [5.07, -0.8, np.nan], [-1.5, 12, 0]]


def dated(pattern):
    return re.sub(r"1963(\d\d)", pattern, FILE)


FORMS = {
    "clean": FILE,
    "crlf and bom": "\ufeff" + FILE.replace("\n", "\r\n"),
    "excel": "".join(line + "," * (5 - line.count(",")) + "\n" for line in FILE.splitlines()),
    "tabs": FILE.replace(",", "\t"),
    "semicolons": FILE.replace(",", ";"),
    "decimal commas": FILE.replace(",", ";").replace(".", ","),
    "quoted": re.sub(r" *(-?\d+\.\d+|1963\d\d)", r'"\1"', FILE),
    "named dates": FILE.replace("\n,", "\nDate,"),
    "float dates": dated(r"1963\1.0"),
    "iso months": dated(r"1963-\1"),
    "first days": dated(r"1963-\1-01"),
    "dotted days": dated(r"01.\1.1963"),
    "months first": dated(r"\1/1963"),
    "empty rows": FILE.replace("196308", "\n,,,\n196308").replace("RF\n", "RF\n\n"),
    "repeated header": FILE.replace("196309", ",SMALL LoBM,Food ,RF\n196309"),
    "empty first column": "".join(f",{line}\n" for line in FILE.splitlines()),
    "blanks and unicode minus": FILE.replace("  -99.99", "").replace(" -1.", " −1."),
    "newest first": re.sub(r"(196307.*\n)(.*\n)(.*\n)", r"\3\2\1", FILE),
}


def saved(tmp_path, text):
    (tmp_path / "f.csv").write_bytes(text.encode())
    return tmp_path / "f.csv"


def assert_monthly(frame):
    assert list(frame.columns) == ["SMALL LoBM", "Food", "RF"]
    assert list(frame.index.strftime("%Y-%m-%d")) == ["1963-07-31", "1963-08-31", "1963-09-30"]
    np.testing.assert_array_equal(frame, MONTHLY)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_file(tmp_path, form):
    path = saved(tmp_path, FORMS[form])
    assert_monthly(read_french(path))
    assert read_french(path, "ANNUAL").loc["1964-12-31", "RF"] == 3.54


def test_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "f.zip", "w") as archive:
        archive.writestr("F.CSV", FILE)
    assert_monthly(read_french(tmp_path / "f.zip"))


def test_a_windows_apostrophe_in_the_preamble(tmp_path):
    (tmp_path / "f.csv").write_bytes(FILE.replace("a test", "a firm’s test…").encode("cp1252"))
    assert_monthly(read_french(tmp_path / "f.csv"))


RISING = "".join(f", {step * 1.5:7.2f}" for step in range(-2, 18))
BREAKPOINTS = {
    ("count",): f"Made-up sizes, every fifth percentile.\n\n200001,  400{RISING}\n\nCopyright\n",
    ("<= 0", ">0"): f"Made-up ratios.\n\n  ,<= 0,>0\n2000,    4,  400{RISING}\n",
}
RESAVED = {
    "clean": lambda text: text,
    "excel": lambda text: "".join(f"{r}{',' * (23 - r.count(','))}\n" for r in text.splitlines()),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "text edition": lambda text: text.replace(",", " "),
    "as many words as columns": lambda text: (
        "a " * 20 + "z.\n" + text.split("\n", 1)[1].replace(",", " ")
    ),
    "no preamble": lambda text: text[text.index("\n2000") :],
}


@pytest.mark.parametrize("form", RESAVED)
@pytest.mark.parametrize("counts", BREAKPOINTS)
def test_breakpoint_files_get_their_column_names(tmp_path, counts, form):
    frame = read_french(saved(tmp_path, RESAVED[form](BREAKPOINTS[counts])))
    assert list(frame.columns) == [*counts, *(f"p{5 * step}" for step in range(1, 21))]
    assert frame[[counts[-1], "p5", "p50", "p100"]].to_numpy().tolist() == [[400, -3, 10.5, 25.5]]


def test_returns_with_no_header_are_not_taken_for_breakpoints(tmp_path):
    with pytest.raises(ValueError, match="no header"):
        read_french(saved(tmp_path, f"200001, 4.00{RISING.replace('10.50', '-0.31')}\n"))


def test_xlsx(tmp_path):
    rows = [["A title", None, None, None], [None, "SMALL LoBM", "Food", "RF"]]
    rows += [[196307 + n, *row] for n, row in enumerate(MONTHLY)]
    pd.DataFrame(rows).to_excel(tmp_path / "f.xlsx", header=False, index=False)
    assert_monthly(read_french(tmp_path / "f.xlsx"))


def test_the_text_edition_and_daily_dates(tmp_path):
    frame = read_french(
        saved(
            tmp_path,
            "A title\n\n        Mkt-RF    RF\n19630701   -0.67  0.012\n19630702    0.79  0.012\n",
        )
    )
    assert frame["Mkt-RF"].to_dict() == {
        pd.Timestamp("1963-07-01"): -0.67,
        pd.Timestamp("1963-07-02"): 0.79,
    }


@pytest.mark.parametrize(("block", "count"), [("returns", 2), ("daily", 0)])
def test_a_title_must_pick_one_block(tmp_path, block, count):
    with pytest.raises(ValueError, match=rf"(?s){count} blocks.*Monthly.*Annual"):
        read_french(saved(tmp_path, FILE), block)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FILE[: FILE.index("12.00") + 2], "f.csv:8: 2 values under 3 names"),
        (FILE.replace("5.07", "5.O7"), "f.csv:7: '5.O7' is not a plain number"),
        (FILE.replace("5.07", "inf"), "f.csv:7: 'inf' is not a plain number"),
        (FILE.replace("5.07", "5,07"), "f.csv:7: 4 values under 3 names"),
        (
            FILE.replace("196308", "1963O8"),
            "f.csv:7: this row has values, but '1963O8' is not a date",
        ),
        (FILE.replace("196308", "196307"), "f.csv:7: the date 1963-07-31 is repeated"),
        (FILE.replace("196308", "196313"), "cannot read '196313' as a date"),
        (
            FILE.replace("196308", "see note\n196308"),
            "f.csv:8: the line above this row is not a header",
        ),
        (FILE.replace("Food ", "RF"), "f.csv:5: the header repeats RF"),
        (dated(r"\1/01/1963"), "ambiguous"),
        ("<html>Not found</html>", "no dated rows"),
    ],
    ids=lambda text: text[-25:],
)
def test_a_fault_names_its_cause(tmp_path, text, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        read_french(saved(tmp_path, text))


@pytest.mark.parametrize(
    ("name", "shape", "first", "missing"),
    [
        ("as-saved/49_Industry_Portfolios.CSV", (1074, 49), 2.37, 2877),
        ("as-saved/resaved-by-excel.CSV", (672, 4), -6.98, 0),
        ("as-saved/with-bom.csv", (497, 12), -0.49, 0),
        ("pinned/french/F-F_Research_Data_5_Factors_2x3.csv", (689, 6), -0.39, 0),
    ],
)
def test_real_files(outside_data, name, shape, first, missing):
    frame = read_french(outside_data / name)
    assert (frame.shape, frame.iloc[0, 0], frame.isna().sum().sum()) == (shape, first, missing)


def test_tables_side_by_side_are_ambiguous(outside_data):
    with pytest.raises(ValueError, match="the header repeats"):
        read_french(outside_data / "as-saved/side-by-side.CSV")
