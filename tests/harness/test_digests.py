"""What a digest is blind to, and when one is remembered."""

import ast
import hashlib
import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from repro.harness import digests as hashing
from repro.harness.data.finding import DataFile, DataFinder
from repro.harness.digests import Digest, Digests, _without_comments, short_hash

LINES = st.sampled_from(
    [
        "x = 1",
        "x = 2  # it's two",
        "x = 2",
        "# a 'comment",
        "",
        "   ",
        "x = '# a'",
        "x = '# b'",
        'x = "\\"# a"',
        'x = "\\"# b"',
        "x = '''\n# a\n'''",
        "x = '''\n\n# a\n'''",
        "x = f'{x}# a'",
        "if x:\n    # why\n    y = 1",
        "if x:\n    y = 1",
    ]
)
SOURCES = st.lists(LINES, max_size=3).map("\n".join)


@given(SOURCES)
def test_dropping_comments_keeps_the_program(source):
    stripped = _without_comments(source.encode())
    assert ast.dump(ast.parse(stripped)) == ast.dump(ast.parse(source))
    assert _without_comments(f"# Top.\n\n{source}\n\n# End.".encode()) == stripped


@pytest.mark.parametrize("prefix", ["f", "rf", "FR"])
def test_a_hash_inside_nested_quotes_is_kept(prefix):
    first, second = (f'x = {prefix}"{{d["#{key}"]}}"'.encode() for key in "ab")
    assert _without_comments(first) != _without_comments(second)


@pytest.mark.parametrize(
    ("name", "first", "second", "is_same"),
    [
        ("a.csv", b"abc\nd\ne\n", b"abc\r\nd\r\ne\r\n", True),
        ("a.csv", b"abcdefgh\n", b"abcdefgh\r\n", True),
        ("a.csv", b"abcdefgh\r\n", b"abcXefgh\r\n", False),
        ("a.csv", b"a # b", b"a # c", False),
        ("a.bin", b"\0\n", b"\0\r\n", False),
        ("a.py", b"a = '''\n''' # b", b"a = '''\r\n''' # c", True),
        ("a.py", b"a = '1'", b"a = '2'", False),
        ("a.py", b"a = '{' # b", b"a = '{' # c", True),
        ("a.py", b"a = f'{b}' # b", b"a = f'{b}' # c", True),
    ],
)
def test_what_a_digest_is_blind_to(store, monkeypatch, name, first, second, is_same):
    monkeypatch.setattr(hashing, "_CHUNK", 4)
    found = []
    for number, content in enumerate((first, second)):
        with open(f"{number}{name}", "wb") as file:
            file.write(content)
        found.append(Digests(store).of(file.name))
    assert found[0].sha256 != found[1].sha256
    assert (found[0].content == found[1].content) == is_same


def test_digests_are_spelt_as_locks_hold_them(project, store):
    def sha(content):
        return hashlib.sha256(content).hexdigest()

    files = {"a.csv": (b"a\r\n", b"a\n"), "b.bin": (b"\0", b"\0"), "c.py": (b"a # b", b"\na\n")}
    (project.root / "d").mkdir()
    for name, (raw, _) in {**files, ".hidden": (b"", b"")}.items():
        (project.root / "d" / name).write_bytes(raw)
    folder = DataFinder([], Digests(store)).verified(project.root / "d", DataFile("d"))
    listing = "".join(f"{sha(raw)} {name}\n" for name, (raw, _) in files.items())
    contents = json.dumps([(name, sha(plain)[:16]) for name, (_, plain) in files.items()])
    assert folder == Digest(sha(listing.encode()), sha(contents.encode())[:16])
    assert short_hash({"b": 1, "a": 2}) == sha(b'{"a": 2, "b": 1}')[:12]


@pytest.mark.parametrize(
    ("text", "is_report"),
    [("<?xml ?><testsuite>", True), ("<?xml ?><model>", False), ("a <testsuite", False), ("## repro check passed\n\nNumbers: 1", True), ("## repro notes", False)],
)  # fmt: skip
def test_which_files_are_reports(project, store, text, is_report):
    assert Digests(store).of(str(project.write("a", text))).is_report == is_report


@pytest.mark.skipif(os.name == "nt", reason="It has no time of the last status change.")
@pytest.mark.parametrize(
    ("changed", "seconds_later", "is_kept"),
    [(1, 0.015, False), (1, 0.025, True), (10**9, 1.9, False), (10**9, 2.1, True)],
)
def test_a_digest_is_kept_only_once_the_clock_has_ticked(
    project, store, monkeypatch, changed, seconds_later, is_kept
):
    marks = {str(project.write("a", "1")): f"1:1:1:{changed}"}
    monkeypatch.setattr(hashing, "signature", marks.get)
    monkeypatch.setattr(hashing.time, "time_ns", lambda: changed + int(seconds_later * 1e9))
    Digests(store).of_all(marks)
    assert Digests(store).unknown(marks) == ([] if is_kept else list(marks))


def test_the_digest_of_a_file_that_is_edited_meanwhile_is_not_kept(project, store):
    marks = {str(project.write("a", "1")): "1:1:1:1"}
    Digests(store).of_all(marks)
    assert Digests(store).unknown(marks) == list(marks)


@pytest.mark.parametrize("text", ["## repro check passed\n\nNumbers: 1", "a result"])
def test_a_digest_comes_back_from_the_store_as_it_was(project, store, monkeypatch, text):
    monkeypatch.setattr(hashing, "_has_settled", lambda mark: True)
    path = str(project.write("a", text))
    first = Digests(store).of(path)
    monkeypatch.setattr(hashing, "_hash", None)
    assert Digests(store).of(path) == first
