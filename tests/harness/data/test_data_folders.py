"""A folder of data that several runs share."""

import hashlib
import os

import pytest

from repro.harness.data import finding as data

FILES = {"b.csv": "1", "a/z.csv": "2", "a/deep/er.csv": "3", "a.csv": "4", "a/.hidden": "5"}


@pytest.fixture
def folder(project):
    for name, text in FILES.items():
        project.write(f"references/data/{name}", text)
    (project.root / "references/data/empty").mkdir()
    (project.root / "references/data/link").symlink_to("a")
    project.write("study.py", "def f(files, n): return 1")
    project.case("data: {files: data}\nmatrix: {n: [1, 2, 3]}\nexpect: 1", run="study:f")
    return project.root / "references/data"


def sha256_of(path):
    """The digest that locks and `sha256` keys hold, worked out the slow way."""
    if not path.is_dir():
        return hashlib.sha256(path.read_bytes()).hexdigest()
    names = sorted(name for name in os.listdir(path) if name[0] != ".")
    listing = "".join(f"{sha256_of(path / name)} {name}\n" for name in names)
    return hashlib.sha256(listing.encode()).hexdigest()


def test_its_digest_covers_the_visible_files_at_every_depth(project, folder):
    assert project.repro("accept").code == 0
    assert sha256_of(folder) in project.lock.decode()


def test_it_is_looked_at_once_and_an_edit_reruns_every_run(project, folder, monkeypatch):
    assert project.repro("check", "--changed").code == 0
    looked_at, signature = [], data.signature
    monkeypatch.setattr(data, "signature", lambda path: looked_at.append(path) or signature(path))
    assert "reused" in project.repro("check", "--changed").text
    assert looked_at.count(str(folder / "b.csv")) == 1
    file = folder / "a/deep/er.csv"
    before = file.stat()
    file.write_text("9")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    text = project.repro("check", "--changed").text
    assert "its data files has changed" in text
    assert "reused" not in text
