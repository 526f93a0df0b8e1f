"""A log is a sequence of blocks, whichever program printed it."""

import contextlib
import random

import pandas as pd
import pytest

from repro.documents.formats.any_text import text_grids
from repro.documents.formats.console import log_grids
from repro.documents.reading import parse_grids
from repro.documents.tables.cells import to_table
from repro.readers.text import ReadError
from tests.documents.formats.console.logs import SAMPLES, numbers

FRAME = "    mean   sd\nage 41.5 11.2\n"


@pytest.mark.parametrize(
    "echo",
    [
        "> f(rate = 0.5,\n+   size = 7.25)\n",
        ">>> f(rate = 0.5,\n...   size = 7.25)\n",
        "In [3]: f(rate = 0.5,\n   ...:   size = 7.25)\n",
        ". f rate = 0.5, \n> size = 7.25\n",
        ". f rate = 0.5 {\n  2. size = 7.25\n",
    ],
)
def test_echoed_code_is_the_caption_and_no_result(echo):
    (grid,) = log_grids(echo + FRAME)
    assert numbers(grid) == {"age @ mean": "41.5", "age @ sd": "11.2"}
    assert "rate = 0.5" in grid.caption and "size = 7.25" in grid.caption


@pytest.mark.parametrize(
    "message",
    [
        "fit.py:3: UserWarning: too few rows\n  fit(alpha=0.25)\n",
        'Traceback (most recent call last):\n  File "a.py", line 2\n    x = 0.25\nValueError: x = 0.25\n',
        "Iteration 0:   log likelihood = -13.25\n",
        "null device \n          1 \n",
        "This is pdfTeX, Version 3.14\nOverfull: the mean is 0.25\n",
    ],
)
def test_messages_hold_no_results(message):
    assert log_grids(message) == []


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("Kappa:  0.667", {"Kappa": "0.667"}),
        ("Log likelihood: -5,472.31", {"Log likelihood": "-5472.31"}),
        ("The mean of wave 2 is 3.5.", {"The mean of wave 2": "3.5"}),
        ("RMSE at k=3: 1.2e-05", {"RMSE at k=3": "1.2e-05"}),
        ("Model A: acc=0.9, n=12", {"Model A / acc": "0.9", "Model A / n": "12"}),
        ("{'acc': np.float64(0.91), 'n': 8}", {"acc": "0.91", "n": "8"}),
        ("95% CI: (-0.1, 0.25)", {"95% CI lower": "-0.1", "95% CI upper": "0.25"}),
        ('[1] "share: 0.4"', {"share": "0.4"}),
        ("bounds: [0.1,0.25]", {"bounds [1]": "0.1", "bounds [2]": "0.25"}),
        ("slope = –0.5", {"slope": "-0.5"}),
        ("p = 1.2 x 10^-3", {"p": "1.2e-3"}),
        ("slope = - 0.5", {}),
        ("mean: 0,53", {"mean": "0.53"}),
        ("0.347", {"value": "0.347"}),
        ("numpy 1.26.4 at 10:30:15 on 2020-05-04, see out/0.5/a.txt", {}),
    ],
)
def test_loose_numbers_are_named_by_the_words_before_them(line, wanted):
    assert numbers(*log_grids(line)) == {f"{name} @ value": v for name, v in wanted.items()}


def test_what_is_printed_after_a_fit_is_not_part_of_it():
    fit = "Call:\nlm(y ~ x)\n\n  Estimate Std. Error\nx     0.41       0.05\n\nF-statistic: 3.9\n\n"
    first, second = log_grids(fit + "  estimate   se\nz      0.5 0.25\n")
    assert set(numbers(first)) == {"x @ Estimate", "x @ Std. Error", "F-statistic @ value"}
    assert set(numbers(second)) == {"z @ estimate", "z @ se"}


@pytest.mark.parametrize(
    "table",
    [
        "\\begin{tabular}{lr}\n & b \\\\\nShare in % & 1.5 \\\\\n\\end{tabular}",
        "<table>\n<tr><th></th><th>b</th></tr>\n<tr><td>Share in %</td><td>1.5</td></tr></table>",
        "|   | b |\n|---|---|\n| Share in % | 1.5 |",
        "+------------+-----+\n|            | b   |\n| Share in % | 1.5 |\n+------------+-----+",
    ],
    ids=["latex", "html", "markdown", "box"],
)
def test_markup_amid_text_keeps_the_lines_of_the_log(table):
    before, grid, after = log_grids(f"n = 3\n\n{table}\n\nr = 0.5\n", first_line=11)
    assert numbers(grid) == {"Share in % @ b": "1.5"}
    assert to_table(grid).cells[0].line == 15
    assert numbers(before, after) == {"n @ value": "3", "r @ value": "0.5"}


def test_a_bad_block_spoils_only_itself():
    bad, good = log_grids("> a()\n<table>" + "<b>" * 3_000 + "<td>1.5</table>\n> b()\n" + FRAME)
    with pytest.raises(ReadError, match="HTML"):
        to_table(bad)
    assert (bad.caption, numbers(good)["age @ sd"]) == ("a()", "11.2")


def test_two_numbers_in_one_cell_are_not_read_as_one_with_thousands():
    grids = log_grids("   total  sd\na     10 1.5\nb 12 345 2.5\n")
    assert "12345" not in numbers(*grids).values()


@pytest.mark.parametrize(
    "saved",
    [
        FRAME.replace("\n", "\r\n"),
        FRAME.replace("\n", "\r"),
        "".join(f"## {line}\n" for line in FRAME.splitlines()),
        FRAME.replace("41.5", "\x1b[31m41.5\x1b[0m"),
        "loss 0.9\rloss 0.8\r" + FRAME,
    ],
    ids=["windows", "old mac", "knitr", "colour", "progress"],
)
def test_a_log_is_read_as_a_terminal_shows_it(saved):
    assert numbers(*log_grids(saved)) == {"age @ mean": "41.5", "age @ sd": "11.2"}


def test_a_pasted_fit_is_one_table():
    (grid,) = parse_grids(
        "Coefficients:\n  Estimate Pr(>|t|)\nx     0.41    0.002\n\nMultiple R-squared:  0.8\n"
    )
    assert numbers(grid)["Multiple R-squared @ value"] == "0.8"


@pytest.mark.parametrize("seed", range(40))
def test_a_frame_that_pandas_prints_comes_back_whole(seed):
    rng = random.Random(seed)
    rows = rng.sample(
        ["age", "log wage", "b/m", "Model 2", "x1", "years of school"], rng.randint(2, 6)
    )
    names = [f"{rng.choice(['b', 'std err', 'p-value'])}_{n}" for n in range(rng.randint(1, 14))]
    texts = {
        name: [f"{rng.gauss(0, 10 ** rng.randint(0, 3)):.{rng.randint(1, 4)}f}" for _ in rows]
        for name in names
    }
    printed = pd.DataFrame(texts, index=rows).to_string(line_width=80)
    wanted = {f"{row} @ {name}": texts[name][n] for name in names for n, row in enumerate(rows)}
    (grid,) = log_grids(printed)
    assert numbers(grid) == wanted


def damaged(text, rng):
    """Cut a stretch out of a log, and edit it at random."""
    lines = text.split("\n")
    start = rng.randrange(len(lines))
    lines = lines[start : start + 40]
    for _ in range(rng.randint(1, 8)):
        at = rng.randrange(len(lines))
        line, cut = lines[at], rng.randint(0, len(lines[at]))
        junk = rng.choice(
            [*"|+-=:()[]{}<>\\.*,&%\t\r0 ", "1.5", "-+-", "\\begin{table}", "<table>", "²"]
        )
        edits = [
            "",
            line[:cut],
            line[cut:],
            line[:cut] + junk + line[cut:],
            junk,
            rng.choice(lines),
        ]
        lines[at] = rng.choice(edits)
    return rng.choice(["", "", "{smcl}\n"]) + "\n".join(lines)


@pytest.mark.parametrize("name", ["stata.txt", "r.Rout", "python.txt", "sas.lst"])
def test_a_damaged_log_gives_numbers_or_clear_errors(name):
    rng, text = random.Random(0), (SAMPLES / name).read_text(encoding="utf-8")
    read = 0
    for _ in range(100):
        for grid in log_grids(damaged(text, rng)):
            with contextlib.suppress(ReadError):
                read += len(to_table(grid).cells)
    assert read > 1_000


def test_a_padded_name_stays_with_the_brackets_after_it():
    (grid,) = log_grids("Urban    (N=24): beta=5.25\nRural    (N=23): beta=1.75\n")
    labels = {cell.printed: " ".join(cell.row.labels) for cell in to_table(grid).cells}
    assert "Urban" in labels["5.25"] and "Rural" in labels["1.75"]


def test_a_statistic_between_a_table_and_latex_is_read():
    text = "1  2\n3  4\nKappa: 0.67\n\\begin{tabular}{lr}\n & n \\\\\nno & 371\n\\end{tabular}\n"
    printed = {cell.printed for grid in text_grids(text, ".txt") for cell in to_table(grid).cells}
    assert printed >= {"0.67", "371"}
