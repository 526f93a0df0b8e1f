"""What the lock makes of a changed case or a moved result, without a run."""

import json
import math
from decimal import Decimal

import msgspec
import pytest
from scipy import stats

from repro.harness.lock import weakening
from repro.harness.lock.drift import looser_drift, moves
from repro.harness.lock.entries import AcceptedNumber, AcceptedResult, Lock, LockEntry, Reason
from repro.harness.lock.file import LockError, NewerLock, parse_lock, read_lock, write_lock
from repro.harness.lock.history import first_band, growth_notes
from repro.harness.lock.weakening import is_same_spec, vanished_results, with_current_names
from repro.harness.results.values import NAN
from repro.harness.spec.case import Quote
from tests.harness.judging import case_of, judged, record, replicated

TEN = {"value": 10, "abs": 1}
OURS = {"value": 0, "disputed": "It is 10.", "ours": TEN}


def weakenings(case, entry):
    return [violation.text for violation in weakening.weakenings(case, entry)]


def entry_of(computed=10, sd=None, results=None, **keys):
    case = case_of(**keys)
    numbers = {
        n.name: AcceptedNumber(
            *n.band, computed, n.ours and n.ours[1:], sd, n.better, str(n.exactly or "")
        )
        for n in case.numbers
    }
    texts = [invariant.text for invariant in case.invariants]
    return LockEntry("a.yaml", dict(case.setup), numbers, texts, results or {}, libraries={})


@pytest.mark.parametrize(
    ("band", "keys", "old", "allowed"),
    [
        (TEN, {}, 10.5, 0.1),
        (TEN, {}, 10, 0.1),
        (OURS, {}, 10, 0.1),
        ({"min": 4}, {}, 10, 0.6),
        ({"value": 5, "min": 4}, {}, 10, 0.6),
        ({"max": 12}, {}, 10, 0.2),
        ({**TEN, "better": "higher"}, {}, 30, 0.1),
        ({**TEN, "better": "lower"}, {}, 3, 0.1),
        ({"value": -10, "abs": "2e-9"}, {}, -10, 1e-9),
        (TEN, {"drift": {"abs": "0.5"}}, 10, 0.5),
        (TEN, {"drift": {"abs": 0}}, 10, 1e-9),
        (TEN, {"drift": {"better": "higher"}}, 10, 0.1),
        ({"max": 0}, {"drift": {"rel": "0.05"}}, -10, 0.5),
        (TEN, {"drift": {"abs": "0.2", "rel": "0.05"}}, 10, 0.5),
        (TEN, {"drift": {"abs": "0.5", "rel": "0.02"}}, 10, 0.5),
    ],
)
def test_how_far_a_result_may_move(band, keys, old, allowed):
    keys = {"expect": {"x": band}, **keys}
    verdicts = [
        judged(record({"x": old + f * allowed}), **keys) for f in (-1.05, -0.95, 0.95, 1.05)
    ]
    assert [len(moves(verdict, entry_of(old, **keys))) for verdict in verdicts] == [1, 0, 0, 1]


@pytest.mark.parametrize(("new", "count"), [(5e-12, 0), (2e-11, 1)])
def test_a_result_at_the_zero_end_of_a_range_may_be_rounded(new, count):
    keys = {"expect": {"x": {"min": 0}}}
    assert len(moves(judged(record({"x": new}), **keys), entry_of(0, **keys))) == count


def test_each_move_is_found_and_told_with_enough_digits():
    keys = {"expect": dict.fromkeys("abcd", TEN) | {"e": {"is": math.nan}}, "drift": {"abs": 0}}
    results = record({"a": 10, "b": 50, "c": 10.0000001234, "d": 10.123456, "e": NAN})
    assert [move.sentence for move in moves(judged(results, **keys), entry_of(**keys))] == [
        "c moved from 10 to 10.00000012, by more than 1e-09",
        "d moved from 10 to 10.1235, by more than 1e-09",
    ]


def noisy(mean, sd, count):
    """Return replicates with exactly this mean and sd."""
    return [mean + sd * z for z in stats.zscore(range(count), ddof=1).tolist()]


@pytest.mark.parametrize("old_sd", [3.0, None])
@pytest.mark.parametrize(("share", "count"), [(0.999, 0), (1.001, 1)])
def test_a_mean_may_move_by_welch_s_limit(old_sd, share, count):
    keys = {"expect": dict.fromkeys("xy", TEN | {"abs": 100, "why": "Noise."}), "drift": {"abs": 1}}
    old, new = (old_sd or 2.5) ** 2 / 4, 2.5**2 / 6
    freedom = int((old + new) ** 2 / (old**2 / 3 + new**2 / 5))
    limit = 1 + stats.t.ppf(1 - 0.01 / 4, freedom) * math.sqrt(old + new)
    verdict = judged(replicated(x=noisy(10 + share * limit, 2.5, 6), y=noisy(10, 2.5, 6)), replicates=6, **keys)  # fmt: skip
    assert len(moves(verdict, entry_of(sd=old_sd, replicates=4, **keys))) == count


@pytest.mark.parametrize(
    ("before", "allowed", "limit"),
    [(4, 0, 2 * math.sqrt(stats.f.ppf(0.995, 199, 3))), (200, 0, 3), (200, 10, 5)],
)
@pytest.mark.parametrize(("share", "count"), [(0.9999, 0), (1.0001, 1)])
def test_how_far_a_spread_may_grow(before, allowed, limit, share, count):
    keys = {
        "expect": dict.fromkeys("xy", TEN | {"abs": 100, "why": "Noise."}),
        "drift": {"abs": allowed},
    }
    results = replicated(x=noisy(10, 2 * share * limit, 200), y=noisy(10, 2, 200))
    entry = entry_of(sd=2, replicates=before, **keys)
    assert len(moves(judged(results, replicates=200, **keys), entry)) == count


@pytest.mark.parametrize("before", [{}, {"replicates": 5, "sd": 0}])
def test_chance_excuses_no_move_of_a_result_that_had_no_spread(before):
    keys = {"expect": {"x": TEN | {"abs": 5}}}
    verdict = judged(replicated(x=[11] * 5, y=range(5)), replicates=5, **keys)
    assert len(moves(verdict, entry_of(**before, **keys))) == 1


@pytest.mark.parametrize(
    ("band", "old", "new", "is_looser"),
    [
        (TEN, None, {"abs": "0.2"}, True),
        (TEN, None, {"abs": "0.05"}, False),
        (OURS, None, {"abs": "0.05"}, False),
        (TEN, {"abs": "0.05"}, None, True),
        (TEN, {"rel": "0.5"}, {"abs": 4}, False),
        (TEN, {"abs": 4}, {"abs": 4, "rel": "0.1"}, False),
        (TEN, "off", {"abs": 4, "better": "higher"}, False),
        (TEN, None, {"better": "higher"}, True),
        (TEN, {"better": "lower"}, {"better": "higher"}, True),
        (TEN, {"abs": 4, "better": "higher"}, {"abs": 3, "better": "higher"}, False),
        (TEN, {"abs": 4, "better": "higher"}, {"abs": 3}, False),
        ({"value": 10, "abs": 90, "why": "Noise."}, None, {"abs": 3}, True),
        ({"value": 10, "abs": 90, "why": "Noise."}, None, {"abs": 1}, False),
    ],
)
def test_a_drift_is_looser_if_any_result_may_move_further(band, old, new, is_looser):
    old, new = ({"expect": {"x": band}, **({"drift": each} if each else {})} for each in (old, new))
    entry = entry_of(results={"used": AcceptedResult(20)}, **old)
    assert looser_drift(case_of(**new), entry) == is_looser


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        (TEN, TEN | {"abs": "0.5"}, None),
        (TEN, {"value": "10.5", "abs": "0.1"}, "the published value moved from 10 to 10.5"),
        ({"min": 0}, TEN, None),
        ({"min": 0}, TEN | {"better": "higher"}, "`better: higher` was added"),
        (TEN | {"better": "higher"}, TEN | {"abs": "0.5", "better": "higher"}, None),
        (TEN | {"better": "higher"}, TEN, None),
        ({"is": True}, {"is": False}, "it had to be the bool True, and now has to be the bool False"),
        ({"is": math.nan}, TEN, "it had to be NaN, and now has to be 9 to 11"),
        (TEN, {"is": math.nan}, "it had to be 9 to 11, and now has to be NaN"),
        (0, OURS, "it is newly disputed"),
        (OURS, 0, None),
        (0, 1, "the published value moved"),
        (OURS, OURS | {"ours": TEN | {"abs": "0.5"}}, None),
        (OURS, OURS | {"ours": TEN | {"abs": 2}}, "our band was widened"),
    ],
)  # fmt: skip
def test_which_changes_to_a_number_weaken_it(old, new, change):
    case, entry = case_of(expect={"x": new}), entry_of(expect={"x": old})
    found = weakenings(case, entry)
    assert [change in text for text in found] == [True] if change else not found
    assert not is_same_spec(case, entry)


@pytest.mark.parametrize(
    ("change", "is_same", "is_weaker"),
    [
        ({"invariants": ["(x)>0", "(x)>0"]}, True, False),
        ({"invariants": ["x > 0", "x > 1"]}, False, False),
        ({"invariants": ["x > 1"]}, False, True),
        ({"expect": {"x": 1}}, False, True),
        ({"expect": {"x": 1, "z": 1}}, False, True),
        ({"expect": {"x": 1, "y": 1, "z": 1}}, False, False),
        ({"params": {"a": True}}, False, True),
        ({"params": {}}, False, True),
        ({"env": ["KEY"]}, False, True),
    ],
)
def test_which_changes_to_a_case_count(change, is_same, is_weaker):
    keys = {"expect": {"x": 1, "y": 1}, "invariants": ["x > 0"], "params": {"a": 1}}
    case, entry = case_of(**keys | change), entry_of(**keys)
    assert (is_same_spec(case, entry), bool(weakenings(case, entry))) == (is_same, is_weaker)


@pytest.mark.parametrize(
    ("band", "pasted", "old", "is_same"),
    [
        ("3", True, (3, 3, 3), True),
        ("3", False, (3, 3, 3), False),
        ("3.0", True, (3, 3, 3), False),
        ("3", True, (4, 4, 4), False),
        ({"value": "3", "abs": 1}, True, (3, 3, 3), False),
        ("0.0", False, (0, 0, 0), True),
    ],
)
@pytest.mark.parametrize("format", [1, 2])
def test_only_what_format_1_read_as_exact_may_widen_unasked(band, pasted, old, is_same, format):
    case = case_of(expect={"x": "0.5"})
    (number,) = case_of(expect={"x": band}).numbers
    value, half = number.band.value, Decimal(5).scaleb(number.band.value.as_tuple().exponent - 1)
    printed = number.band._replace(low=value - half, high=value + half)
    band = printed if isinstance(band, str) else number.band
    vars(case)["numbers"] = (number._replace(band=band, printed=printed, pasted=pasted),)
    numbers = {"x": AcceptedNumber(*map(Decimal, old), old[0])}
    entry = LockEntry("a.yaml", dict(case.setup), numbers, libraries=None if format == 1 else {})
    assert is_same_spec(case, entry) == (is_same and format == 1)


@pytest.mark.parametrize(
    ("gone", "value", "invariant", "said"),
    [
        ("", 1, "x > 0", ""),
        ("abc", 1, "x > 0", "a, b, c"),
        ("abcdef", 1, "x > 0", "a, b, c, d, e, 1 more"),
        ("a", -1, "x > 0", ""),
        ("a", 1, "x > -1", ""),
    ],
)
def test_results_that_left_an_invariant_that_still_holds(gone, value, invariant, said):
    entry = entry_of(results=dict.fromkeys(["x", *gone], AcceptedResult(1)), invariants=["x > 0"])
    found = vanished_results(judged(record({"x": value}), invariants=[invariant]), entry)
    assert [each.text for each in found] == (
        [f"the invariants no longer cover {said}"] if said else []
    )


@pytest.mark.parametrize(
    ("old", "new", "note"),
    [
        (TEN, TEN | {"abs": 3}, "widened 3x since it was first accepted, from (9 to 11) to (7 to 13)"),
        (TEN, TEN | {"value": 20}, ""),
        (TEN, {"min": 9}, "widened since"),
        (10, TEN, "widened since"),
        ({"min": 9}, {"min": 8}, "widened since"),
        ({"min": 9}, {"min": 10}, ""),
        ({"min": 9}, {"min": 8, "max": 12}, "widened since"),
        (10, {"is": math.nan}, ""),
        (OURS, OURS | {"ours": TEN | {"abs": 2}}, "widened 2x"),
    ],
)  # fmt: skip
def test_a_band_that_has_grown_is_noted(old, new, note):
    case, entry = case_of(expect={"x": new}), entry_of(expect={"x": old})
    notes = growth_notes(case, entry, Lock())
    assert [note in each for each in notes] == ([True] if note else [])
    assert bool(first_band(case.numbers[0], [entry])) == bool(note)


@pytest.mark.parametrize(("count", "rest"), [(5, []), (7, ["and 2 more bands were widened"])])
def test_only_the_first_bands_that_grew_are_named(count, rest):
    old, new = ({f"x{n}": TEN | {"abs": width} for n in range(count)} for width in (1, 2))
    assert growth_notes(case_of(expect=new), entry_of(expect=old), Lock())[5:] == rest


@pytest.mark.parametrize(
    "damage",
    [
        {"low": "NaN"},
        {"high": "NaN"},
        {"published": "NaN"},
        {"ours": ["1", "NaN"]},
        {"first": ["NaN", "1"]},
        {"computed": None},
        {"computed": math.nan, "sd": 1},
        {"sd": math.inf},
        {"unknown": 1},
        None,
    ],
)
def test_a_lock_whose_numbers_could_never_drift_is_damaged(damage):
    lock = {"format": 3, **msgspec.to_builtins(Lock({"a": entry_of(expect={"x": TEN})}))}
    lock["cases"]["a"]["numbers"]["x"] |= damage or {}
    lock["cases"]["a"]["results"] = {"y": {"computed": 1 if damage else math.nan}}
    with pytest.raises(LockError, match="is damaged"):
        parse_lock(json.dumps(lock).encode(), "it")


@pytest.mark.parametrize(
    "text", ["[]", '{"format": 0, "cases": {}}', '{"format": "3", "cases": {}}']
)
def test_a_lock_of_no_known_format_is_damaged(text):
    with pytest.raises(LockError, match="no known `format`"):
        parse_lock(text.encode(), "it")


def test_a_lock_has_one_line_for_each_fact_and_is_not_rewritten_for_its_line_ends(tmp_path):
    numbers = {"é": AcceptedNumber(None, Decimal(0), Decimal(1), 0.5)}
    setup = {"z": {"b": 1, "a": 2}, "a": 1}
    entry = LockEntry("<<<<<<<", setup, numbers, ["a", "b"], libraries={"b": "1", "a": "2"})
    history = {"imports": [Reason("Why.", ["b"], [("x band", "1")])], "z": [Reason("Gone.")]}
    lock, path = Lock({"imports": entry}, {"z": "Gone."}, history), tmp_path / "repro.lock"
    assert write_lock(path, lock)
    assert (
        '    "imports": {\n      "file": "<<<<<<<",\n'
        '      "setup": {\n        "a": 1,\n        "z": {"a": 2, "b": 1}\n      },\n'
        '      "numbers": {\n'
        '        "é": {"computed": 0.5, "high": "1", "low": "0", "published": null}\n      },\n'
        '      "invariants": [\n        "a",\n        "b"\n      ],\n'
        '      "libraries": {"a": "2", "b": "1"},\n      "history": [\n'
        '        {"excused": ["b"], "reason": "Why.", "replaced": [["x band", "1"]]}\n      ]\n    },\n'
    ) in path.read_text(encoding="utf-8")
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert not write_lock(path, lock)
    assert b"\r\n" in path.read_bytes() and read_lock(path) == lock


@pytest.mark.parametrize(
    ("band", "drift", "new", "is_improvement"),
    [
        (TEN, {}, 10.5, False),
        (TEN | {"better": "higher"}, {}, 10.5, True),
        (TEN | {"better": "higher"}, {}, 9.5, False),
        (TEN, {"drift": {"better": "lower"}}, 9.5, True),
        (TEN, {"drift": {"better": "lower"}}, 10.5, False),
    ],
)
def test_only_a_move_the_better_way_is_an_improvement(band, drift, new, is_improvement):
    keys = {"expect": {"x": band}, **drift}
    (move,) = moves(judged(record({"x": new}), **keys), entry_of(**keys))
    assert move.is_improvement == is_improvement


@pytest.mark.parametrize(("new", "count"), [(21.9, 0), (22.1, 1)])
def test_a_result_that_only_invariants_use_may_move_by_a_tenth(new, count):
    entry = entry_of(
        results={"x": AcceptedResult(20), "gone": AcceptedResult(1)}, invariants=["x > 0"]
    )
    assert len(moves(judged(record({"x": new}), invariants=["x > 0"]), entry)) == count


def test_a_check_by_is_that_has_become_a_number_has_not_moved():
    entry = entry_of(None, expect={"x": {"is": True}})
    assert moves(judged(record({"x": 10}), expect={"x": TEN}), entry) == []


@pytest.mark.parametrize(
    ("change", "is_same"), [({"env": ["KEY"]}, True), ({"params": {"a": 1}}, False)]
)
def test_format_1_knew_all_of_the_setup_but_env(change, is_same):
    entry = msgspec.structs.replace(entry_of(expect={"x": 1}), libraries=None)
    assert is_same_spec(case_of(expect={"x": 1}, **change), entry) == is_same


def test_format_1_brings_its_reasons_into_the_history():
    cases = {
        name: {"file": "a", "setup": {}, "reason": why} for name, why in [("a", "A."), ("b", "")]
    }
    lock = parse_lock(
        json.dumps({"format": 1, "cases": cases, "removed": {"c": "C."}}).encode(), ""
    )
    assert lock.history == {"a": [Reason("A.")], "c": [Reason("C.")]}
    with pytest.raises(NewerLock):
        parse_lock(b'{"format": 4}', "")


def test_every_reason_is_told_with_what_it_excused():
    case, reasons = (
        case_of(expect={"x": 1}),
        [Reason("A"), Reason("B", ["b"]), Reason("C", list("cde"))],
    )
    notes = growth_notes(case, entry_of(expect={"x": 1}), Lock(history={case.name: reasons}))
    assert notes == [f"accepted because: {end}" for end in ("A", "B (b)", "C (c, and 2 more)")]


@pytest.mark.parametrize(
    ("old", "new", "paired"),
    [
        ({"a": 1}, {"b": 2}, {"b": 1}),
        ({"a": 1, "b": 2}, {"a": 2, "b": 1}, {"a": 2, "b": 1}),
        ({"a": 1, "b": 2}, {"b": 3}, {"b": 2, "a": 1}),
        ({"a": 1, "b": 2}, {"a": 2}, {"a": 2, "a, as it was": 1}),
        ({"a": 1}, {"a": 1, "b": 1}, {"a": 1}),
    ],
)
def test_quotes_pair_with_those_accepted_by_number_then_by_name_then_in_order(old, new, paired):
    start = 'x in paper.md: "'
    case = case_of(expect=new)
    quote = Quote("x", "paper.md", None, "", "", "")
    vars(case)["numbers"] = tuple(
        n._replace(name=start + n.name, quote=quote) for n in case.numbers
    )
    numbers = {start + name: number for name, number in entry_of(expect=old).numbers.items()}
    entry = LockEntry("a.yaml", {}, numbers | entry_of(expect={"plain": 9}).numbers)
    found = with_current_names(case, entry).numbers
    assert {n.removeprefix(start): a.published for n, a in found.items()} == paired | {"plain": 9}


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"drift": {"abs": "0.01"}}, []),
        ({"drift": {"abs": 1}}, ['drift changed from nothing to {"abs": "1"}']),
        ({"drift": {"abs": 1}, "protocol": "p"}, ['drift changed from nothing to {"abs": "1"}']),
    ],
)
def test_only_a_looser_drift_is_a_weakening(change, said):
    assert weakenings(case_of(expect={"x": TEN}, **change), entry_of(expect={"x": TEN})) == said


def test_the_order_of_parameters_is_no_change():
    case = case_of(expect={"x": 1}, params={"a": 1, "b": 2})
    assert is_same_spec(case, entry_of(expect={"x": 1}, params={"b": 2, "a": 1}))


def test_a_spread_that_has_gone_is_no_move():
    keys = {"expect": {"x": TEN}}
    assert moves(judged(record({"x": 10}), **keys), entry_of(sd=1, replicates=5, **keys)) == []


def test_a_result_that_was_constant_may_move_by_chance():
    keys = {"expect": {"x": {"min": -99}}, "replicates": 3, "drift": {"abs": 0}}
    assert moves(judged(replicated(x=[10, 11, 12]), **keys), entry_of(sd=0, **keys)) == []
    verdict = judged(replicated(x=[11] * 3, y=range(3)), **keys)
    assert moves(verdict, entry_of(sd=1, **keys)) == []


def test_a_check_by_is_has_no_drift_to_loosen():
    keys = {"expect": {"x": {"is": True}}}
    assert not looser_drift(case_of(**keys, drift={"rel": 1}), entry_of(None, **keys))


def test_better_is_part_of_a_number_even_where_it_opens_no_end():
    case, entry = case_of(expect={"x": TEN | {"better": "higher"}}), entry_of(expect={"x": TEN | {"better": "higher"}})  # fmt: skip
    entry.numbers["x"] = msgspec.structs.replace(entry.numbers["x"], better="")
    assert not is_same_spec(case, entry)


def test_a_removed_number_is_told_with_what_it_had_to_be():
    entry = entry_of(expect={"x": 1, "y": TEN, "z": {"is": math.nan}})
    ends = [change.rpartition("was ")[2] for change in weakenings(case_of(expect={"x": 1}), entry)]
    assert ends == ["9 to 11", "NaN"]
