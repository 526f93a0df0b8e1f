"""A table is found where the program laid out its numbers in quite another way."""

import random

import pytest

from tests.paper.locate.scenes import csv, markdown, results

WORDS = ["Rain", "Slope", "Frost", "Potash", "Lime", "Depth", "Wind", "Shade", "Clay"]


def intervals(rng):
    """Draw an estimate and the ends of its interval for each word, with two decimals."""
    centres = (rng.uniform(-0.3, 0.3) for _ in WORDS)
    return [
        [f"{c + d:.2f}" for d in (0, -rng.uniform(0.1, 0.3), rng.uniform(0.1, 0.3))]
        for c in centres
    ]


def long_scene(seed, is_printed=True):
    """Return a paper with a column for each group, and a file with its rows in another order."""
    rng = random.Random(seed)
    groups = {"north": intervals(rng), "south": intervals(rng)}
    shown = groups if is_printed else {name: intervals(rng) for name in groups}
    rows = [
        [word, *("{} [{}, {}]".format(*each[n]) for each in shown.values())]
        for n, word in enumerate(WORDS)
    ]
    lines = [
        ",".join([f"v{chr(97 + n)}", name, *each[n]])
        for n in rng.sample(range(len(WORDS)), len(WORDS))
        for name, each in groups.items()
    ]
    text = "\n".join(["term,site,estimate,conf.low,conf.high", *lines, ""])
    return markdown("1: Gradients", ["Upland", "Coast"], rows), {"tidy.csv": text}


@pytest.mark.parametrize("seed", range(4))
def test_a_long_table_in_another_order_is_found(seed):
    (cells,) = results(*long_scene(seed))
    assert list(cells.values()) == ["agrees"] * 54


@pytest.mark.parametrize("seed", range(4))
def test_a_long_table_of_other_numbers_is_not(seed):
    (cells,) = results(*long_scene(seed, is_printed=False))
    assert set(cells.values()) == {"not_found"}


def sparse_scene(seed, is_printed=True):
    """Return a paper that shows two short terms of five fits, and a log of twenty fits."""
    rng = random.Random(seed)
    fits = [
        [(rng.uniform(0.1, 0.9), rng.uniform(0.1, 0.5)) for _ in range(8)]
        for _ in range(20 if is_printed else 25)
    ]
    log = "\n".join(
        f"> summary(m{n})\n     Estimate Std. Error\n"
        + "".join(f"v{chr(97 + k)}   {b:8.5f}   {se:8.5f}\n" for k, (b, se) in enumerate(terms))
        for n, terms in enumerate(fits[:20])
    )
    rows = [
        [word, *("{:.2f} ({:.2f})".format(*terms[k]) for terms in fits[-5:])]
        for k, word in enumerate(WORDS[:2])
    ]
    header = [f"({n})" for n in range(1, 6)]
    return markdown("1: Effects", header, rows), {"run.Rout": log}


@pytest.mark.parametrize("seed", range(4))
def test_a_few_terms_of_each_fit_are_found_together(seed):
    (cells,) = results(*sparse_scene(seed))
    assert list(cells.values()) == ["agrees"] * 20


@pytest.mark.parametrize("seed", range(4))
def test_a_few_terms_of_other_fits_are_not(seed):
    (cells,) = results(*sparse_scene(seed, is_printed=False))
    assert set(cells.values()) == {"not_found"}


def pieces_scene(rng, slip=0):
    """Return a table of counts, and a log in which each two of its rows are a tabulation."""
    counts = [[rng.randrange(100, 500), rng.randrange(100, 500)] for _ in range(24)]
    log = "".join(
        f"> table(v{n}, y)\n    right wrong\n"
        + "".join(f"{k}     {a}   {b}\n" for k, (a, b) in zip("pq", counts[n:], strict=False))
        + "\n"
        for n in range(0, len(counts), 2)
    )
    shown = [[word, str(a), str(b)] for word, (a, b) in zip(WORDS[:8], counts[6:], strict=False)]
    shown[3][2] = str(int(shown[3][2]) + slip)
    return markdown("1: Answers", ["Hit", "Miss"], shown), {"run.Rout": log}


@pytest.mark.parametrize("seed", range(4))
def test_a_table_made_of_many_tabulations_is_found(seed):
    (cells,) = results(*pieces_scene(random.Random(seed)))
    assert list(cells.values()) == ["agrees"] * 16


def test_a_wrong_number_among_the_tabulations_does_not_agree():
    (cells,) = results(*pieces_scene(random.Random(0), slip=30))
    assert cells["Miss[Potash]"] != "agrees"
    assert list(cells.values()).count("agrees") >= 14


def test_the_tabulations_of_another_sample_are_not_taken():
    (paper, _), (_, files) = (pieces_scene(random.Random(seed)) for seed in (0, 1))
    assert set(results(paper, files)[0].values()) == {"not_found"}


def test_a_row_called_p_need_not_hold_p_values():
    rows = [["N", "12.41", "387"], ["P", "3.172", "74"], ["K", "27.93", "115"]]
    files = {"soil.csv": csv(["Content", "Plots"], rows)}
    (cells,) = results(markdown("1: Soil", ["Content", "Plots"], rows), files)
    assert list(cells.values()) == ["agrees"] * 6


def test_a_like_heading_with_another_number_places_no_column():
    rng = random.Random(0)
    rows = [[word, *(f"{rng.uniform(1, 2):.3f}" for _ in range(2))] for word in WORDS]
    near = [[word, f"{float(b) + 0.02:.3f}", a] for word, a, b in rows]
    files = {"rates.csv": csv(["Yield index smoothed (12%)", "Yield index (2%)"], near)}
    (cells,) = results(markdown("1: Rates", ["Yield index 2%", "Yield index 15%"], rows), files)
    assert sorted(cells.values()) == ["agrees"] * 9 + ["not_found"] * 9
