import re

import numpy as np
import pytest

from repro import ReferenceResult
from repro.harness.judge.cases import judge
from repro.harness.judge.intervals import confidence_intervals, prediction_band
from repro.harness.judge.replicates import Replicates
from repro.harness.results.flatten import flatten
from repro.harness.spec.bands import decimal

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
TRIALS = 2000
# Three standard errors above 1% in so many trials.
MOST_WRONG = 0.01 + 3 * (0.01 * 0.99 / TRIALS) ** 0.5


@pytest.mark.parametrize("numbers", [1, 10])
@pytest.mark.parametrize("law", LAWS)
def test_a_true_draw_is_outside_the_band_at_most_once_in_a_hundred(law, numbers):
    rng, wrong = np.random.default_rng(0), 0
    for _ in range(TRIALS):
        sample = LAWS[law](rng, (100, numbers))
        low, high = prediction_band(sample[1:], 0.99)
        wrong += not ((low <= sample[0]) & (sample[0] <= high)).all()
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
    sample = np.random.default_rng(0).normal(size=(199, 3))
    others = (np.delete(sample, n, axis=0) for n in range(199))
    scores = [
        (abs(row - rest.mean(0)) / rest.std(0, ddof=1)).max()
        for row, rest in zip(sample, others, strict=True)
    ]
    _, high = prediction_band(sample, 0.99)
    np.testing.assert_allclose(high, sample.mean(0) + sorted(scores)[197] * sample.std(0, ddof=1))


def status(values, written, mode="mean"):
    case = ReferenceResult(
        source="s", expect={"x": written}, replicates=len(values), published_as=mode
    )
    replicates = Replicates(len(values))
    for index, value in enumerate(values):
        replicates.add(index, flatten({"x": float(value)}))
    return judge(case, replicates).checks[0].status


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
def test_a_constant_result_is_judged_exactly(mode):
    assert status([0.1] * 99, {"value": 0.1, "abs": 0}, mode) == "passed"
    assert status([0.1] * 99, "0.11", mode) == "failed"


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
        reference.check([{"x": 1}] * 19 + [{"y": 1}])
    with pytest.raises(AssertionError, match="a list of 20 results"):
        reference.check({"x": 1})


def test_a_crash_ends_the_remaining_replicates(project):
    project.write(
        "study.py",
        "import os\ndef f(rng):\n    print(file=open('calls', 'a'), flush=True)\n    os._exit(0)",
    )
    project.case("replicates: 500\nexpect: {x: 1}", run="study:f")
    assert project.repro("check", "--jobs=2").code == 1
    assert len((project.root / "calls").read_text()) < 10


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
