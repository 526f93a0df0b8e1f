"""How a session accepts and gates, with records made in hand in place of runs."""

import json
import os
from contextlib import closing
from pathlib import Path

import pytest

from repro.harness import session
from repro.harness.cache import Store
from repro.harness.digests import Digests
from repro.harness.errors import UsageError
from repro.harness.execute.jobs import plan
from repro.harness.files import mutex
from repro.harness.lock.file import read_lock
from repro.harness.provenance.checkout import Checkout
from repro.harness.provenance.dependencies import OBSERVED, UNOBSERVED, Inputs
from repro.harness.records import recorder
from repro.harness.records.reuse import StoredRecords
from repro.harness.results.record import Record
from repro.harness.results.values import NAN
from repro.harness.session import Options, Session
from repro.harness.spec.case import scope_of
from tests.harness.judging import UNAVAILABLE, record, replicated

LOCK = Path("references/repro.lock")
BAND = "expect: {x: {value: 10, abs: 1}}\n"
WITH_DATA = f"{BAND}tier: restricted\ndata: {{d: d.csv}}\n"


def opened(purpose, path="references", **options):
    return closing(Session([Path(path)], Options(purpose, **options)))


def verdicts_of(opened_session, results):
    """Judge the named cases, as if each run had read `study.py` and given this `x` or record."""
    verdicts = []
    for case in opened_session.cases:
        if case.name in results:
            given = results[case.name]
            given = given if isinstance(given, Record) else record({"x": given})
            records = [with_inputs(opened_session, case, run, given) for _, run in case.runs]
            verdicts.append(opened_session.judge(case, records))
    return verdicts


def with_inputs(opened_session, case, run, given):
    if given.error:
        return given
    with closing(Store()) as store:
        checkout = Checkout(Digests(store), {str(each.file) for each in opened_session.cases})
        files = {"study.py": checkout.content(os.path.abspath("study.py"))}
        others = checkout.listing(scope_of([run]), UNOBSERVED)
    data = opened_session.source.locate(run).digests
    inputs = given.inputs._replace(data=data, reads=UNOBSERVED, files=files, others=others)
    return given._replace(inputs=inputs)


def accept(reason="", path="references", **results):
    """Return the refusals."""
    with opened("accept", path) as accepting:
        return list(accepting.accept(verdicts_of(accepting, results), reason)[1].blocks)


def standing(result, purpose="gate"):
    with opened(purpose) as gating:
        return verdicts_of(gating, {"a": result})[0].gate


def entry(name="a"):
    return read_lock(LOCK).cases[name]


def assert_said(lines, *phrases):
    assert len(lines) == len(phrases), lines
    assert all(phrase in line for phrase, line in zip(phrases, lines, strict=True)), lines


@pytest.fixture
def locked(project):
    project.case(WITH_DATA)
    project.write("references/d.csv", "1")
    assert accept(a=10) == []
    return project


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


def test_a_damaged_lock_blocks_only_the_gate(locked):
    LOCK.write_text("{")
    for purpose, count in (("check", 0), ("gate", 1)):
        with opened(purpose) as each:
            assert len(each.blocks) == count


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


def test_each_registry_has_a_lock_of_its_own(project):
    project.write("other/b.yaml", project.case(BAND).read_text())
    with closing(Session([Path("references"), Path("other")], Options("accept"))) as both:
        both.accept(verdicts_of(both, {"a": 10, "b": 10}), "")
    assert [list(read_lock(path).cases) for path in (LOCK, Path("other/repro.lock"))] == [
        ["a"],
        ["b"],
    ]


@pytest.mark.parametrize(
    ("options", "is_ok"),
    [({}, False), ({"shard": (1, 2)}, False), ({"save": "s"}, False), ({"shard": (1, 2), "save": "s"}, True)],
)  # fmt: skip
def test_only_a_saved_shard_may_verify_nothing(locked, options, is_ok):
    with opened("check", **options) as checking:
        assert checking.conclude(verdicts_of(checking, {"a": UNAVAILABLE})).ok == is_ok
        assert checking.conclude([]).ok == (options != {"shard": (1, 2)})


def test_the_gate_is_red_unless_it_judged_every_case(locked):
    with opened("gate") as gating:
        assert gating.conclude([]).blocks == [session.NARROWED]


@pytest.mark.parametrize(
    ("purpose", "options", "cause"),
    [
        ("accept", {"in_process": True}, "in this process"),
        ("check", {"in_process": True, "changed": True}, "in this process"),
        ("check", {"in_process": True, "save": "s"}, "in this process"),
        ("check", {"saved": ["s"], "changed": True}, "--from runs nothing"),
        ("check", {"saved": ["s"], "shard": (1, 2)}, "--from runs nothing"),
        ("check", {"saved": ["s"], "save": "t"}, "--from runs nothing"),
    ],
)
def test_options_that_do_not_go_together(project, purpose, options, cause):
    project.case(BAND)
    with pytest.raises(UsageError, match=cause):
        opened(purpose, **options)


@pytest.fixture
def runs(project, monkeypatch):
    """Stands in for the workers, and notes the jobs that they were given."""
    noted = []

    def run(_, jobs, earlier, progress):
        noted.extend(jobs)
        yield [(job, record({"x": 10}, inputs=Inputs(reads=OBSERVED))) for job in jobs]

    monkeypatch.setattr(recorder.Recorder, "run", run)
    return noted


@pytest.mark.parametrize(
    ("options", "limit", "is_kept"),
    [
        ({}, None, False),
        ({"keeps_records": True}, None, True),
        ({"keeps_records": True, "in_process": True}, None, False),
        ({"keeps_records": True}, "_CHEAP_FILES", False),
        ({"keeps_records": True}, "_CHEAP_BYTES", False),
        ({"changed": True}, "_CHEAP_FILES", True),
    ],
)
def test_a_plain_check_keeps_records_only_where_that_is_cheap(
    project, monkeypatch, options, limit, is_kept
):
    monkeypatch.setenv("REPRO_DISABLE", "observer")
    project.case(BAND + "params: {x: 10}")
    if limit:
        monkeypatch.setattr(recorder, limit, 0)
    with opened("check", **options) as checking:
        list(checking.verdicts(checking.cases))
        stored = StoredRecords(checking.source.store, checking.source.machine.installed)
        assert bool(stored.last(plan(checking.cases)[0])) == is_kept


@pytest.mark.parametrize(
    ("keys", "shard", "count"), [("matrix: {n: [1, 2]}", (1, 1), 2), ("", (2, 2), 1)]
)
def test_a_shard_need_not_be_saved_if_it_splits_no_matrix(project, runs, keys, shard, count):
    project.case(BAND + keys)
    project.case(BAND + (keys or "params: {n: 1}"), "b")
    with opened("check", shard=shard) as checking:
        assert len(list(checking.verdicts(checking.cases))) == count


def test_a_missing_variable_makes_a_case_unavailable_without_a_run(project, runs):
    project.case(BAND + "tier: restricted\nenv: [NO_SUCH_KEY]")
    with opened("check") as checking:
        assert [verdict.status for _, verdict in checking.verdicts(checking.cases)] == [
            "unavailable"
        ]
    assert runs == []


def test_a_shard_leaves_a_matrix_that_lacks_data_to_the_last_step(project, runs):
    project.case(WITH_DATA + "matrix: {n: [1, 2]}")
    with opened("check", shard=(1, 2), save=Path("s.jsonl")) as checking:
        assert list(checking.verdicts(checking.cases)) == []


@pytest.mark.parametrize(
    ("keys", "status"),
    [
        ("env: [PATH]", "error"),
        ("data: {d: a.yaml}", "error"),
        ("data: {d: absent.csv}", "unavailable"),
        (f"data: {{d: {{path: a.yaml, sha256: {'a' * 64}}}, e: absent.csv}}", "error"),
        ("", "unavailable"),
    ],
)
def test_what_a_shard_lacked_is_excused_only_if_it_is_lacking_here(
    project, monkeypatch, keys, status
):
    project.case(f"{BAND}tier: restricted\n{keys}")
    monkeypatch.setattr(
        "repro.harness.records.saved.SavedRecords.record", lambda *_, **__: UNAVAILABLE
    )
    with opened("check", saved=[project.write("s.jsonl", "")]) as checking:
        assert [verdict.status for _, verdict in checking.verdicts(checking.cases)] == [status]


def test_accept_writes_nothing_from_damaged_records(project):
    project.case(BAND)
    with opened("accept", saved=[project.write("s.jsonl", "no records")]) as accepting:
        assert not accepting.accept(verdicts_of(accepting, {"a": 10}), "")[1].ok
    assert not LOCK.exists()


@pytest.mark.parametrize(("run", "outputs"), [("study:echo", ["references/out.json"]), ("", [])])
def test_specs_and_outputs_are_no_inputs_unless_they_are_only_read(project, run, outputs):
    project.case(
        BAND + "cwd: .\noutputs: {o: out.json}" if run else BAND + "outputs: {o: out.json}", run=run
    )
    project.case(BAND, "b")
    with opened("check", "references/a.yaml") as checking:
        names = ["references/a.yaml", "references/b.yaml", *outputs]
        assert checking.source.checkout.excluded == set(map(os.path.abspath, names))


def conflict(ours, theirs):
    LOCK.write_text(f"<<<<<<< ours\n{ours}=======\n{theirs}>>>>>>> theirs\n")


@pytest.mark.parametrize("file", ["references/a.yaml", "study.py"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_conflict_keeps_the_side_that_fits_a_case_which_cannot_run(locked, file, order):
    before = LOCK.read_text()
    locked.edit(file, *(("abs: 1", "abs: 0.5") if "yaml" in file else ("results", "found")))
    accept(a=10)
    after = LOCK.read_text()
    conflict(*[before, after][::order])
    with opened("gate") as gating:
        assert_said(gating.blocks, "has a merge conflict")
    assert accept(a=UNAVAILABLE) == []
    assert LOCK.read_text() == after


@pytest.mark.parametrize("result", [10, UNAVAILABLE])
@pytest.mark.parametrize("order", [1, -1])
def test_a_conflict_holds_a_case_to_both_sides(locked, result, order):
    before = LOCK.read_text()
    locked.edit("references/a.yaml", "abs: 1", "abs: 0.5")
    accept(a=10)
    locked.edit("references/a.yaml", "abs: 0.5", "abs: 1")
    conflict(*[before, LOCK.read_text()][::order])
    assert_said(accept(a=result), "a: weaker: x: the band was widened", "--reason")


def test_a_conflict_keeps_each_reason_once(locked):
    accept("Both.", a=10.2)
    shared = LOCK.read_text()
    accept("Ours.", a=10.4)
    ours = LOCK.read_text()
    LOCK.write_text(shared)
    accept("Theirs.", a=10.4)
    conflict(ours, LOCK.read_text())
    assert accept(a=10.4) == []
    assert [each.reason for each in read_lock(LOCK).history["a"]] == ["Both.", "Ours.", "Theirs."]


def test_a_conflict_asks_no_second_reason_for_a_removal(locked):
    locked.case(BAND, "b")
    accept(a=10, b=10)
    before = LOCK.read_text()
    os.remove("references/b.yaml")
    accept("Gone.", a=10)
    conflict(before, LOCK.read_text())
    assert accept(a=10) == []
    assert read_lock(LOCK).removed == {"b": "Gone."}


def test_a_widened_band_needs_a_reason_and_is_remembered(locked):
    locked.edit("references/a.yaml", "abs: 1", "abs: 2")
    assert_said(accept(a=10), "the band was widened", "--reason")
    assert accept("Why.", a=10) == accept(a=10) == []
    assert_said(standing(10).notes, "widened 2x", "accepted because: Why.")


def test_accepting_what_is_accepted_says_that_the_lock_is_up_to_date(locked):
    with opened("accept") as accepting:
        done, _ = accepting.accept(verdicts_of(accepting, {"a": 10}), "")
    assert done.written == {LOCK.absolute(): None}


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


def test_two_files_of_a_registry_are_both_selected(project):
    paths = [project.case(BAND, name) for name in "ab"]
    with closing(Session(paths, Options("gate"))) as gating:
        assert_said(gating.blocks, "there is no references/repro.lock")
        assert verdicts_of(gating, {"a": 10})[0].gate.blocks == ()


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


def test_a_lock_that_cannot_be_read_blocks_the_gate(project):
    project.case(BAND)
    LOCK.mkdir()
    with opened("gate") as gating:
        assert_said(gating.blocks, "cannot read references/repro.lock")


def test_a_removed_case_blocks_the_gate(locked):
    os.rename("references/a.yaml", "references/b.yaml")
    with opened("gate") as gating:
        assert_said(gating.blocks, "the case a was removed")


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


def test_data_is_compared_as_the_run_had_it(locked):
    with opened("gate") as gating:
        (case,) = gating.cases
        ran = with_inputs(gating, case, case.run, record({"x": 10.5}))
        locked.write("references/d.csv", "22")
        assert "drift on the same data" in gating.judge(case, [ran]).gate.blocks[0]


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


def test_a_conflict_over_another_case_asks_no_reason_for_one_that_is_not_selected(locked):
    before = LOCK.read_text()
    locked.case(BAND, "b")
    accept(b=10)
    conflict(before, LOCK.read_text())
    locked.edit("references/a.yaml", "abs: 1", "abs: 2")
    assert accept(b=10) == []
    assert "weaker" in standing(10).blocks[0]


def test_the_gate_is_green_if_it_judged_every_case(locked):
    with opened("gate") as gating:
        assert gating.conclude(verdicts_of(gating, {"a": 10})).ok


def test_a_result_of_an_invariant_is_renewed_when_its_move_is_accepted(project):
    project.case("invariants: [x > 0]")
    accept(a=10)
    assert accept("Why.", a=20) == []
    assert entry().results["x"].computed == 20


def test_a_case_that_is_carried_over_is_verified(locked):
    with opened("gate") as gating:
        assert gating.conclude(verdicts_of(gating, {"a": UNAVAILABLE})).ok


def test_a_block_of_the_lock_makes_the_run_red(locked):
    locked.case(BAND, "b")
    accept(b=10)
    os.remove("references/b.yaml")
    with opened("gate") as gating:
        assert not gating.conclude(verdicts_of(gating, {"a": 10})).ok


def test_a_narrowed_gate_and_a_matrix_in_unsaved_shards_are_refused(project, runs):
    project.case(BAND + "matrix: {n: [1, 2]}")
    project.case(BAND, "b")
    with pytest.raises(UsageError, match="cannot be narrowed"):
        opened("gate", "references/a.yaml")
    with opened("check", shard=(1, 2)) as checking, pytest.raises(UsageError, match="is split"):
        list(checking.verdicts(checking.cases))


@pytest.mark.parametrize(
    ("purpose", "may_be_reused"), [("check", True), ("gate", False), ("accept", False)]
)
def test_only_a_check_takes_saved_records_that_were_reused(
    locked, monkeypatch, purpose, may_be_reused
):
    def saved(*_, may_be_reused):
        return record({"x": 10 * may_be_reused})

    monkeypatch.setattr("repro.harness.records.saved.SavedRecords.record", saved)
    with opened(purpose, saved=[locked.write("s.jsonl", "")]) as each:
        ((_, verdict),) = each.verdicts(each.cases)
    assert (verdict.status == "passed") == may_be_reused


def test_one_case_that_was_run_is_enough_and_verdicts_come_back_in_order(locked):
    locked.case(BAND, "b")
    with opened("check") as checking:
        first, second = verdicts_of(checking, {"a": UNAVAILABLE, "b": 10})
        assert checking.conclude([first, second]).ok
    assert session.in_order([(1, first), (0, second)]) == [second, first]


def test_damaged_data_is_an_error_without_a_run(project, runs):
    project.case(f"{BAND}tier: restricted\ndata: {{d: {{path: a.yaml, sha256: {'a' * 64}}}}}")
    with opened("check") as checking:
        ((_, verdict),) = checking.verdicts(checking.cases)
    assert (verdict.status, runs) == ("error", [])
    assert "changed or truncated" in verdict.message


def test_a_shard_is_red_for_an_error_in_its_part_of_a_matrix(project, runs):
    project.case(f"{BAND}matrix: {{n: [1, 2]}}\ndata: {{d: {{path: a.yaml, sha256: {'a' * 64}}}}}")
    with opened("check", shard=(1, 2), save=Path("s.jsonl")) as checking:
        assert [verdict.status for _, verdict in checking.verdicts(checking.cases)] == ["error"]
    assert "changed or truncated" in Path("s.jsonl").read_text()


def test_closing_a_session_stops_its_workers_and_starts_none(project, monkeypatch):
    closed = []
    monkeypatch.setattr(
        "repro.harness.execute.runners.pool.Pool.close", lambda pool: closed.append(pool)
    )
    project.case(BAND)
    with opened("check"):
        pass
    with opened("check") as checking:
        runner = checking.source._runner
    assert closed == [runner]


def test_a_published_table_is_no_input(project):
    table = project.write("references/t.csv", ",b\nx,1.5")
    project.case("tables: [{file: t.csv}]")
    with opened("check") as checking:
        assert str(table) in checking.source.checkout.excluded


@pytest.mark.parametrize("purpose", ["check", "explain"])
def test_only_a_search_goes_without_hints_and_the_lock(locked, purpose):
    locked.case("expect: {x: 12.34}")
    with opened(purpose) as each:
        (verdict,) = verdicts_of(each, {"a": 0.1234})
    assert bool(verdict.hints) == bool(verdict.gate.notes) == (purpose == "check")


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


def test_a_record_that_is_reused_is_not_run_again(project, runs, monkeypatch):
    project.case(BAND)
    monkeypatch.setattr(
        "repro.harness.records.source.reasons_to_rerun",
        lambda job, last, *_: [] if last else ["new"],
    )
    for _ in range(2):
        with opened("check", changed=True) as checking:
            assert len(list(checking.verdicts(checking.cases))) == 1
    assert len(runs) == 1


def test_a_session_may_be_given_its_cases(project):
    project.case(BAND)
    with closing(Session([Path("references")], Options(), cases=[])) as checking:
        assert checking.cases == []
