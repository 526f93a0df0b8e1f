"""What the gate says, and what `accept` writes, given records made in hand."""

import json
import os
from pathlib import Path

import pytest

from repro.harness import session
from repro.harness.files import mutex
from repro.harness.lock.file import read_lock
from repro.harness.provenance.dependencies import OBSERVED, UNOBSERVED, Inputs
from repro.harness.results.record import Record
from repro.harness.results.values import NAN
from tests.harness.judging import UNAVAILABLE, record, replicated
from tests.harness.sessions import (
    BAND,
    LOCK,
    WITH_DATA,
    accept,
    assert_said,
    entry,
    opened,
    standing,
    with_inputs,
)


@pytest.mark.parametrize(
    ("edits", "x", "blocks", "notes"),
    [
        ("", 10, [], []),
        ("code", 10, [], ["its code has changed"]),
        ("spec code", 10, [], ["it is stricter"]),
        ("", 10.5, ["drift on the same data", "--reason"], ["no data, spec, code or library"]),
        ("spec", 10.4, ["drift on the same data", "--reason"], ["accepted, the spec changed"]),
        ("data", 10.5, [], ["d changed, and 1 of the numbers moved", "x moved"]),
        ("data code", 10.5, ["both data and code", "--reason"], ["the data changed (d) and the code changed (study.py)"]),
        ("code", 12, [], ["accepted, the code changed (study.py)"]),
        ("code", Record(error="it crashed"), [], ["accepted, the code changed (study.py)"]),
        ("", UNAVAILABLE, [], []),
        ("spec code", UNAVAILABLE, ["its spec has changed", "study.py has changed"], []),
    ],
)  # fmt: skip
def test_what_the_gate_says(locked, edits, x, blocks, notes):
    if "code" in edits:
        locked.write("study.py", "edited")
    if "data" in edits:
        locked.write("references/d.csv", "22")
    if "spec" in edits:
        locked.edit("references/a.yaml", "abs: 1", "abs: 0.5")
    found = standing(x)
    assert_said(found.blocks, *blocks)
    assert_said(found.notes, *notes)
    assert found.carried_over == (x is UNAVAILABLE and not blocks)
    assert standing(x, "check")[::2] == ((), False)


def test_a_new_case_blocks_only_the_gate(project):
    project.case(BAND, "b")
    accept(b=10)
    project.case(BAND)
    assert standing(10).blocks and not standing(10, "check").blocks


def test_without_its_listing_a_lock_clears_no_code(locked):
    LOCK.write_text(json.dumps(json.loads(LOCK.read_text()) | {"listings": {}}))
    assert_said(standing(UNAVAILABLE).blocks, "the lock holds too little")
    assert_said(standing(10).notes, "its code has changed")
    locked.write("references/d.csv", "22")
    assert_said(standing(10.5).blocks, "nothing shows whether the code changed", "--reason")


@pytest.mark.parametrize("changes", ["data", "data code", "data listing", ""])
def test_drift_hides_no_weakening(locked, changes):
    locked.edit("references/a.yaml", "abs: 1", "abs: 2")
    locked.write("references/d.csv", "22" if changes else "1")
    if "code" in changes:
        locked.write("study.py", "edited")
    if "listing" in changes:
        LOCK.write_text(json.dumps(json.loads(LOCK.read_text()) | {"listings": {}}))
    assert "weaker: x: the band was widened" in standing(10.5).blocks[0]


@pytest.mark.parametrize(("count", "rest"), [(5, []), (6, ["1 more"])])
def test_only_the_first_changed_files_are_named(locked, count, rest):
    for number in range(count):
        locked.write(f"{number}.R", "")
    assert_said(standing(UNAVAILABLE).blocks, *[".R is new"] * 5, *rest)


def test_the_lock_keeps_what_a_case_depended_on_for_as_long_as_it_is_needed(project):
    project.case(WITH_DATA)
    project.case(BAND, "b")
    project.write("references/d.csv", "1")
    project.write("main.R", "")
    seen = Inputs(if_present={"out": "*"}, imports=["tried"])
    accept(a=record({"x": 10}, inputs=seen), b=record({"x": 10}, inputs=seen))
    assert (entry().reads, entry().if_present, entry().imports) == (
        UNOBSERVED,
        {"out": "*"},
        ["tried"],
    )
    assert (entry().data_content, entry("b").others, entry("b").imports) == ({}, "", [])
    project.write("main.R", "edited")
    accept(a=10, b=10)
    assert list(read_lock(LOCK).listings) == [entry().others]


def test_a_restricted_case_keeps_its_listing(project):
    project.case(BAND + "tier: restricted")
    accept(a=10)
    assert entry().others in read_lock(LOCK).listings


def test_data_that_was_accepted_with_crlf_is_the_same_without(locked):
    Path("references/d.csv").write_bytes(b"1\r\n")
    accept(a=10)
    Path("references/d.csv").write_bytes(b"1\n")
    assert "drift on the same data" in standing(10.5).blocks[0]


def test_each_row_s_data_is_compared_where_it_is_at_hand(project):
    project.case(BAND + "tier: restricted\nmatrix: {n: [1, 2]}\ndata: {d: 'd{n}.csv'}")
    project.write("references/d1.csv", "1")
    project.write("references/d2.csv", "1")
    accept(a=10)
    os.remove("references/d1.csv")
    assert standing(UNAVAILABLE).carried_over
    project.write("references/d2.csv", "22")
    assert_said(standing(UNAVAILABLE).blocks[:1], "its data d[2] has changed")


def test_another_case_s_data_is_evidence_only_if_it_is_there(locked):
    locked.case(BAND + "data: {e: e.csv}", "b")
    locked.write("references/e.csv", "1")
    accept(a=10, b=10)
    locked.write("references/e.csv", "22")
    assert standing(10).notes == ()
    assert_said(standing(UNAVAILABLE).blocks, "e.csv has changed")
    os.remove("references/e.csv")
    assert standing(UNAVAILABLE).carried_over


def test_a_file_that_was_read_is_code_though_another_case_calls_it_data(locked):
    locked.case(BAND + "data: {e: study.py}", "b")
    locked.write("study.py", "edited")
    assert_said(standing(10).notes, "its code has changed")


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [("a.yaml", "abs: 1", "abs: 0.9"), ("a.yaml", "abs: 1", "abs: 2"), ("d.csv", "1", "22")],
)
def test_an_accepted_value_stands_until_it_drifts(locked, file, old, new):
    locked.edit(f"references/{file}", old, new)
    assert accept("Why.", a=10.01) == []
    assert entry().numbers["x"].computed == 10


def test_a_random_result_keeps_its_accepted_sd_until_there_are_more_replicates(project):
    project.case("replicates: 3\nexpect: {x: {min: -99}}\ninvariants: [x < y]")
    accept(a=replicated(x=[9, 10, 11], y=[98, 100, 102]))
    assert accept(a=replicated(x=[8, 10, 12], y=[100, 101, 102])) == []
    assert (entry().numbers["x"].sd, list(entry().results)) == (1, ["y"])
    assert (entry().results["y"].computed, entry().results["y"].sd) == (100, 2)
    project.edit("references/a.yaml", "replicates: 3", "replicates: 5")
    assert accept(a=replicated(x=[8, 8, 10, 12, 12], y=[100, 100, 101, 102, 102])) == []
    assert (entry().numbers["x"].sd, entry().results["y"].computed) == (2, 101)


@pytest.mark.parametrize("narrowing", [{"path": "references/a.yaml"}, {}])
def test_a_narrowed_accept_removes_no_case(project, narrowing):
    for name in "abc":
        project.case(BAND, name)
    accept(a=10, b=10, c=10)
    os.remove("references/c.yaml")
    assert accept(a=10, **narrowing) == []
    assert list(read_lock(LOCK).cases) == ["a", "b", "c"]


def test_each_removed_case_is_told_and_one_that_returns_is_no_longer_removed(project):
    for name in "abc":
        project.case(BAND, name)
    accept(a=10, b=10, c=10)
    os.remove("references/b.yaml")
    os.remove("references/c.yaml")
    assert_said(accept(a=10), "removed from b.yaml", "removed from c.yaml", "--reason")
    accept("Gone.", a=10)
    project.case(BAND, "b")
    accept(a=10, b=10)
    assert read_lock(LOCK).removed == {"c": "Gone."}
    assert read_lock(LOCK).history["b"][0].reason == "Gone."


def test_accept_is_red_if_nothing_ran_and_nothing_changed(locked):
    assert accept(a=UNAVAILABLE) == [session.NOTHING_VERIFIED]
    locked.case(BAND, "b")
    accept(b=10)
    os.remove("references/b.yaml")
    assert accept("Gone.", a=UNAVAILABLE) == []
    assert list(read_lock(LOCK).cases) == ["a"]


def test_a_widened_band_needs_a_reason_and_is_remembered(locked):
    locked.edit("references/a.yaml", "abs: 1", "abs: 2")
    assert_said(accept(a=10), "the band was widened", "--reason")
    assert accept("Why.", a=10) == accept(a=10) == []
    assert_said(standing(10).notes, "widened 2x", "accepted because: Why.")


def test_a_public_case_needs_no_new_accept_for_its_code(project):
    project.case(BAND)
    accept(a=10)
    project.write("study.py", "edited")
    assert standing(10)[:2] == ((), ())


def test_a_result_that_leaves_an_invariant_blocks(project):
    project.case("invariants: [x > 0]")
    accept(a=record({"x[a]": 1, "x[b]": 1}))
    assert_said(standing(record({"x[a]": 1})).blocks, "no longer cover x[b]", "--reason")


@pytest.mark.parametrize(
    ("result", "note"),
    [
        (UNAVAILABLE, f"since it was accepted: pytest 1 -> {pytest.__version__}"),
        (record({"x": 12}, inputs=Inputs(libraries={"pytest": "2"})), "libraries changed (pytest 1 -> 2)"),
    ],
    ids=["installed", "loaded"],
)  # fmt: skip
def test_a_library_that_changed_is_named(locked, result, note):
    accept(a=record({"x": 10}, inputs=Inputs(libraries={"pytest": "1"})))
    assert_said(standing(result).notes, note)


def test_one_row_that_was_not_observed_widens_the_evidence_of_a_matrix(project):
    project.case(BAND + "tier: restricted\nmatrix: {n: [1, 2]}")
    with opened("accept") as accepting:
        (case,) = accepting.cases
        wide = with_inputs(accepting, case, case.run, record({"x": 10}))
        records = [wide._replace(inputs=wide.inputs._replace(reads=OBSERVED, others=None)), wide]
        accepting.accept([accepting.judge(case, records)], "")
    project.write("child.py", "")
    assert_said(standing(UNAVAILABLE).blocks, "child.py is new")


def test_a_number_that_is_added_for_a_result_of_an_invariant_starts_from_its_own_value(project):
    project.case("invariants: [x > 0]")
    accept(a=10.5)
    project.case(BAND + "invariants: [x > 0]")
    assert accept(a=10) == []
    assert standing(10).blocks == ()


@pytest.mark.parametrize(
    ("band", "result"),
    [("{is: nan}", NAN), ("{value: 3, disputed: It is 10., ours: {value: 10, abs: 1}}", 10)],
)
def test_what_was_accepted_passes_the_gate_without_a_run(project, band, result):
    project.case(f"tier: restricted\nexpect: {{x: {band}}}")
    assert accept(a=result) == accept(a=result) == []
    assert standing(UNAVAILABLE).carried_over


def test_a_red_case_is_never_accepted(locked):
    assert_said(accept("Why.", a=12), "never accepted: a")


@pytest.mark.parametrize(
    ("text", "reason", "refusals"),
    [("{", "", ["is damaged"]), ("{", "Why.", []), ('{"format": 4}', "Why.", ["upgrade repro"])],
)
def test_only_a_damaged_lock_is_started_again_and_only_with_a_reason(
    locked, text, reason, refusals
):
    LOCK.write_text(text)
    assert_said(accept(reason, a=10), *refusals)


@pytest.mark.parametrize(
    ("data", "notes"), [("1", ["improved: x"]), ("22", ["improved: x", "data drift"])]
)
def test_an_improvement_is_only_noted(project, data, notes):
    project.case(WITH_DATA + "drift: {better: higher}")
    project.write("references/d.csv", "1")
    accept(a=10)
    project.write("references/d.csv", data)
    assert standing(10.5).blocks == ()
    assert_said(standing(10.5).notes, *notes)


def test_data_that_all_rows_share_is_compared_too(project):
    project.case(WITH_DATA + "matrix: {n: [1, 2]}")
    project.write("references/d.csv", "1")
    accept(a=10)
    Path("references/d.csv").write_bytes(b"22")
    assert_said(standing(UNAVAILABLE).blocks[:1], "its data d has changed")


def test_data_that_was_accepted_without_crlf_is_the_same_with(locked):
    Path("references/d.csv").write_bytes(b"1\n")
    accept(a=10)
    Path("references/d.csv").write_bytes(b"1\r\n")
    assert standing(UNAVAILABLE).carried_over


def test_a_result_of_an_invariant_is_renewed_when_its_move_is_accepted(project):
    project.case("invariants: [x > 0]")
    accept(a=10)
    assert accept("Why.", a=20) == []
    assert entry().results["x"].computed == 20


def test_new_data_in_one_row_excuses_no_move_in_another(project):
    project.case(BAND + "matrix: {n: [1, 2]}\ndata: {d: 'd{n}.csv'}")
    for name in ("d1.csv", "d2.csv"):
        project.write(f"references/{name}", "1")
    accept(a=10)
    project.write("references/d2.csv", "22")
    assert_said(standing(10.5).blocks, "drift on the same data: x[1] moved", "--reason")


def test_an_entry_that_has_no_sd_gains_one(project):
    project.case("replicates: 3\nexpect: {x: {min: -99}}")
    accept(a=replicated(x=[9, 10, 11]))
    project.edit(LOCK, ', "sd": 1.0', "")
    accept(a=replicated(x=[9, 10, 11]))
    assert entry().numbers["x"].sd == 1


def test_accept_holds_the_lock_s_mutex_while_it_writes(project, monkeypatch):
    def write(path, lock):
        with pytest.raises(TimeoutError):
            mutex(path).acquire(timeout=0)
        written.append(path)

    written = []
    monkeypatch.setattr("repro.harness.lock.accept.write_lock", write)
    project.case(BAND)
    accept(a=10)
    assert written == [LOCK.absolute()]
