"""What a run used of this machine."""

import pytest

from repro.harness.provenance.dependencies import (
    Inputs,
    make_listing,
)
from repro.harness.provenance.machine import Machine
from repro.harness.provenance.trace import Trace


@pytest.mark.parametrize(
    ("seen", "name", "change"),
    [
        ({"variables": ["K"]}, "K", "the environment variable K has changed"),
        ({"variables": ["NEW"]}, "NEW", "the environment variable NEW has changed"),
        ({"variables": ["K"]}, "NEW", ""),
        ({"variables": ["TERM"]}, "TERM", "the environment variable TERM has changed"),
        ({"variables": ["*"]}, "K", "the environment variable K has changed"),
        ({"variables": ["*", "TERM"]}, "TERM", ""),
        ({"has_children": True}, "K", "the environment variable K has changed"),
        ({"has_children": True}, "NEW", "an environment variable was set or unset"),
        ({"has_children": True}, "TERM", ""),
    ],
)
def test_which_variables_count(store, monkeypatch, seen, name, change):
    monkeypatch.setenv("K", "1")
    monkeypatch.delenv("NEW", raising=False)
    inputs = Inputs(local=make_listing(Machine(store).variables(Trace(**seen))))
    monkeypatch.setenv(name, "other")
    assert ", ".join(Machine(store).changes(inputs)) == change


def test_a_changed_library_ends_reuse(store):
    changes = Machine(store).changes(Inputs(libraries={"pytest": "1"}))
    assert changes == [f"pytest 1 -> {pytest.__version__}"]


@pytest.mark.parametrize(("name", "counts"), [("OMP_NUM_THREADS", True), ("OTHER", False)])
def test_variables_that_native_code_reads_always_count(store, monkeypatch, name, counts):
    inputs = Inputs(local=make_listing(Machine(store).variables(Trace())))
    monkeypatch.setenv(name, "77")
    assert len(Machine(store).changes(inputs)) == counts
