"""Where declared data is found, and how it is verified."""

import hashlib
import os
import time

import pytest

from repro.harness import digests
from repro.harness.data.finding import DataFile, DataFinder, cache_path
from repro.harness.digests import Digests
from repro.harness.errors import UsageError
from repro.harness.files import signature

READER = "def f(file): return {'x': float(file.read_text())}"


def test_data_is_looked_up_in_order(project, monkeypatch):
    project.write("study.py", READER)
    project.case("data: {file: d/x.txt}\nexpect: {x: {min: 0}}", run="study:f")
    files = [
        project.write(f"{folder}/d/x.txt", str(n))
        for n, folder in enumerate(["one", "two", "env", "references"])
    ]
    monkeypatch.setenv("REPRO_DATA", "env")
    for n, file in enumerate(files):
        assert project.computed("check", "--data-dir=one", "--data-dir=two") == {"a": n}
        file.unlink()
    assert project.cases()["a"]["status"] == "error"


def test_a_misspelt_data_folder_is_not_mere_unavailability(project):
    project.case("tier: restricted\ndata: {file: x.txt}\nexpect: {x: 1}")
    outcome = project.repro("check", "--data-dir=dta")
    assert outcome.code == 2
    assert "dta does not exist" in outcome.text


def test_other_content_than_the_pinned_is_an_error_in_any_tier(project):
    project.write("study.py", READER)
    digest = hashlib.sha256(b"1.0").hexdigest().upper()
    project.case(
        f"tier: restricted\ndata: {{file: {{path: x.txt, sha256: {digest}}}}}\nexpect: {{x: 1}}",
        run="study:f",
    )
    project.write("references/x.txt", "1.0")
    assert project.cases()["a"]["status"] == "passed"
    project.write("references/x.txt", "1.")
    case = project.cases()["a"]
    assert case["status"] == "error"
    assert "x.txt is changed or truncated" in case["message"]


def test_a_folder_s_vintage_follows_its_files(project):
    project.write("study.py", "def f(folder): return {'x': 1}")
    project.case("data: {folder: d}\nexpect: {x: 1}", run="study:f")
    vintages = set()
    for content in "121":
        project.write("references/d/inner/x.txt", content)
        vintages.add(project.cases()["a"]["data_vintage"])
    assert len(vintages) == 2


def test_data_is_found_in_another_letter_case_if_only_one_file_fits(project):
    project.write("study.py", READER)
    project.case("data: {file: French/x.csv}\nexpect: {x: 1}", run="study:f")
    project.write("references/french/X.CSV", "1")
    assert project.repro("check").code == 0
    project.write("references/french/X.csv", "1")
    if len(list((project.root / "references/french").iterdir())) == 2:
        assert "differ only in case" in project.repro("check").text


def test_data_is_hashed_once_and_not_at_all_for_a_case_that_cannot_run(project, monkeypatch):
    hashed, real = [], digests._hash
    monkeypatch.setattr(digests, "_hash", lambda path: hashed.append(path) or real(path))
    project.write("study.py", READER)
    data = str(project.write("references/x.txt", "1"))
    project.case("tier: restricted\nenv: [KEY]\ndata: {file: x.txt}\nexpect: {x: 1}", run="study:f")
    time.sleep(0.05)
    assert (project.repro("check").code, hashed) == (1, [])
    monkeypatch.setenv("KEY", "1")
    assert project.codes("check", "check", "accept") == [0, 0, 0]
    assert hashed.count(data) == 1


def test_pinned_data_is_verified_even_if_other_data_is_missing(project, store):
    project.write("a.csv", "1")
    data = {"a": DataFile("a.csv", sha256="0" * 64), "b": DataFile("b.csv", "https://example.org/b", obtain="Ask.")}  # fmt: skip
    found = DataFinder([], Digests(store)).locate(data, (), str(project.root), {})
    assert "a.csv is changed or truncated" in found.damaged[0]
    assert "downloads it from https://example.org/b. Ask. If you have it" in found.missing[0]


def test_data_is_found_above_the_spec_in_another_case_and_in_the_cache(project, store):
    file = project.write("raw/a.csv", "1")
    finder, beside = DataFinder([], Digests(store)), str(project.write("specs/a", "").parent)
    assert finder.find(DataFile("../RAW/A.csv"), beside).samefile(file)
    assert finder.find(DataFile(str(file.with_name("A.CSV"))), beside).samefile(file)
    assert finder.find(DataFile("a/b"), beside) is None
    entry = DataFile("b.csv", "https://example.org/b")
    cached = project.write(cache_path(entry), "1")
    assert finder.find(entry, beside) == cached
    assert finder.locate({"b": entry}, (), beside, {}).signatures == {
        str(cached): signature(cached)
    }


def test_a_data_folder_has_the_files_behind_its_links(project, store):
    project.write("elsewhere/a.csv", "1")
    project.write("plain/folder/a.csv", "1")
    project.write("plain/file.csv", "1")
    os.mkdir("linked")
    os.symlink(project.root / "elsewhere", "linked/folder")
    os.symlink(project.root / "elsewhere/a.csv", "linked/file.csv")
    finder = DataFinder([], Digests(store))
    plain, linked = (finder.verified(project.root / n, DataFile(n)) for n in ("plain", "linked"))
    assert plain == linked


def test_a_name_that_fits_two_files_is_damage_and_one_that_fits_exactly_is_not(project, store):
    if project.write("a.csv", "1").samefile(project.write("A.csv", "2")):
        pytest.skip("The file system ignores letter case.")
    os.symlink("nowhere", "b.csv")
    data = {name: DataFile(name) for name in ("a.CSV", "a.csv", "B.csv")}
    found = DataFinder([], Digests(store)).locate(data, (), str(project.root), {})
    assert found.damaged == ["a.CSV is not there, and both A.csv and a.csv differ only in case"]
    assert (list(found.paths), found.digests) == (["a.csv"], {})
    assert found.missing[0].startswith("B.csv was not found. If you have it")


def test_data_folders_come_from_the_environment_and_must_exist(project, store, monkeypatch):
    monkeypatch.setenv("REPRO_DATA", f"{os.pathsep}raw")
    with pytest.raises(UsageError, match="does not exist"):
        DataFinder([], Digests(store))
    project.write("raw/a.csv", "")
    finder = DataFinder([], Digests(store))
    assert finder.folders == [project.root / "raw"]
    pinned = DataFile("a.csv", sha256=hashlib.sha256().hexdigest())
    assert finder.verified(finder.find(pinned, ""), pinned).sha256 == pinned.sha256
