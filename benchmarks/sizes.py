"""Print how often each test rejects a true null at 5%, as rows of the manual's table."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from repro import panel, pricing, ranking, stats

SAMPLES = 2000
METRICS = ["ic", "k_spread", "quantile_spread", "directional_hit_rate", "fama_macbeth"]


def ragged_panel(rng: np.random.Generator, dates: int = 120, assets: int = 40) -> pd.DataFrame:
    """Assets list, delist and have gaps. Returns have fat tails and a common shock."""
    date, asset = np.divmod(np.arange(dates * assets), assets)
    first, stop = rng.integers(0, 40, assets), rng.integers(80, 130, assets)
    returns = rng.standard_t(5, len(date)) + rng.normal(size=dates)[date]
    columns = {"date": date, "asset_id": asset, "factor": rng.normal(size=len(date))}
    listed = (first[asset] <= date) & (date < stop[asset]) & (rng.random(len(date)) > 0.05)
    return pd.DataFrame(columns | {"forward_return": returns})[listed]


def p_values(rng: np.random.Generator) -> Iterator[tuple[str, str, float]]:
    """Draw one sample for each test, and yield the test, the sample and the p-value."""
    for dates, rho in [(120, 0), (120, 0.2), (1000, 0), (1000, 0.2), (1000, 0.5)]:
        shocks = rng.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], dates + 50).T
        test = pricing.sharpe_diff_test(*lfilter([1], [1, -rho], shocks)[:, 50:] + 0.1, horizon=1)
        yield "`sharpe_diff_test`", f"{dates:,} dates, autocorrelation {rho}", test.p_value
    returns = rng.standard_t(5, 240)
    test = pricing.clark_west_test(returns, rng.normal(size=240), 0 * returns, horizon=1)
    yield "`clark_west_test`", "240 dates, fat tails", test.p_value
    factors = rng.normal(0.5, 1, (120, 3))
    returns = factors @ rng.normal(size=(3, 10)) + rng.normal(size=(120, 10))
    yield "`grs_test`", "120 dates, 10 assets, 3 factors", stats.grs_test(returns, factors).p_value
    scores = rng.normal(size=(20, 5))
    friedman = ranking.friedman_test(scores, better="higher")
    yield "`friedman_test`, chi-square", "20 data sets, 5 methods", friedman.p_value
    yield "`friedman_test`, F", "20 data sets, 5 methods", friedman.f_p_value
    yield "`signed_rank_test`", "20 data sets", ranking.signed_rank_test(*scores.T[:2]).p_value
    data = ragged_panel(rng)
    for name in METRICS:
        yield f"`{name}`", "120 dates, 40 assets, ragged", getattr(panel, name)(data).p_value


def main() -> None:
    rng, rejections = np.random.default_rng(0), defaultdict(int)
    for _ in range(SAMPLES):
        for test, sample, p_value in p_values(rng):
            rejections[test, sample] += p_value < 0.05
    for (test, sample), count in rejections.items():
        print(f"| {test} | {sample} | {count / SAMPLES:.1%} |")


if __name__ == "__main__":
    main()
