"""The versions of installed libraries."""

import sys

from repro.harness.provenance.libraries import PYTHON, Installed, version_changes


def make(project, names):
    for name in names.split():
        project.write(name, "")


def test_versions_come_from_the_first_metadata_on_the_path(project, monkeypatch):
    make(project, "a/one/x.py a/One-1.0.dist-info/RECORD a/old-2.0-py3.11.egg-info/PKG-INFO")
    make(project, "b/one-0.9.dist-info/RECORD a/bare.egg-info/PKG-INFO a/data-3.0.libs/x")
    project.write("a/py_two-2.5.dist-info/RECORD", "two/x.py,sha256=0,1\nlone.py,,")
    project.write("a/py_three-3.5.dist-info/top_level.txt", "three")
    project.write("a/py_three-3.5.dist-info/RECORD", "tests/x.py,,")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "path", ["gone", "a", "b"])
        installed = Installed()
        names = "python ONE old two lone three tests bare data"
        versions = [installed.version(name) for name in names.split()]
    assert versions == [PYTHON, "1.0", "2.0", "2.5", "2.5", "3.5", None, None, None]


def test_only_a_version_that_is_known_has_changed():
    old = dict.fromkeys("abcd", "1")
    assert version_changes(old, {"a": "1", "b": "2", "c": None}) == ["b 1 -> 2"]
