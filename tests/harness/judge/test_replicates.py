import re
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest

from repro import ReferenceResult
from repro.harness.judge.cases import judge
from repro.harness.judge.draws import joint_fault, predict
from repro.harness.judge.intervals import confidence_intervals
from repro.harness.lock.drift import moves
from repro.harness.lock.entries import AcceptedNumber, LockEntry
from repro.harness.results.record import Record
from repro.harness.results.values import Attempt, Results
from repro.harness.spec.bands import decimal
from repro.harness.spec.case import Case, Drift

NOISY = """
def f(rng, shift=0, broken=-1):
    x = rng.normal(1 + shift)
    return {"x": float("nan") if rng.bit_generator.seed_seq.spawn_key == (broken,) else x}
"""
LAWS = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "correlated": lambda rng, shape: 0.3 * rng.normal(size=shape) + rng.normal(size=(shape[0], 1)),
    "skewed": lambda rng, shape: rng.exponential(size=shape) - 1,
    "heavy tails": lambda rng, shape: rng.standard_t(3, size=shape),
    "counts": lambda rng, shape: rng.poisson(3, size=shape) - 3.0,
}
TRIALS = 1500
# Three standard errors above 1% in so many trials.
MOST_WRONG = 0.01 + 3 * (0.01 * 0.99 / TRIALS) ** 0.5


def is_a_draw(published, sample):
    low, high, *_ = predict(sample, 0.99)
    is_inside = ((low <= published) & (published <= high)).all()
    return is_inside and not joint_fault(sample, published - 0.005, published + 0.005, 0.99)


@pytest.mark.parametrize("numbers", [1, 10])
@pytest.mark.parametrize("law", LAWS)
def test_a_true_draw_is_outside_the_band_at_most_once_in_a_hundred(law, numbers):
    rng, wrong = np.random.default_rng(0), 0
    for _ in range(TRIALS):
        sample = LAWS[law](rng, (100, numbers))
        wrong += not is_a_draw(sample[0], sample[1:])
    assert wrong / TRIALS <= MOST_WRONG


@pytest.mark.parametrize(("replicates", "numbers"), [(20, 1), (200, 10)])
@pytest.mark.parametrize("law", LAWS)
def test_a_true_mean_is_outside_the_interval_at_most_once_in_a_hundred(law, replicates, numbers):
    rng, wrong = np.random.default_rng(0), 0
    for _ in range(TRIALS):
        low, high = confidence_intervals(LAWS[law](rng, (replicates, numbers)), 0.99)
        wrong += not ((low <= 0) & (high >= 0)).all()
    assert wrong / TRIALS <= MOST_WRONG


def test_the_band_reaches_the_right_leave_one_out_score():
    sample = np.random.default_rng(0).normal(size=(199, 1))
    others = (np.delete(sample, n, axis=0) for n in range(199))
    scores = [
        (abs(row - rest.mean(0)) / rest.std(0, ddof=1)).max()
        for row, rest in zip(sample, others, strict=True)
    ]
    high = predict(sample, 0.99).high
    np.testing.assert_allclose(high, sample.mean(0) + sorted(scores)[197] * sample.std(0, ddof=1))


def status(values, written, mode="mean"):
    case = ReferenceResult(
        source="s", expect={"x": written}, replicates=len(values), published_as=mode
    )
    return verdict(case, [{"x": float(value)} for value in values]).numbers[0].status


def verdict(case, rows):
    return judge(case, [Record([Attempt(Results(row)) for row in rows])])


@pytest.mark.parametrize(("mode", "shift"), [("mean", 1.2), ("draw", 6)])
def test_true_code_passes_and_a_planted_shift_fails(mode, shift):
    rng, true, shifted = np.random.default_rng(0), [], []
    for _ in range(100):
        published = (
            str(decimal(round(rng.normal(10), 3))) if mode == "draw" else {"value": 10, "abs": 0.6}
        )
        true.append(status(rng.normal(10, size=100), published, mode))
        shifted.append(status(rng.normal(10 + shift, size=100), published, mode))
    assert true.count("passed") >= 96
    assert shifted.count("failed") >= 96


WOBBLE = [0.9, 1.1] * 10  # The 99% interval of its mean is 0.934 to 1.066.


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        ({"value": 1, "abs": 0.07}, "passed"),
        ({"value": 1, "abs": 0.06}, "inconclusive"),
        ({"min": 1.06}, "inconclusive"),
        ({"min": 1.07}, "failed"),
        ({"value": "2.0", "disputed": "No.", "ours": {"value": 1, "abs": 0.07}}, "disputed"),
        ({"value": "2.0", "disputed": "No.", "ours": {"value": 1, "abs": 0.06}}, "inconclusive"),
        ({"value": "2.0", "disputed": "No.", "ours": "1.5"}, "failed"),
    ],
)
def test_a_mean_passes_only_with_its_whole_interval_inside(written, wanted):
    assert status(WOBBLE, written) == wanted


@pytest.mark.parametrize("mode", ["mean", "draw"])
@pytest.mark.parametrize(("written", "wanted"), [("0.1", "passed"), ("0.11", "failed")])
def test_a_constant_beside_a_random_result_is_judged_exactly(mode, written, wanted):
    expect = {"c": {"value": written, "abs": 0}, "x": {"value": 50, "abs": 40}}
    case = ReferenceResult(source="s", expect=expect, replicates=99, published_as=mode)
    assert verdict(case, [{"c": 0.1, "x": n} for n in range(99)]).numbers[0].status == wanted


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("def f(rng):\n    np.random.seed(0)\n    return np.random.normal()", "are identical"),
        ("def f(rng): return {'value': 0.5, 'seconds': rng.random()}", "are identical"),
        ("np.random.seed(0)\ndef f(rng): return np.random.normal()", "repeat after every 5"),
    ],
)
def test_replicates_that_ignore_their_generator_are_an_error(project, body, cause):
    project.write("study.py", f"import numpy as np\n{body}")
    project.case("replicates: 100\nexpect: {value: {min: -9}}", run="study:f")
    outcome = project.repro("check")
    assert (outcome.code, cause in outcome.text) == (1, True)


def test_forked_runs_do_not_share_numpy_s_global_generator(project):
    project.write("study.py", "import numpy as np\ndef f(rng): return np.random.normal()")
    project.case("replicates: 5\nexpect: {value: {min: -99}}", run="study:f")
    assert project.repro("check", "--jobs=1").code == 0


@pytest.mark.parametrize(
    "fault",
    [lambda x: x + 1.2, lambda x: x * 1.12, lambda x: x.mean(0) + 30 * (x - x.mean(0))],
    ids=["all too high", "all too large", "exploded"],
)
def test_a_draw_fails_on_a_fault_that_no_one_number_shows(fault):
    rng, caught = np.random.default_rng(0), 0
    for _ in range(100):
        sample = rng.normal(size=(200, 30)) + np.tile([10, -10], 15)
        caught += not is_a_draw(sample[0], fault(sample[1:]))
    assert caught >= 97


def test_one_number_is_no_draw_from_a_vast_spread():
    assert status(np.random.default_rng(0).normal(-5e3, 5e4, 200), "3.14", "draw") == "failed"


@pytest.mark.parametrize("replicates", [3, 5])
def test_a_mean_of_few_normal_replicates_keeps_its_error_rate(replicates):
    rng = np.random.default_rng(0)
    intervals = (
        confidence_intervals(rng.normal(size=(replicates, 1)), 0.99) for _ in range(TRIALS)
    )
    assert sum(not low[0] <= 0 <= high[0] for low, high in intervals) / TRIALS <= MOST_WRONG


@pytest.mark.parametrize("replicates", [3, 5, 50])
def test_an_invariant_that_is_only_just_false_passes_at_most_once_in_a_hundred(replicates):
    case = ReferenceResult(source="s", invariants=["a > b"], replicates=replicates)
    rng, trials = np.random.default_rng(0), 600
    draws = rng.normal(size=(trials, replicates, 2)).tolist()
    statuses = [verdict(case, [{"a": a, "b": b} for a, b in rows]).status for rows in draws]
    assert statuses.count("passed") / trials <= 0.01 + 3 * (0.01 / trials) ** 0.5
    assert statuses.count("inconclusive") / trials > 0.95


@pytest.mark.parametrize(
    ("invariant", "wanted"),
    [
        ("a > b", "passed"),
        ("a < b", "failed"),
        ("rare >= 0", "passed"),
        ("close(a - b, 0.001, 1e-9)", "passed"),
        ("max(a, b) > log(exp(b)) and not any(sqrt(abs(a)) < 0)", "passed"),
    ],
)
def test_resampling_keeps_pairs_together_and_results_in_their_range(invariant, wanted):
    case = ReferenceResult(source="s", invariants=[invariant], replicates=50)
    noise = np.random.default_rng(0).normal(size=50).tolist()
    rows = [{"a": x + 0.001, "b": x, "rare": int(n == 0)} for n, x in enumerate(noise)]
    assert verdict(case, rows).status == wanted


@pytest.mark.parametrize("replicates", [3, 20])
def test_noise_that_obeys_no_seed_is_drift_at_most_once_in_a_hundred(replicates):
    case = ReferenceResult(
        source="s", expect={"x": {"value": 0, "abs": 1e3}}, replicates=replicates
    )
    case = replace(Case(**vars(case)), drift=Drift(abs=Decimal(0)))
    rng, trials, wrong, caught = np.random.default_rng(0), 600, 0, 0
    for old, new in rng.normal(size=(trials, 2, replicates)):
        accepted = AcceptedNumber(*case.numbers[0].band, old.mean(), sd=old.std(ddof=1))
        entry = LockEntry("a.yaml", dict(case.setup), {"x": accepted})
        wrong += bool(moves(verdict(case, [{"x": x} for x in new.tolist()]), entry))
        caught += bool(moves(verdict(case, [{"x": x + 40} for x in new.tolist()]), entry))
    assert wrong / trials <= 0.01 + 3 * (0.01 / trials) ** 0.5
    assert caught / trials > 0.97


def test_a_band_without_an_end_is_no_pass():
    assert status([0] * 98 + [1], "500", "draw") == "inconclusive"


def test_any_number_of_jobs_gives_the_same_verdict_and_another_seed_does_not(project):
    project.write("study.py", NOISY)
    project.case(
        "replicates: 200\nexpect: {x: {value: 1, abs: 0.5}}\ninvariants: [x > 0.5]", run="study:f"
    )
    first, *others = (
        project.cases("check", where) for where in ("--jobs=1", "--jobs=3", "--in-process")
    )
    assert first["a"]["status"] == "passed"
    assert others == [first, first]
    project.edit("references/a.yaml", "replicates", "seed: 1\nreplicates")
    assert project.cases()["a"]["checks"][0]["computed"] != first["a"]["checks"][0]["computed"]


def test_a_draw_is_reported_with_its_prediction_band(project):
    project.write("study.py", NOISY)
    project.case("replicates: 500\npublished_as: draw\nexpect: {x: 6.0}", run="study:f")
    (check,) = project.cases()["a"]["checks"]
    assert (check["status"], check["published"]) == ("failed", 6)
    assert [check["low"], check["high"]] == pytest.approx([1 - 2.58, 1 + 2.58], abs=0.5)


def test_inconclusive_is_red(project):
    project.write("study.py", NOISY)
    project.case("replicates: 20\nexpect: {x: 1.0}", run="study:f")
    outcome = project.repro("check")
    assert outcome.code == 1
    assert "INCONCLUSIVE" in outcome.text


def test_one_non_finite_replicate_fails_the_case(project):
    project.write("study.py", NOISY)
    project.case("replicates: 50\nparams: {broken: 17}\nexpect: {x: {min: -9}}", run="study:f")
    outcome = project.repro("check")
    assert outcome.code == 1
    assert "NaN in replicate 17" in outcome.text


def test_a_result_that_one_replicate_lacks_fails():
    reference = ReferenceResult(source="s", expect={"x": 1}, replicates=20)
    with pytest.raises(AssertionError, match="missing in replicate 19"):
        reference.check([{"x": n} for n in range(19)] + [{"y": 1}])
    with pytest.raises(AssertionError, match="a list of 20 results"):
        reference.check({"x": 1})


def test_a_crash_ends_the_remaining_replicates(project):
    project.program(
        "study.py",
        "import os\ndef f(rng):\n    print(file=open(OUTSIDE + '/calls', 'a'), flush=True)\n    os._exit(0)",
    )
    project.case("replicates: 500\nexpect: {x: 1}", run="study:f")
    assert project.repro("check", "--jobs=2").code == 1
    assert len((project.outside / "calls").read_text()) < 10


def test_calibrate(project):
    project.write("study.py", NOISY)
    project.case("replicates: 400\nexpect: {x: {value: 1, abs: 0.5}}", run="study:f")
    outcome = project.repro("calibrate", "a")
    assert outcome.code == 0
    assert "pass rate: 100% (20 passed)" in outcome.text
    _, _, down, up, needed = map(
        float, re.search(r"^x (.*)", outcome.text, re.MULTILINE)[1].split()
    )
    # By hand: 0.5 - (2.59 - 1.28) / 20 = 0.43, and ((2.63 + 2.33) / 0.5)^2 = 98.
    assert 0.33 < min(down, up) <= max(down, up) < 0.56
    assert 80 < needed < 150


def test_calibrate_refuses_too_many_runs(project):
    project.case("replicates: 100000\nexpect: {x: 1}")
    assert "over the limit of 2,000,000 runs" in project.repro("calibrate", "a", "--runs=21").text


def test_calibrate_needs_a_random_case(project):
    project.case("expect: {x: 1}", "fixed")
    assert "has no `replicates`" in project.repro("calibrate", "fixed").text
    assert "did you mean 'fixed'" in project.repro("calibrate", "fixd").text
