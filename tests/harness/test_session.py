"""How a session selects, shards and concludes, with records made in hand in place of runs."""

import os
from contextlib import closing
from pathlib import Path

import pytest

from repro.harness import session
from repro.harness.errors import UsageError
from repro.harness.execute.jobs import plan
from repro.harness.lock.file import read_lock
from repro.harness.provenance.dependencies import OBSERVED, Inputs
from repro.harness.records import recorder
from repro.harness.records.reuse import StoredRecords
from repro.harness.session import Options, Session
from tests.harness.judging import UNAVAILABLE, record
from tests.harness.sessions import (
    BAND,
    LOCK,
    WITH_DATA,
    accept,
    assert_said,
    opened,
    verdicts_of,
    with_inputs,
)


def test_a_damaged_lock_blocks_only_the_gate(locked):
    LOCK.write_text("{")
    for purpose, count in (("check", 0), ("gate", 1)):
        with opened(purpose) as each:
            assert len(each.blocks) == count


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


def test_accepting_what_is_accepted_says_that_the_lock_is_up_to_date(locked):
    with opened("accept") as accepting:
        done, _ = accepting.accept(verdicts_of(accepting, {"a": 10}), "")
    assert done.written == {LOCK.absolute(): None}


def test_two_files_of_a_registry_are_both_selected(project):
    paths = [project.case(BAND, name) for name in "ab"]
    with closing(Session(paths, Options("gate"))) as gating:
        assert_said(gating.blocks, "there is no references/repro.lock")
        assert verdicts_of(gating, {"a": 10})[0].gate.blocks == ()


def test_a_lock_that_cannot_be_read_blocks_the_gate(project):
    project.case(BAND)
    LOCK.mkdir()
    with opened("gate") as gating:
        assert_said(gating.blocks, "cannot read references/repro.lock")


def test_a_removed_case_blocks_the_gate(locked):
    os.rename("references/a.yaml", "references/b.yaml")
    with opened("gate") as gating:
        assert_said(gating.blocks, "the case a was removed")


def test_data_is_compared_as_the_run_had_it(locked):
    with opened("gate") as gating:
        (case,) = gating.cases
        ran = with_inputs(gating, case, case.run, record({"x": 10.5}))
        locked.write("references/d.csv", "22")
        assert "drift on the same data" in gating.judge(case, [ran]).gate.blocks[0]


def test_the_gate_is_green_if_it_judged_every_case(locked):
    with opened("gate") as gating:
        assert gating.conclude(verdicts_of(gating, {"a": 10})).ok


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
