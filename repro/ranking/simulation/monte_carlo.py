"""The Monte Carlo study: how well does each method recover a known order?"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from repro.ranking.inputs.ballots import MAX_DENSE_ITEMS, Ballots, settle_ties
from repro.ranking.methods.combine import Scorer, scorer
from repro.ranking.simulation.market import Market, draw_experts, draw_market
from repro.stats import average_ranks
from repro.stats.arrays import Floats, Ints, whole_number

POST_RANKINGS = (
    *range(5, 30, 5),
    *range(30, 100, 10),
    *range(100, 200, 25),
    *range(200, 501, 50),
)


def monte_carlo(
    rankings: Sequence[int] = POST_RANKINGS,
    methods: Sequence[str] = ("rank_sum", "network"),
    *,
    biased: bool = False,
    worlds: int = 1,
    assets: int = 250,
    days: int = 252,
    confidence: tuple[float, float] = (0.01, 0.60),
    coverage: tuple[float, float] = (0.02, 0.50),
    seed: int | np.random.Generator | None = 42,
) -> pd.DataFrame:
    """Simulate experts, and measure how well each method recovers the true order from them.

    The defaults are those of the blog post "A Monte Carlo study of the 'Combination of Rankings'
    methods".

    Args:
        rankings: The numbers of experts to try. Each draws new experts.
        methods: The methods of `combine` to score.
        biased: Let each expert cover only neighbours in the true order.
        worlds: How many simulated markets to average over.
        assets: The number of assets in a market.
        days: The number of daily returns whose sum gives the true order.
        confidence: The range of an expert's confidence, which is uniform on whole percents.
        coverage: Likewise for the share of the assets that an expert ranks.
        seed: A seed or a numpy generator.

    Returns:
        Spearman correlations with the truth over the ranked assets, with a row for each number of
        rankings and a column for each method. Two methods also get `agreement`, their correlation
        with each other.
    """
    scorers = [scorer(method) for method in methods]
    _check_sizes(rankings, methods, worlds, assets, days)
    confidences = _percents(confidence, "confidence") / 100
    lengths = _percents(coverage, "coverage") * assets // 100
    if lengths[0] < 2:
        raise ValueError(f"a coverage of {coverage[0]} of {assets} assets is less than a pair")
    rng = np.random.default_rng(seed)
    columns = [*methods, "agreement"] if len(methods) == 2 else list(methods)
    total = np.zeros((len(rankings), len(columns)))
    for _ in range(worlds):
        market = draw_market(rng, assets, days)
        for row, count in enumerate(rankings):
            drawn = rng.choice(confidences, count), rng.choice(lengths, count)
            total[row] += _correlations(market, draw_experts(rng, market, *drawn, biased), scorers)
    return pd.DataFrame(total / worlds, pd.Index(rankings, name="rankings"), columns)


def _correlations(market: Market, ballots: Ballots, scorers: list[Scorer]) -> Floats:
    """Each method's Spearman correlation with the truth, then that of two with each other."""
    scores = [settle_ties(score(ballots)) for score in scorers]
    truth = market.truth[ballots.labels.to_numpy()]
    spearman = np.asarray(np.corrcoef(average_ranks(np.array([truth, *scores]))))
    return np.append(spearman[0, 1:], spearman[1, 2:] if len(scorers) == 2 else [])


def _percents(limits: tuple[float, float], name: str) -> Ints:
    """Every whole percent from one limit to the other."""
    low, high = (round(100 * limit, 9) for limit in limits)
    if not 1 <= low <= high <= 100 or low % 1 or high % 1:
        raise ValueError(f"{name} must be (low, high) in whole percents, 0.01 to 1, not {limits}")
    return np.arange(int(low), int(high) + 1)


def _check_sizes(
    rankings: Sequence[int], methods: Sequence[str], worlds: int, assets: int, days: int
) -> None:
    if not len(rankings) or not len(methods):
        raise ValueError("the study needs at least one number of rankings and one method")
    for count in rankings:
        whole_number(count, "a number of rankings")
    whole_number(worlds, "worlds")
    whole_number(assets, "assets", least=2)
    whole_number(days, "days", least=2)
    if assets > MAX_DENSE_ITEMS:
        raise ValueError(f"the study's dense covariance is limited to {MAX_DENSE_ITEMS:,} assets")
