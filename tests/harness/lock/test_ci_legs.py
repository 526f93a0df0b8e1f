"""The gate on records that several CI jobs saved."""

import json

import pytest

from tests.harness.lock.branches import LOCK, band


def test_a_shard_that_has_nothing_to_run_or_save_is_red(project):
    band(project, "a", "1%")
    assert project.codes("check --shard=1/2", "check --shard=2/2") == [0, 1]


@pytest.mark.parametrize(("other", "code"), [(1.0000000000000002, 0), (1.005, 1)])
def test_two_legs_may_differ_only_in_the_last_bits(project, library, other, code):
    project.case("expect: {value: {value: 1, abs: 0.01}}", run="study:f")
    assert project.codes("accept", "check --save=1.jsonl") == [0, 0]
    library("1.15.3", other)
    assert project.codes("check --save=2.jsonl", "gate --from 1.jsonl 2.jsonl") == [0, code]


def test_shards_are_balanced_by_the_times_in_the_lock(project):
    for number, name in enumerate("abcd"):
        project.case(f"params: {{x: 1, n: {number}}}\nexpect: {{x: 1}}", name)
    assert project.repro("accept").code == 0
    lock = json.loads(project.lock)
    for name, seconds in zip("abcd", (90, 30, 30, 30), strict=True):
        lock["cases"][name]["seconds"] = seconds
    project.write(LOCK, json.dumps(lock))
    shards = ["".join(project.cases("check", f"--shard={n}/2")) for n in (1, 2)]
    assert sorted(shards) == ["a", "bcd"]
