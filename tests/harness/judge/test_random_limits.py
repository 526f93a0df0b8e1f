"""The intervals and limits for random results, against their formulas."""

import math

import numpy as np
import pytest
from scipy import optimize, stats

from repro.harness.judge import resampling
from repro.harness.judge.draws import joint_fault, predict
from repro.harness.judge.intervals import confidence_intervals, resampled_means
from repro.harness.judge.replicates import Replicates
from repro.harness.results.values import NAN, Other, printed
from tests.harness.judging import judged, replicated


def bell(count, mean=0.0, sd=1.0):
    """Return evenly spaced quantiles of a normal, with exactly this mean and sd."""
    points = stats.norm.ppf((np.arange(count) + 0.5) / count)
    return (mean + sd * points / points.std(ddof=1)).tolist()


def normal(*shape):
    return np.random.default_rng(0).normal(size=shape)


@pytest.mark.parametrize("sign", [1, -1])
def test_an_interval_is_student_s_on_the_short_side_and_hall_s_on_the_long(sign):
    column = np.exp(bell(50, sd=0.5))
    sample = np.column_stack([sign * column, np.ones(50)])
    t, error = stats.t.ppf(1 - 0.01 / 4, 49), stats.sem(column)
    skew = (stats.zscore(column, ddof=1) ** 3).mean() / math.sqrt(50)
    hall = optimize.brentq(
        lambda u: u + skew * u**2 / 3 + skew**2 * u**3 / 27 + skew / 6 + t, -99, 0
    )
    low, high = confidence_intervals(sample, 0.99)
    ends = sorted(sign * (column.mean() + error * np.array([-t, -hall])))
    np.testing.assert_allclose([low, high], [[ends[0], 1], [ends[1], 1]], 1e-5)


@pytest.mark.parametrize(("count", "columns"), [(3, 1), (4, 6), (19, 2)])
def test_resampled_means_follow_student_s_distribution(count, columns):
    sample = normal(count, columns)
    means = resampled_means(sample, 100_000, np.random.default_rng(0))
    t = (means[:, 0] - sample[:, 0].mean()) / stats.sem(sample[:, 0])
    np.testing.assert_allclose(
        np.quantile(t, [0.05, 0.95]), stats.t.ppf([0.05, 0.95], count - 1), 0.03
    )


@pytest.mark.parametrize(("count", "status"), [(19, "inconclusive"), (20, "passed")])
def test_twenty_replicates_vouch_for_the_range_of_a_rare_event(count, status):
    results = replicated(x=[1.0] + [0.0] * (count - 1))
    assert judged(results, replicates=count, invariants=["x >= 0"]).status == status


@pytest.mark.parametrize("at_once", [1500, 4_000_000])
@pytest.mark.parametrize(
    ("chance", "status"),
    [(0.995, "passed"), (0.98, "inconclusive"), (0.02, "inconclusive"), (0.005, "failed")],
)
def test_an_invariant_is_decided_at_the_case_s_level(monkeypatch, at_once, chance, status):
    monkeypatch.setattr(resampling, "_VALUES_AT_ONCE", at_once)
    x = bell(10, stats.t.ppf(chance, 9) / math.sqrt(10))
    assert (
        judged(replicated(x=x, zero=[0] * 10), replicates=10, invariants=["x > zero"]).status
        == status
    )


def test_one_unsure_row_makes_an_invariant_inconclusive():
    results = replicated(**{"x[a]": bell(10, 9), "x[b]": bell(10, 0.1)})
    assert judged(results, replicates=10, invariants=["x > 0"]).status == "inconclusive"


def test_an_invariant_on_constants_is_decided_in_decimal():
    results = replicated(x=bell(10, 9), a=[0.1] * 10)
    assert judged(results, replicates=10, invariants=["x > 0", "a + 0.2 == 0.3"]).status == "passed"


@pytest.mark.parametrize("mean", [[0.5, -0.5, 0.5, 0], [-3, -3, 3, 0]])
@pytest.mark.parametrize("shared", [0, 0.3, 2])
def test_the_limits_on_a_draw_come_from_leaving_each_replicate_out(mean, shared):
    noise = normal(39, 5)
    sample = (noise[:, :4] + shared * noise[:, 4:]) * [0.5, 1, 2, 0] + mean
    varying = sample[:, :3]
    others = [np.delete(varying, n, axis=0) for n in range(39)]
    z = np.array([(row - rest.mean(0)) / rest.std(0, ddof=1) for row, rest in zip(varying, others, strict=True)])  # fmt: skip
    shifts = np.column_stack([z.mean(1), (z * np.sign(varying.mean(0))).mean(1)])
    reach = stats.norm.ppf(1 - 0.1 / 6)
    scales = stats.norm.ppf(0.95) * np.maximum(shifts.std(0), 3**-0.5)
    edge = sorted(np.column_stack([abs(z) / reach, abs(shifts) / scales]).max(1))[35]
    found = predict(sample, 0.9)
    widths = edge * reach * sample.std(0, ddof=1)
    np.testing.assert_allclose(found[:2], [sample.mean(0) - widths, sample.mean(0) + widths])
    np.testing.assert_allclose(found.shift_limits, edge * scales)


@pytest.mark.parametrize(
    ("signs", "words"),
    [([1, 1], "above our"), ([-1, -1], "below our"), ([1, -1], "further from"), ([-1, 1], "nearer to")],
)  # fmt: skip
@pytest.mark.parametrize(("nearest", "is_fault"), [(0.98, False), (1.02, True)])
def test_numbers_err_the_same_way_only_if_their_whole_bands_do(signs, words, nearest, is_fault):
    sample = normal(99, 2) / 3 + [10, -10]
    limit = predict(sample, 0.99).shift_limits[int(signs[0] != signs[1])]
    step = limit * sample.std(0, ddof=1) * signs
    lows, highs = np.sort([sample.mean(0) + step * nearest, sample.mean(0) + step * 1.5], axis=0)
    fault = joint_fault(sample, lows, highs, 0.99)
    assert words in fault if is_fault else not fault


@pytest.mark.parametrize(
    ("column", "low", "high", "is_fault"),
    [
        (bell(100, sd=1e4), 2, 3, True),
        (bell(100, sd=1e4), 2, 3.3, False),
        (bell(100, sd=1e4), -3.3, -2, False),
        (bell(100, sd=1e4), 0, 0, False),
        (bell(100, sd=1e4), 0.2, 0.3, True),
        ([*bell(99, sd=1e4)], 2, 3, False),
        ([3, *bell(98, sd=1e5), -1e3], 2, 3, False),
        ([4, *bell(99, 1e5, 3e4)], 2, 3, False),
        ([-4, *bell(99, -1e5, 3e4)], 2, 3, False),
        ([4, *bell(99, 1e5, 6e4)], 2, 3, True),
        (bell(100, 1e5, 4.5e4), 2, 3, False),
        (bell(100, -1e5, 4.5e4), -3, -2, False),
    ],
)
def test_a_number_is_too_small_for_our_spread_only_if_no_run_would_be_so_small(
    column, low, high, is_fault
):
    sample = np.column_stack([column, normal(len(column))])
    fault = joint_fault(sample, [low, 1.5], [high, 1.5], 0.99)
    assert ("spread far too widely" in fault) == is_fault


@pytest.mark.parametrize(("numbers", "shared"), [(1, 0), (2, 0), (3, 0), (20, 0), (6, 2)])
@pytest.mark.parametrize(("share", "is_fault"), [(0.98, True), (1.02, False)])
def test_numbers_are_too_near_our_means_if_far_nearer_than_any_run(
    numbers, shared, share, is_fault
):
    noise = normal(99, numbers + 1)
    varying = (noise[:, 1:] + shared * noise[:, :1]) * 3 + 50
    squares = (stats.zscore(varying, ddof=1) ** 2).mean(1)
    margin = max(2, (99 * 0.05 * 0.01) ** (-1 / np.clip(2 / squares.var(), 1, numbers)))
    sample = np.column_stack([varying, np.ones(99)])
    step = share * math.sqrt(squares.min()) / margin * sample.std(0, ddof=1)
    fault = joint_fault(sample, sample.mean(0) - step, sample.mean(0), 0.99)
    assert ("spread far too widely" in fault) == is_fault


@pytest.mark.parametrize(
    ("published", "status"),
    [("12.5", "passed"), ("7.5", "passed"), ("13.0", "failed"), ("7.0", "failed"), ({"value": 13, "abs": "0.5"}, "passed")],
)  # fmt: skip
def test_a_draw_may_lie_as_far_as_our_replicates_do(published, status):
    results = replicated(x=bell(99, 10))
    verdict = judged(results, replicates=99, published_as="draw", expect={"x": published})
    assert verdict.status == status
    assert 12.5 < verdict.numbers[0].band.high < 13


def test_a_draw_is_inconclusive_if_one_replicate_alone_differs():
    results = replicated(x=[1.5] + [0.5] * 98)
    verdict = judged(results, replicates=99, published_as="draw", expect={"x": 7})
    assert verdict.status == "inconclusive"


def test_a_joint_fault_fails_just_the_random_numbers_that_had_passed():
    columns = dict(zip("abcde", (normal(5, 99) + 10).tolist(), strict=True))
    expect = dict.fromkeys("abcd", "12.0") | {"e": "20.0", "flag": {"is": math.nan}}
    results = replicated(**columns, flag=[NAN] * 99)
    verdict = judged(results, replicates=99, published_as="draw", expect=expect)
    ends = [(c.status, "the same way" in c.message) for c in verdict.numbers]
    assert ends == [("failed", True)] * 4 + [("failed", False), ("passed", False)]


def test_a_constant_beside_a_random_result_is_a_draw():
    results = replicated(x=bell(99), n=[5] * 99)
    assert judged(results, replicates=99, published_as="draw", expect={"n": 5}).status == "passed"


@pytest.mark.parametrize(
    ("column", "mean"),
    [
        ([1, 2, 6], 3),
        ([1, printed("2.0"), 6], 3),
        ([1, printed("2", bound="<"), 6], Other("object", "only a bound in replicate 1")),
        ([NAN, NAN, NAN], NAN),
        ([NAN, NAN, 1], Other("object", "NaN in replicate 0")),
        ([1, None, 1], Other("object", "missing in replicate 1")),
        ([1e308, -1e308, 0], Other("object", "too large to average")),
    ],
)
def test_the_mean_of_replicates(column, mean):
    assert Replicates([{} if x is None else {"x": x} for x in column]).values == {"x": mean}


@pytest.mark.parametrize(
    ("x", "other", "in_blocks", "how"),
    [
        ([0.5] * 16, range(16), False, "all 16 replicates are identical"),
        ([1] * 16, range(16), False, ""),
        ([1] * 16, [2] * 16, False, "all 16 replicates are identical"),
        ([0.5, 1] * 8, range(16), True, "the replicates repeat after every 2"),
        ([0.5, 1] * 8, range(16), False, ""),
        ([0.5, 1] * 7 + [0.5, 2], range(16), True, ""),
    ],
)
def test_replicates_that_repeat_one_another(x, other, in_blocks, how):
    replicates = Replicates([{"x": a, "other": b} for a, b in zip(x, other, strict=True)])
    assert replicates.repetition(["x"], in_blocks).partition(",")[0] == how


def test_identical_replicates_are_an_error_under_an_invariant_too():
    assert judged(replicated(x=[0.5] * 5), replicates=5, invariants=["x > 0"]).status == "error"


def test_a_spread_has_its_quartiles():
    verdict = judged(replicated(x=[0, 1, 2, 3, 8]), replicates=5, expect={"x": {"min": -99}})
    assert verdict.numbers[0].spread.quantiles == (0, 1, 2, 3, 8)


@pytest.mark.parametrize(("band", "status"), [("10.0", "inconclusive"), ({"min": 9}, "passed")])
def test_a_mean_passes_only_with_its_whole_interval(band, status):
    assert judged(replicated(x=bell(20, 10)), replicates=20, expect={"x": band}).status == status


def test_a_dispute_stands_only_if_the_interval_is_clear_of_the_published_band():
    band = {"value": "10.5", "disputed": "It is 10.", "ours": {"min": 9, "max": "10.6"}}
    verdict = judged(replicated(x=bell(20, 10, 0.8)), replicates=20, expect={"x": band})
    assert verdict.status == "inconclusive"


@pytest.mark.parametrize("other", [bell(5), [NAN] * 5])
def test_replicates_with_no_number_to_check_do_not_repeat(other):
    results = replicated(x=[NAN] * 5, other=other)
    assert judged(results, replicates=5, expect={"x": {"is": math.nan}}).status == "passed"


def test_a_checked_number_that_never_varies_is_an_error_though_others_do():
    verdict = judged(replicated(x=[0.5] * 5, y=bell(5)), replicates=5, expect={"x": "0.5"})
    assert verdict.status == "error" and "draw from `rng` alone" in verdict.message


def test_replicates_in_hand_may_alternate():
    results = replicated(x=[0.5, 0.6] * 8)
    assert judged(results, replicates=16, expect={"x": {"min": 0}}).status == "passed"


def test_a_number_that_failed_alone_does_not_fail_the_rest():
    results = replicated(x=bell(99, 10), y=(normal(99) + 10).tolist())
    verdict = judged(results, replicates=99, published_as="draw", expect={"x": "11.0", "y": "50.0"})
    assert [check.status for check in verdict.numbers] == ["passed", "failed"]


@pytest.mark.parametrize(("count", "rank"), [(9, 9), (10, 10), (19, 18), (20, 19)])
def test_the_band_of_one_number_is_at_the_rank_of_one_more_run(count, rank):
    x = normal(count)
    scores = [
        abs(x[n] - np.delete(x, n).mean()) / np.delete(x, n).std(ddof=1) for n in range(count)
    ]
    found = predict(x[:, None], 0.9)
    assert found.high[0] == pytest.approx(x.mean() + sorted(scores)[rank - 1] * x.std(ddof=1))
    assert np.isinf(found.shift_limits).all()
