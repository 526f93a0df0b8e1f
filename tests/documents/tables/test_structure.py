import pytest

from repro.documents.reading import parse_grids, pick
from repro.documents.tables.cells import NoNumbers, to_table
from repro.documents.tables.grid import Box, Grid, GridRow
from repro.readers.text import ReadError
from tests.documents.reading_helpers import doubts, table_of


def named(text, **options):
    return {cell.name: cell.printed for cell in table_of(text, **options).cells}


CASES = {
    "the lowest header that is unique": (",Wage,\n,OLS,IV\nx,1.1,1.2", "OLS[x]=1.1 IV[x]=1.2"),
    "a shared lowest header": (",OLS,IV\n,b,b\nx,1.1,1.2", "OLS[x]=1.1 IV[x]=1.2"),
    "equal columns": (",w,w\nx,1.1,1.2", "(1)[x]=1.1 (2)[x]=1.2"),
    "a heading for each row, and no labels": (
        "a,b\nShort run,\n0.75,0.78\nLong run,\n0.76,0.86",
        "a[1]=0.75 b[1]=0.78 a[2]=0.76 b[2]=0.86",
    ),
    "settings under headings": (
        "k,b\nShort run,\n0.33,0.78\n0.67,0.86",
        "b[0.33]=0.78 b[0.67]=0.86",
    ),
    "equal rows": (",v\nx,1.1\nx,1.2", "v[x]=1.1 v[x (2)]=1.2"),
    "years under spanners": (
        ",A,,B,\nrow,1990,2000,1990,2000\nx,1.1,1.2,1.3,1.4",
        "A / 1990[x]=1.1 A / 2000[x]=1.2 B / 1990[x]=1.3 B / 2000[x]=1.4",
    ),
    "quantiles as a header": ("q,0.1,0.25\nx,1.17,1.23", "0.1[x]=1.17 0.25[x]=1.23"),
    "no header": ("x & 1.17 & 2.31 \\\\\n & (0.1) & \\\\", "(1)[x]=1.17 (1)_se[x]=0.1 (2)[x]=2.31"),
    "labels last": ("v,w,m\n1.17,1,a\n2.31,2,b", "v[a]=1.17 w[a]=1 v[b]=2.31 w[b]=2"),
    "no labels": ("p,r,f\n0.913,0.88,0.89", "p[1]=0.913 r[1]=0.88 f[1]=0.89"),
    "two label columns": (
        "set,model,v\nA,s,1.1\n,m,1.2\nB,s,1.3\n,l,1.4",
        "v[A / s]=1.1 v[m]=1.2 v[B / s]=1.3 v[l]=1.4",
    ),
    "a setting as a label": (
        "m,n,v\na,100,1.1\na,200,1.2\nb,100,1.3\nb,200,1.4",
        "v[a / 100]=1.1 v[a / 200]=1.2 v[b / 100]=1.3 v[b / 200]=1.4",
    ),
    "a result is never a label": (
        "m,n,v\na,173,1.1\na,251,1.2",
        "n[a]=173 v[a]=1.1 n[a (2)]=251 v[a (2)]=1.2",
    ),
    "a frame's index": (",name,v\n0,a,1.1\n1,b,1.2", "v[a]=1.1 v[b]=1.2"),
    "errors that look like the header": (
        ",(1),(2)\nx,5,6\n,(3),(9)\ny,7,8\n,(1),(2)",
        "(1)[x]=5 (1)_se[x]=3 (2)[x]=6 (2)_se[x]=9 (1)[y]=7 (1)_se[y]=1 (2)[y]=8 (2)_se[y]=2",
    ),
    "blank lines in a header": (
        "     (1)    (2)\n\n     OLS     IV\n\nx    1.1    1.2",
        "(1)[x]=1.1 (2)[x]=1.2",
    ),
    "errors in a column": (",A,,B,\nx,1.1,(0.1),1.2,", "A[x]=1.1 A_se[x]=0.1 B[x]=1.2"),
    "a labelled row of errors": (",v\nb,1.1\nSE,(0.1)", "v[b]=1.1 v_se[SE]=0.1"),
    "a wrapped label": (
        "              v\nYears of    1.1\n  school   (0.1)",
        "v[Years of school]=1.1 v_se[Years of school]=0.1",
    ),
    "a panel with a new header": (
        "m,a,b\nx,1.1,1.2\nPanel B\nm,c,d\nx,1.3,1.4",
        "a[x]=1.1 b[x]=1.2 c[Panel B / x]=1.3 d[Panel B / x]=1.4",
    ),
    "a table folded in two": (
        "m,a,b\nx,1.1,1.2\nm,c,d\nx,1.3,1.4",
        "a[x]=1.1 b[x]=1.2 c[x]=1.3 d[x]=1.4",
    ),
    "copied from a PDF": (
        "Log wage\n(1) (2)\nPanel A: Men\nAge 0.07*** 0.06\n(0.01) (0.02)\nN 1,200 1,450",
        "(1)[Age]=0.07 (1)_se[Age]=0.01 (2)[Age]=0.06 (2)_se[Age]=0.02 (1)[N]=1200 (2)[N]=1450",
    ),
    "a first column of results": (
        "a,b\n0.12,1.05\n0.33,0.95",
        "a[1]=0.12 b[1]=1.05 a[2]=0.33 b[2]=0.95",
    ),
    "a first column of counts": (
        "N,b\n173,1.1\n88,1.2\n251,1.3",
        "N[1]=173 b[1]=1.1 N[2]=88 b[2]=1.2 N[3]=251 b[3]=1.3",
    ),
    "counts before the labels": (
        "n,v,m\n120,1.1,a\n98,1.2,b",
        "n[a]=120 v[a]=1.1 n[b]=98 v[b]=1.2",
    ),
    "several rows of errors and no header": (
        "x & 1.1 & 1.2 \\\\\n & (0.1) & (0.2) \\\\\n & [1, 2] & [0, 3] \\\\\n & [p=.1] & [p=.2] \\\\\nN & 622 & 621",
        "(1)[x]=1.1 (1)_se[x]=0.1 (1)_low[x]=1 (1)_high[x]=2 (1)_p[x]=.1 (2)[x]=1.2 (2)_se[x]=0.2 (2)_low[x]=0 (2)_high[x]=3 (2)_p[x]=.2 (1)[N]=622 (2)[N]=621",
    ),
    "two counts under a header with a gap": (
        "m,a,b,\nx,1729,1772,\ny,703,743,12",
        "a[x]=1729 b[x]=1772 a[y]=703 b[y]=743 (3)[y]=12",
    ),
    "a grid of settings": (
        "k,b\n0.12,1.1\n0.14,1.2\n0.16,1.3",
        "b[0.12]=1.1 b[0.14]=1.2 b[0.16]=1.3",
    ),
    "labels that look like numbers": (
        "set,rule,v\nA,1/N,1.1\nA,60/40,1.2\nA,mv,1.3\nB,min,1.4",
        "v[1/N]=1.1 v[60/40]=1.2 v[mv]=1.3 v[min]=1.4",
    ),
    "a setting between labels": (
        "set,k,m,v\nA,10,p,1.1\n,,r,1.2\n,20,p,1.3\n,,r,1.4",
        "v[10 / p]=1.1 v[10 / r]=1.2 v[20 / p]=1.3 v[20 / r]=1.4",
    ),
    "counts with no header": ("no,371\nnot,198\nmiss,69", "(1)[no]=371 (1)[not]=198 (1)[miss]=69"),
    "blocks side by side": (
        "word,n,word,n\nno,371,lack,9\nnot,198,,",
        "n[no]=371 n[not]=198 n[lack]=9",
    ),
    "a frame's two header rows": (
        ",u,u,v,v\nyear,2001,2002,2001,2002\nname,,,,\nx,1.1,1.2,1.3,1.4",
        "u / 2001[x]=1.1 u / 2002[x]=1.2 v / 2001[x]=1.3 v / 2002[x]=1.4",
    ),
    "two header rows and no labels": (
        "u,u,v\nmean,sd,sum\n1.13,0.27,2.41",
        "mean[1]=1.13 sd[1]=0.27 sum[1]=2.41",
    ),
    "a heading that starts with a digit": (
        ",(1),(2)\nVAR,2-year lag,3-year lag\nx,1.1,1.2",
        "(1)[x]=1.1 (2)[x]=1.2",
    ),
    "p-values under the errors": (
        ",v\nx,1.1\n,(0.5)\n,0.028\ny,1.2",
        "v[x]=1.1 v_se[x]=0.5 v_p[x]=0.028 v[y]=1.2",
    ),
    "p-values that a note announces": (
        ",v\nx,1.1\n,<.001\ny,1.2\n,.31\nNote: p-values in italics",
        "v[x]=1.1 v_p[x]=.001 v[y]=1.2 v_p[y]=.31",
    ),
    "counts with a noun": (
        ",a,b\nx,1.1,1.2\nSize,297 firms,297 firms\ny,1.3,",
        "a[x]=1.1 b[x]=1.2 a[Size]=297 b[Size]=297 a[y]=1.3",
    ),
    "a range of whole numbers": (
        ",v\nMean,43.1\nRange,18–89",
        "v[Mean]=43.1 v_low[Range]=18 v_high[Range]=89",
    ),
    "a label wrapped inside brackets": (
        ",v\nx,1.1\nAid (all,\nkinds),1.2",
        "v[x]=1.1 v[Aid (all kinds)]=1.2",
    ),
    "numbered names, copied": ("Net Top 1 Top 5\nViT 77.9 93.9", "Top 1[ViT]=77.9 Top 5[ViT]=93.9"),
}


@pytest.mark.parametrize("case", CASES)
def test_cells_get_the_shortest_names_that_are_unique(case):
    text, wanted = CASES[case]
    found = named(text, round="standard_error")
    assert " ".join(f"{name}={digits}" for name, digits in found.items()) == wanted


def test_a_cell_keeps_all_its_labels_and_its_place():
    text = ",Wage,\n,(1),(2)\nPanel A: Men\nAge,0.5,0.6\n,(0.1),(0.2)\nErrors: s.e. in parentheses"
    error = table_of(text).cells[1]
    assert (error.name, error.line, error.place) == ("(1)_se[Age]", 5, (4, 1))
    assert (error.row.labels, error.column.labels) == (("Panel A: Men", "Age"), ("Wage", "(1)"))


def test_the_options_overrule_the_note():
    text = ",v\nx,0.5 (2.1) [0.04]\nStandard errors in parentheses"
    assert list(named(text, round="t_statistic", square="p_value")) == ["v[x]", "v_t[x]", "v_p[x]"]


@pytest.mark.parametrize(
    "row",
    [
        "Share of all households with any debt .45",
        "Income .45",
        "Income -.45",
        "Income .45 ns",
        "Panel FE 0.93",
        "# obs 606",
        "Panel B 0.93",
    ],
)
@pytest.mark.parametrize("after", ["", "Size .33 .44\n"])
def test_a_row_that_cannot_be_placed_may_be_a_result(row, after):
    table = table_of(f"variable r p\nAge .11 .22\n{row}\n{after}")
    assert [(piece.line, piece.may_be_result) for piece in table.skipped] == [(3, True)]


@pytest.mark.parametrize(
    ("options", "left"),
    [
        ({"ignore": ("time",)}, ["acc[a]", "acc[b]"]),
        ({"ignore": ("Time[A]",)}, ["acc[a]", "acc[b]", "time[b]"]),
        ({"ignore_rows": ("a",)}, ["acc[b]", "time[b]"]),
    ],
)
def test_a_column_a_row_or_one_cell_is_ignored_by_name(options, left):
    table = table_of("m,acc,time\na,0.5,3:17\nb,0.6,57", **options)
    assert [cell.name for cell in table.cells] == left
    assert not any(piece.may_be_result for piece in table.skipped)


def test_an_unsplit_line_is_ignored_by_its_first_words():
    table = table_of("m a b\nx 1.1 1.2\nF test: 3.2\n", ignore_rows=("F test",))
    assert [piece.reason for piece in table.skipped] == ["ignored by name"]


@pytest.mark.parametrize(("key", "kind"), [("ignore", "column"), ("ignore_rows", "row")])
def test_a_name_to_ignore_must_fit(key, kind):
    with pytest.raises(ReadError, match=f"no {kind} 'z'"):
        table_of("m,a\nx,1.5", **{key: ("z",)})


@pytest.mark.parametrize("names", [None, ["sex", "size"]])
@pytest.mark.parametrize("inner", [["young", "very old"], [10, 20]])
def test_the_levels_of_a_printed_index_name_its_rows(inner, names):
    import pandas as pd

    index = pd.MultiIndex.from_product([["men", "women"], inner], names=names)
    frame = pd.DataFrame({"mean": [1.1, 2.2, 3.3, 4.4], "sd": 0.5}, index=index)
    table = to_table(pick(parse_grids(frame.to_string()), None))
    found = {cell.name: float(cell.printed) for cell in table.cells if cell.column.name == "mean"}
    assert found == {f"mean[{a} / {b}]": value for (a, b), value in frame["mean"].items()}


@pytest.mark.parametrize(
    ("text", "count", "wanted"),
    [
        (",a,b\nsize,S,L\nx,1.1,1.2", 1, {"a[x]": "1.1", "b[x]": "1.2"}),
        (",a,b\nk,0.13,0.37\nx,1.1,1.2", 2, {"0.13[x]": "1.1", "0.37[x]": "1.2"}),
        (
            "x,10,20\ny,1.1,1.2",
            0,
            {"(1)[x]": "10", "(2)[x]": "20", "(1)[y]": "1.1", "(2)[y]": "1.2"},
        ),
        ("Title\n,a,b\nx,1.1,1.2\n,c,d\ny,1.3,", 1, {"a[x]": "1.1", "b[x]": "1.2", "a[y]": "1.3"}),
    ],
)
def test_header_rows_overrules_the_header(text, count, wanted):
    assert named(text, header_rows=count) == wanted != named(text)
    assert not doubts(table_of(text, header_rows=count))


def test_a_format_that_knows_its_layout_is_taken_at_its_word():
    texts = [("", "", "0.13"), ("a", "1", "5"), ("", "2", "(6)")]
    rows = [
        GridRow(tuple(map(Box, row, range(3))), n, label_columns=0 if n else 2)
        for n, row in enumerate(texts)
    ]
    table = to_table(Grid(tuple(rows)))
    assert [(cell.row.labels, cell.column_name) for cell in table.cells] == [
        (("a", "1"), "0.13"),
        (("2",), "0.13_round"),
    ]
    assert not table.skipped


def test_a_table_of_words_is_told_from_one_that_was_not_read():
    with pytest.raises(NoNumbers):
        table_of("who,why\nAnn,she left the room after 30 minutes")
    for text in ("who,score\nAnn,3.l3", "firms,370,195"):
        with pytest.raises(ReadError) as caught:
            table_of(text, header_rows=1)
        assert not isinstance(caught.value, NoNumbers)
