"""Numbers that a run only repeats are not reproduced."""

import gzip
import json
import os
import pickle
import shutil
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from repro.paper.copying import OutputNumber, SourceFile, copied_numbers
from repro.paper.sources import numbers_in
from tests.paper.packages import (
    PLOTS,
    PLOTS_CSV,
    RUN,
    add_to_spec,
    computes,
    judged,
    verify,
    verify_program,
)

SAVED = {"Yield": [4.25134, 1.31172], "Rain": [61.7089, 9.44121]}
FORMAT = "open('table1.csv', 'w').write(',Mean,SD\\n' + ''.join(f'{k},{a:.3f},{b:.3f}\\n' for k, (a, b) in rows.items()))\n"
HONEST = computes("table1.csv", PLOTS_CSV)


@pytest.mark.parametrize(
    ("name", "content", "program"),
    [
        (
            "s.json",
            json.dumps(SAVED).encode(),
            "import json; rows = json.load(open('s.json'))\n" + FORMAT,
        ),
        (
            "s.pkl",
            pickle.dumps(SAVED),
            "import pickle; rows = pickle.load(open('s.pkl', 'rb'))\n" + FORMAT,
        ),
        ("a.py", b"", f"rows = {SAVED}\n" + FORMAT),
        ("a.py", b"", f'"""{PLOTS_CSV}"""\nopen("table1.csv", "w").write(__doc__)'),
        (
            "s.pkl",
            pickle.dumps(["\0", PLOTS_CSV]),
            "import pickle; open('table1.csv', 'w').write(pickle.load(open('s.pkl', 'rb'))[1])",
        ),
        (
            "fort.9",
            b"4.25134D+00 1.31172D+00 6.17089D+01 9.44121D+00",
            "open('fort.9').read()\n" + HONEST,
        ),
        ("old.csv", PLOTS_CSV.encode(), "import shutil; shutil.copy('old.csv', 'table1.csv')"),
        ("old.csv", PLOTS_CSV.encode(), "import os; os.rename('old.csv', 'table1.csv')"),
        ("table1.csv", PLOTS_CSV.encode(), "open('table1.csv', 'a').write('Sun,1.5,2.5\\n')"),
        (
            "r.Rmd",
            PLOTS.encode(),
            "open('r.md', 'w').write('# Report\\n\\n' + open('r.Rmd').read())",
        ),
    ],
)
def test_numbers_that_stand_in_a_file_that_was_read_are_copied(project, name, content, program):
    (project.root / name).write_bytes(content)
    found = verify_program(project, PLOTS, program)
    assert (found.code, found.verdict) == (1, "incomplete")
    assert {(n["result"], n["origin"], n["copied_from"]) for n in found.numbers("1")} == {
        ("agrees", "copied", name)
    }
    assert "4 copied" in found.last_line


def test_a_comment_and_a_result_that_was_never_read_do_not_count(project):
    project.write("results/table1.csv", PLOTS_CSV)
    project.write("data/raw.csv", "plot,tons\n1,4\n2,5\n")
    comments = '"""Gives 4.251 and 1.312."""\n# And then 61.71 and 9.441\n'
    found = verify_program(project, PLOTS, comments + "open('data/raw.csv').read()\n" + HONEST)
    assert found.verdict == "reproduced"
    assert (found.paper["data_read"], found.paper["data_not_read"]) == (
        ["data/raw.csv"],
        ["results/table1.csv"],
    )


@pytest.mark.parametrize(
    ("program", "code"),
    [
        (HONEST, 0),
        ("import json; rows = json.load(open('kept/s.json'))\n" + FORMAT, 1),
        ("import json; n = 's'; rows = json.load(open(f'kept/{n}.json'))\n" + FORMAT, 1),
        ("import json, glob; rows = json.load(open(glob.glob('kept/*')[0]))\n" + FORMAT, 1),
    ],
)
def test_where_reads_are_not_observed_the_files_that_scripts_name_are_searched(
    project, monkeypatch, program, code
):
    monkeypatch.setenv("REPRO_DISABLE", "overlay,observer")
    project.write("kept/s.json", json.dumps(SAVED))
    found = verify_program(project, PLOTS, program)
    assert (found.code, found.paper["data_read"]) == (code, None)
    assert "does not show which files a run reads" in found.text


@pytest.mark.parametrize(
    ("program", "code"),
    [
        (HONEST, 0),
        ("import json; rows = json.load(open('nosj.s'[::-1]))\n" + FORMAT, 1),
    ],
)
def test_times_of_access_tell_which_files_of_a_copy_were_read(project, monkeypatch, program, code):
    monkeypatch.setenv("REPRO_DISABLE", "overlay,observer")
    project.write("s.json", json.dumps(SAVED))
    project.write("table1.csv", PLOTS_CSV)
    os.utime(table := project.root / "table1.csv", (1, 2))
    table.read_text()
    if table.stat().st_atime == 1:
        pytest.skip("this file system records no times of access")
    assert verify_program(project, PLOTS, program).code == code


RESAVES = "import json; rows = json.load(open('s.json')); json.dump(rows, open('s.json', 'w'))\n"


@pytest.mark.parametrize("disabled", ["observer", "overlay,observer"])
def test_a_result_that_is_read_and_saved_again_unobserved_is_copied(project, monkeypatch, disabled):
    monkeypatch.setenv("REPRO_DISABLE", disabled)
    project.write("s.json", json.dumps(SAVED))
    found = verify_program(project, PLOTS, RESAVES + FORMAT)
    assert (found.code, set(found.results("1", "copied_from"))) == (1, {"s.json"})
    assert "may have read the old content first" in " ".join(found.text.split())


@pytest.mark.parametrize("disabled", ["observer", "overlay,observer"])
def test_an_old_result_that_is_listed_under_outputs_cannot_have_been_read(
    project, monkeypatch, disabled
):
    monkeypatch.setenv("REPRO_DISABLE", disabled)
    project.write("table1.csv", PLOTS_CSV)
    assert verify_program(project, PLOTS, HONEST + "open('table1.csv').read()\n").code == 1
    add_to_spec(project, "outputs: {t: table1.csv}")
    assert judged(project, "check").verdict == "reproduced"


def test_results_that_are_read_from_outside_the_project_are_copied(project, tmp_path_factory):
    saved = tmp_path_factory.mktemp("elsewhere") / "s.json"
    saved.write_text(json.dumps(SAVED))
    program = f"import json; rows = json.load(open({str(saved)!r}))\n" + FORMAT
    assert set(verify_program(project, PLOTS, program).results("1", "origin")) == {"copied"}


def test_results_at_the_end_of_a_large_file_are_copied(project):
    (project.root / "s.pkl").write_bytes(pickle.dumps((bytes(25_000_000), SAVED)))
    program = "import pickle; _, rows = pickle.load(open('s.pkl', 'rb'))\n" + FORMAT
    assert set(verify_program(project, PLOTS, program).results("1", "origin")) == {"copied"}


@pytest.mark.parametrize(("content", "limit"), [(b"\x1f\x8b broken", 10**9), (b"1" * 9000, 5000)])
def test_a_file_that_cannot_be_searched_is_red_until_it_is_declared_as_data(
    project, monkeypatch, content, limit
):
    monkeypatch.setattr("repro.paper.inputs._MOST_BYTES", limit)
    (project.root / "raw.dat").write_bytes(content)
    found = verify_program(project, PLOTS, "open('raw.dat', 'rb').read()\n" + HONEST)
    assert (found.code, found.verdict) == (1, "incomplete")
    assert "raw.dat, which could not be searched" in found.text
    add_to_spec(project, "data: {raw: ../raw.dat}")
    assert judged(project, "verify", "paper.md").verdict == "reproduced"


def test_a_short_table_that_is_typed_into_a_script_is_copied(project):
    paper = "Table 1: Shares\n\n| | Share |\n|---|---|\n| Men | 0.41 |\n| Women | 0.57 |\n"
    table = ",Share\nMen,0.41\nWomen,0.57\n"
    typed = verify_program(project, paper, f"open('table1.csv', 'w').write({table!r})")
    assert (typed.code, set(typed.results("1", "origin"))) == (1, {"copied"})
    assert verify_program(project, paper, computes("table1.csv", table)).code == 0


@pytest.mark.parametrize(
    "save",
    [
        lambda frame, stem: frame.to_parquet(f"{stem}.parquet", compression="zstd"),
        lambda frame, stem: frame.assign(y=[[1]] * len(frame)).to_parquet(f"{stem}.parquet"),
        lambda frame, stem: frame.to_feather(f"{stem}.feather"),
        lambda frame, stem: frame.astype("float32").to_stata(f"{stem}.dta"),
        lambda frame, stem: np.savez_compressed(stem, x=frame["x"]),
        lambda frame, stem: stem.write_bytes(b"\0" + zlib.compress(frame["x"].to_numpy())),
    ],
)
def test_the_numbers_of_compressed_and_single_precision_files_are_seen(tmp_path, save):
    values = np.random.default_rng(3).uniform(1, 9, 2_000)
    save(pd.DataFrame({"x": values}), tmp_path / "saved")
    (path,) = tmp_path.iterdir()
    source = SourceFile("f", np.concatenate([*numbers_in(path, ())]), "data")
    printed = [f"{value:.4f}" for value in values[::100]]
    assert source.holds(printed) == set(printed)


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "xztar"])
def test_the_numbers_of_packed_files_in_an_archive_are_seen(tmp_path, kind):
    (folder := tmp_path / "results").mkdir()
    (folder / "a.txt").write_text("notes\n" * 2000 + "0.5121")
    (folder / "b.rds").write_bytes(gzip.compress(struct.pack(">2d", 4.25134, 0.0), mtime=0))
    np.savez_compressed(folder / "c.npz", v=[61.7089])
    archive = Path(shutil.make_archive(str(tmp_path / "all"), kind, folder))
    assert {0.5121, 4.25134, 61.7089} <= set(np.concatenate(list(numbers_in(archive, ()))))


def test_numbers_that_are_typed_into_the_command_are_copied(project):
    project.write("paper.md", PLOTS)
    project.write("a.py", "import sys; open('table1.csv', 'w').write('\\n'.join(sys.argv[1:]))")
    found = verify(project, "--command", f"{RUN} {' '.join(PLOTS_CSV.split())}")
    assert (found.code, set(found.results("1", "copied_from"))) == (1, {"the spec"})


def test_one_typed_number_does_not_taint_a_table(project):
    program = HONEST + "open('table1.csv', 'a').write('N,48213,48213\\n')"
    assert verify_program(project, PLOTS.rstrip() + "\n| N | 48213 | 48213 |\n", program).code == 0


def test_a_copy_of_a_shipped_table_does_not_hide_a_wrong_result(project):
    project.write("shipped.csv", PLOTS_CSV)
    wrong = computes("table1.csv", PLOTS_CSV.replace("4.251", "7.771"))
    assert (
        verify_program(
            project, PLOTS, wrong + "import shutil; shutil.copy('shipped.csv', 'table1_old.csv')"
        ).code
        == 1
    )


def block(rows, **marks):
    return [
        OutputNumber(digits, r, c, c in marks.get("extremes", ()))
        for r, row in enumerate(rows)
        for c, digits in enumerate(row)
    ]


def copied(numbers, values, kind="data"):
    (found,) = copied_numbers([numbers], [SourceFile("f", np.abs(np.asarray(values, float)), kind)])
    return {number.digits for number in found}


@pytest.mark.parametrize("size", [30, 1_000, 100_000])
def test_results_are_not_taken_for_copies_of_their_data(size):
    rng = np.random.default_rng(size)
    for decimals in (1, 2, 3, 4):
        data = rng.normal(size=size)
        rows = [[f"{x:.{decimals}f}" for x in row] for row in rng.normal(size=(6, 4))]
        assert not copied(block(rows), data)


def test_minima_and_maxima_are_in_the_data_by_their_nature():
    data = np.random.default_rng(1).normal(50, 9, size=(40, 8))
    rows = [[f"{x:.5f}" for x in (c.mean(), c.min(), c.max())] for c in data.T]
    assert not copied(block(rows, extremes=(1, 2)), data.ravel())
    assert len(copied(block(rows), data.ravel())) == 16


def test_only_the_typed_column_is_copied():
    typed, computed = (
        ["0.4172", "1.2093", "3.3381", "0.0917"],
        ["0.4181", "1.1987", "3.3012", "0.0955"],
    )
    assert copied(block(zip(typed, computed, strict=True)), [*typed, 10, 2]) == set(typed)


def test_shares_that_are_printed_as_percents_are_copied():
    assert (
        len(
            copied(
                block([["41.72", "20.93"], ["33.81", "9.17"]]), [0.41721, 0.20934, 0.33808, 0.09166]
            )
        )
        == 4
    )


def test_short_numbers_are_copied_from_a_file_that_is_known_to_hold_results():
    values = np.random.default_rng(2).uniform(size=3_000)
    source = SourceFile("f", values, "other")
    short = block([[f"{x:.2f}" for x in values[n : n + 2]] for n in (5, 900)])
    long = block([[f"{x:.7f}" for x in values[n : n + 3]] for n in (50, 70)])
    assert copied_numbers([short], [source]) == [{}]
    assert len(copied_numbers([short], [source], unused=[long])[0]) == 4


def notebook(source, printed):
    cell = {"cell_type": "code", "source": [source], "outputs": [{"text": [printed]}]}
    return json.dumps({"cells": [cell]}).encode()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.py", b'def f():\n    """Was 7.5."""\n    print("""\n# 1.5\n""")  # 8.5\n'),
        ("a.R", b'cat("# of firms", 1.5) # 7.5\n'),
        ("a.do", b"* 7.5\ndisplay 1.5 // 8.5\n/* 9.5\n */"),
        (
            "a.Rmd",
            b"We find that the mean is about 7.5 in all of the plots.\n<!-- 8.5 -->\n```{r}\nx <- 1.5 # 9.5\n```\n",
        ),
        ("a.tex", b"Yield & 1.5\\% \\\\ % 7.5\n"),
        ("a.ipynb", notebook("x = 1.5  # 7.5", "8.5")),
        ("a.csv", "Größe;x\nß;1,5\n".encode("cp1252")),
        ("a.txt", "x 1.5".encode("utf-16")),
        ("a.rds", gzip.compress(b"X\n\0\0\0" + struct.pack(">d", 1.5), mtime=0)),
    ],
)
def test_a_file_s_numbers_are_read_without_its_comments(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    numbers = set(np.concatenate([*numbers_in(tmp_path / name, ["code"])]))
    assert 1.5 in numbers and not numbers & {7.5, 8.5, 9.5}


def test_a_notebook_that_is_only_converted_repeats_its_stored_outputs(project):
    (project.root / "n.ipynb").write_bytes(notebook("summary()", PLOTS_CSV))
    program = "import json; open('table1.csv', 'w').write(json.load(open('n.ipynb'))['cells'][0]['outputs'][0]['text'][0])"
    assert set(verify_program(project, PLOTS, program).results("1", "origin")) == {"copied"}


def test_a_result_among_the_files_of_a_tool_is_copied(project):
    project.write("__pycache__/s.json", json.dumps(SAVED))
    program = "import json; rows = json.load(open('__pycache__/s.json'))\n" + FORMAT
    found = verify_program(project, PLOTS, program)
    assert (found.code, set(found.results("1", "copied_from"))) == (1, {"__pycache__/s.json"})


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("disabled", ["", "overlay,observer"])
@pytest.mark.parametrize(
    ("program", "code"),
    [
        ("import os; os.system('git show HEAD:old.csv > table1.csv')", 1),
        ("import os; os.system('git log -1 --format=%H')\n" + HONEST, 0),
    ],
)
def test_a_result_from_the_history_is_not_verified(project, monkeypatch, disabled, program, code):
    monkeypatch.setenv("REPRO_DISABLE", disabled)
    old = project.write("old.csv", PLOTS_CSV)
    git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org"]
    for words in (["init", "-q"], ["add", "old.csv"], ["commit", "-qm", "Results"]):
        subprocess.run(git + words, cwd=project.root, check=True)
    old.unlink()
    found = verify_program(project, PLOTS, program)
    assert found.code == code
    assert ("git's history" in " ".join(found.text.split())) == bool(code)
