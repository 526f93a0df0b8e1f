"""Rank combination, beside choix, ranx, scipy, statsmodels, votelib and scikit-posthocs."""

import tempfile
import warnings
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.contest import Contest
from repro import ranking
from repro.readers import read_preflib, read_trec, write_trec

Shape = tuple[int, int, int, int]
"""Items, rankings, and the shortest and the longest ranking."""

SMALL = (20, 30, 4, 12)
USUAL = (250, 500, 5, 125)
TENFOLD = (250, 5_000, 5, 125)
WIDE = (2_500, 500, 50, 1_250)
GAMES = (500, 100_000, 2, 2)
LEAGUE = (20, 760, 2, 2)
HUGE = (100_000, 2_000, 1_000, 1_000)
SEASONS = (100, 10_000, 2, 2)
ELECTION = (30, 1_000, 30, 30)
FUSIONS = ("rrf", "borda", "combsum", "combmnz")


def describe(shape: Shape) -> str:
    items, count, shortest, longest = shape
    length = f"{longest:,}" if shortest == longest else f"{shortest} to {longest:,}"
    return f"{items:,} items, {count:,} rankings of {length}"


def draw(shape: Shape, seed: int) -> list[list[int]]:
    """Plackett-Luce rankings, with worths close enough that the estimate is finite."""
    items, count, shortest, longest = shape
    rng = np.random.default_rng(seed)
    worth = rng.normal(0, 0.7, items)
    lengths = rng.integers(shortest, longest + 1, count)
    subsets = (rng.choice(items, length, replace=False) for length in lengths)
    return [s[np.argsort(-worth[s] - rng.gumbel(size=len(s)))].tolist() for s in subsets]


def combining(method: str, shape: Shape, seed: int):
    return partial(ranking.combine, draw(shape, seed), method=method)


def combining_frame(shape: Shape, seed: int):
    rows = [{item: place for place, item in enumerate(row)} for row in draw(shape, seed)]
    return partial(ranking.combine, pd.DataFrame(rows))


def choix_ilsr(shape: Shape, seed: int):
    """Also checks that both sides find the same estimate."""
    import choix

    rankings = draw(shape, seed)
    fit = choix.ilsr_pairwise if shape[3] == 2 else choix.ilsr_rankings
    ours = ranking.combine(rankings, method="plackett_luce").sort_index().to_numpy()

    def call() -> None:
        assert abs(fit(shape[0], rankings) - ours).max() < 1e-6

    return call


def chain(rankings: list[list[int]]) -> pd.DataFrame:
    return ranking.build_markov_chain(ranking.build_graph(rankings))


def stationary(shape: Shape, seed: int):
    games = draw(shape, seed)
    return lambda: ranking.stationary_distribution(chain(games))


def choix_centrality(shape: Shape, seed: int):
    """The same job, games to the stationary distribution of a chain, with other edge weights."""
    import choix

    return partial(choix.rank_centrality, shape[0], draw(shape, seed))


def on_rankings(function, shape: Shape, seed: int):
    return partial(function, draw(shape, seed))


def on_chain(function, shape: Shape, seed: int):
    return partial(function, chain(draw(shape, seed)))


def reading(shape: Shape, seed: int):
    lines = [f"# ALTERNATIVE NAME {item}: Item {item}" for item in range(shape[0])]
    lines += [f"1: {','.join(map(str, row))}" for row in draw(shape, seed)]
    folder = tempfile.TemporaryDirectory()
    Path(folder.name, "poll.soi").write_text("\n".join(lines))
    return lambda: read_preflib(Path(folder.name, "poll.soi"))


def study(seed: int, **options):
    return partial(ranking.monte_carlo, seed=seed, **options)


def plotting(seed: int):
    from matplotlib.figure import Figure

    table = ranking.monte_carlo(seed=seed)
    return lambda: ranking.plot_study(table, Figure().add_subplot())


def ladder(method: str, seed: int):
    """20,000 items, each of which plays only the next: the hardest case for an iterative solver."""
    games = [[item, item + 1] for item in range(19_999)]
    games += [game[::-1] for game in games]
    counts = np.random.default_rng(seed).integers(1, 6, len(games))
    return partial(ranking.combine, games, counts=counts, method=method)


def schedule(shape: Shape, seed: int) -> pd.DataFrame:
    """Games with Poisson points and a home advantage. About one in nine is drawn."""
    teams, count, _, _ = shape
    rng = np.random.default_rng(seed)
    worth, home = rng.normal(0, 1, teams), rng.integers(teams, size=count)
    away = (home + rng.integers(1, teams, count)) % teams
    points = {
        "home_points": rng.poisson(7 + worth[home]),
        "away_points": rng.poisson(6 + worth[away]),
    }
    return pd.DataFrame({"home": home, "away": away, **points})


def design(games: pd.DataFrame) -> np.ndarray:
    """The matrix of games by teams that a regression needs."""
    unit = np.eye(games["home"].max() + 1)
    return unit[games["home"]] - unit[games["away"]]


def margins(games: pd.DataFrame) -> np.ndarray:
    return (games["home_points"] - games["away_points"]).to_numpy()


def rating(method: str, shape: Shape, seed: int):
    return partial(ranking.rate_games, schedule(shape, seed), method)


def statsmodels_rating(method: str, shape: Shape, seed: int):
    """Colley's ratings are a ridge regression of wins, which more rows turn into a plain one."""
    from statsmodels.api import OLS

    warnings.filterwarnings("ignore", "The design matrix is rank-deficient")  # As Massey's is.
    games = schedule(shape, seed)
    ours = ranking.rate_games(games, method).sort_index().to_numpy()

    def call() -> None:
        x, y = design(games), margins(games)
        if method == "colley":
            x = np.vstack([x, np.sqrt(2) * np.eye(shape[0])])
            y = np.append(np.sign(y) / 2, np.full(shape[0], np.sqrt(0.5)))
        assert abs(OLS(y, x).fit().params - ours).max() < 1e-6

    return call


def home_fit(draws: bool, shape: Shape, seed: int):
    games = schedule(shape, seed)
    games = games if draws else games[margins(games) != 0]
    sides = zip(games["home"].tolist(), games["away"].tolist(), margins(games), strict=True)
    results = [[a, b] if lead > 0 else [b, a] if lead < 0 else [{a, b}] for a, b, lead in sides]
    return partial(ranking.fit_plackett_luce, results, home=games["home"].tolist(), reference=0)


def statsmodels_home(shape: Shape, seed: int):
    """It has no Davidson ties, so it also stands, with an easier job, beside our fit with draws."""
    from statsmodels.api import Logit

    games = schedule(shape, seed)
    games, ours = games[margins(games) != 0], home_fit(False, shape, seed)()

    def call() -> None:
        x = design(games)
        x[:, 0] = 1  # The first team is the reference, so its column can hold the intercept.
        assert abs(Logit(margins(games) > 0, x).fit(disp=0).bse[0] - ours.bse["(home)"]) < 1e-6

    return call


def votelib_schulze(shape: Shape, seed: int):
    from votelib.convert import RankedToCondorcetVotes
    from votelib.evaluate.condorcet import Schulze

    votes = Counter(tuple(map(str, row)) for row in draw(shape, seed))
    return lambda: Schulze().evaluate(RankedToCondorcetVotes().convert(votes))


def accuracies(rows: int, methods: int, seed: int) -> pd.DataFrame:
    return pd.DataFrame(np.random.default_rng(seed).random((rows, methods)).round(3))


def friedman(rows: int, methods: int, seed: int):
    return partial(ranking.friedman_test, accuracies(rows, methods, seed), better="higher")


def scipy_friedman(rows: int, methods: int, seed: int):
    from scipy.stats import friedmanchisquare

    return partial(friedmanchisquare, *accuracies(rows, methods, seed).to_numpy().T)


def signed_rank(rows: int, seed: int):
    return partial(ranking.signed_rank_test, *accuracies(rows, 2, seed).to_numpy().T)


def scipy_wilcoxon(rows: int, seed: int):
    from scipy.stats import wilcoxon

    return partial(wilcoxon, *accuracies(rows, 2, seed).to_numpy().T, zero_method="zsplit")


def diagram(seed: int):
    from matplotlib.figure import Figure

    test = friedman(30, 10, seed)
    return lambda: ranking.plot_critical_difference(test(), ax=Figure().add_subplot())


def posthocs_diagram(seed: int):
    from matplotlib.figure import Figure
    from scikit_posthocs import critical_difference_diagram, posthoc_nemenyi_friedman

    table = accuracies(30, 10, seed)
    return lambda: critical_difference_diagram(
        table.rank(axis=1).mean(), posthoc_nemenyi_friedman(table), ax=Figure().add_subplot()
    )


def run_files(queries: int, depth: int, seed: int) -> tuple[tempfile.TemporaryDirectory, list[str]]:
    """Three systems' runs, which each retrieve half of a query's pool of documents."""
    rng, folder = np.random.default_rng(seed), tempfile.TemporaryDirectory()
    pools = [rng.choice(10**7, 2 * depth, replace=False) for _ in range(queries)]
    paths = [f"{folder.name}/{system}.txt" for system in range(3)]
    for path in paths:
        Path(path).write_text(
            "".join(
                f"{query} Q0 D{document} {rank} {30 / rank:.6f} system\n"
                for query, pool in enumerate(pools)
                for rank, document in enumerate(rng.permutation(pool)[:depth].tolist(), 1)
            )
        )
    return folder, paths


def trec(job: str, queries: int, depth: int, seed: int):
    folder, paths = run_files(queries, depth, seed)
    runs = [read_trec(path) for path in paths]
    if job == "read_trec":
        return lambda: read_trec(f"{folder.name}/0.txt")
    if job == "write_trec":
        return lambda: write_trec(runs[0], f"{folder.name}/out.txt")
    return partial(ranking.fuse, runs, job.removeprefix("fuse, "))


def ranx_trec(job: str, queries: int, depth: int, seed: int):
    """Its first call compiles, so that is made here, before the clock starts."""
    from ranx import Run, fuse

    folder, paths = run_files(queries, depth, seed)
    runs = [Run.from_file(path, kind="trec") for path in paths]
    call = {
        "read_trec": lambda: Run.from_file(f"{folder.name}/0.txt", kind="trec"),
        "write_trec": lambda: runs[0].save(f"{folder.name}/out.txt", kind="trec"),
        "fuse, rrf": lambda: fuse(runs, norm=None, method="rrf"),
        "fuse, borda": lambda: fuse(runs, norm=None, method="bordafuse"),
        "fuse, combsum": lambda: fuse(runs, norm="min-max", method="sum"),
        "fuse, combmnz": lambda: fuse(runs, norm="min-max", method="mnz"),
    }[job]
    call()
    return call


def contest(feature: str, shape: Shape, ours, peer_name="", peer=None, **targets) -> Contest:
    rival = partial(peer, shape) if peer else None
    size = describe(shape)
    return Contest(feature, size, partial(ours, shape), peer_name, rival, one_core=True, **targets)


def method(name: str, shape: Shape, *peer, **targets) -> Contest:
    return contest(f"combine, {name}", shape, partial(combining, name), *peer, **targets)


CONTESTS = [
    Contest("monte_carlo", "the post's 23 rows", study, max_seconds=0.15, one_core=True),
    Contest(
        "monte_carlo",
        "23 rows, biased, 4 methods, 10 worlds",
        partial(
            study, methods=["thurstone", "mean", "network", "rank_sum"], biased=True, worlds=10
        ),
        one_core=True,
    ),
    Contest("plot_study", "the post's 23 rows", plotting),
    *(method("thurstone", shape) for shape in (SMALL, USUAL, TENFOLD, GAMES)),
    method("thurstone", HUGE, max_seconds=10, max_mb=1000),
    contest("combine, thurstone, from a frame", USUAL, combining_frame),
    method("plackett_luce", SMALL, "choix ilsr_rankings", choix_ilsr),
    method("plackett_luce", USUAL, "choix ilsr_rankings", choix_ilsr, ratio=10),
    method("plackett_luce", TENFOLD, "choix ilsr_rankings", choix_ilsr, ratio=10),
    method("plackett_luce", LEAGUE, "choix ilsr_pairwise", choix_ilsr),
    method("plackett_luce", GAMES, "choix ilsr_pairwise", choix_ilsr),
    method("plackett_luce", HUGE),
    *(method("network", shape) for shape in (SMALL, USUAL, WIDE, GAMES)),
    *(method(name, shape) for name in ("mean", "rank_sum") for shape in (USUAL, TENFOLD)),
    contest("build_graph and build_markov_chain", USUAL, partial(on_rankings, chain)),
    contest("expected_visits", USUAL, partial(on_chain, ranking.expected_visits)),
    contest("random_walk", USUAL, partial(on_chain, ranking.random_walk)),
    *(
        contest(
            "stationary_distribution", shape, stationary, "choix rank_centrality", choix_centrality
        )
        for shape in (LEAGUE, GAMES)
    ),
    *(contest("read_preflib", shape, reading) for shape in (USUAL, GAMES)),
    *(
        Contest(f"combine, {name}", "a chain of 20,000 items", partial(ladder, name), one_core=True)
        for name in ("thurstone", "plackett_luce")
    ),
    *(method(name, USUAL) for name in ("borda", "rrf", "schulze")),
    method("schulze", ELECTION, "votelib Schulze", votelib_schulze),
    *(
        contest(
            f"combine, {name}={value}",
            USUAL,
            partial(on_rankings, partial(ranking.combine, **{name: value})),
            "choix ilsr_rankings",
            choix_ilsr,
        )
        for name, value in [("confidence", "learn"), ("unranked", "last")]
    ),
    *(
        contest(
            "fit_plackett_luce",
            shape,
            partial(on_rankings, ranking.fit_plackett_luce),
            "choix ilsr, with no errors",
            choix_ilsr,
        )
        for shape in (SMALL, USUAL, LEAGUE, GAMES)
    ),
    *(
        contest(feature, shape, partial(home_fit, draws), "statsmodels Logit", statsmodels_home)
        for feature, draws in [
            ("fit_plackett_luce, home", False),
            ("fit_plackett_luce, home and draws", True),
        ]
        for shape in (LEAGUE, SEASONS)
    ),
    *(
        contest(
            f"rate_games, {name}",
            shape,
            partial(rating, name),
            "statsmodels OLS",
            partial(statsmodels_rating, name),
        )
        for name in ("massey", "colley")
        for shape in (LEAGUE, SEASONS)
    ),
    *(
        Contest(
            "friedman_test",
            f"{rows:,} data sets, {methods} methods",
            partial(friedman, rows, methods),
            "scipy friedmanchisquare",
            partial(scipy_friedman, rows, methods),
            one_core=True,
        )
        for rows, methods in [(30, 5), (10_000, 20)]
    ),
    *(
        Contest(
            "signed_rank_test",
            f"{rows:,} data sets",
            partial(signed_rank, rows),
            "scipy wilcoxon",
            partial(scipy_wilcoxon, rows),
            one_core=True,
        )
        for rows in (30, 10_000)
    ),
    Contest(
        "plot_critical_difference",
        "30 data sets, 10 methods",
        diagram,
        "scikit-posthocs",
        posthocs_diagram,
    ),
    *(
        Contest(
            job,
            f"{queries:,} queries of {depth:,} documents",
            partial(trec, job, queries, depth),
            "ranx",
            partial(ranx_trec, job, queries, depth),
        )
        for job in ("read_trec", "write_trec", *(f"fuse, {name}" for name in FUSIONS))
        # ranx needs a minute for Borda's count on 200 queries of 1,000.
        for queries, depth in [(200, 100 if "borda" in job else 1_000), (5_000, 10)]
    ),
]
