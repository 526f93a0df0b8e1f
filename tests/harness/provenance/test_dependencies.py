"""Which files are declared data, and when that has changed."""

import pytest

from repro.harness.digests import Digest
from repro.harness.provenance.dependencies import (
    changed_data,
    data_name,
    is_data_file,
)


def test_data_changes_only_if_both_its_digests_do():
    old = dict.fromkeys("abcd", Digest("1", "1"))
    new = {"a": Digest("1", "2"), "b": Digest("2", "1"), "c": Digest("2", "2"), "e": Digest("", "")}
    assert changed_data(old, new) == ["c"]


@pytest.mark.parametrize(
    ("declared", "name", "is_data"),
    [
        ("./../raw//X.csv", "data/raw/x.csv", True),
        ("raw/", "raw/x.csv", True),
        ("x.csv", "max.csv", False),
        (".", "x.csv", False),
        ("raw", "raw/clean.R", False),
    ],
)
def test_which_files_are_declared_data(declared, name, is_data):
    assert is_data_file(name, ["other", data_name(declared)]) == is_data
