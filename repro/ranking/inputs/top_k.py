"""Detect top-k lists, in which leaving an item out is a vote against it."""

import numpy as np
from scipy.special import binom, chdtrc

from repro.ranking.inputs.ballots import Ballots
from repro.stats.arrays import Floats

_FEW_LISTS = 30
_LEAST_ITEMS = 8  # Among fewer, counts and places cannot show a pattern.


def refuse_top_k(ballots: Ballots) -> None:
    """Ask what a left-out item means, if the rankings look like top-k lists."""
    if looks_like_top_k(ballots):
        raise ValueError(
            "these rankings look like top-k lists: some items are listed more often than chance "
            'explains. Pass unranked="last" if a ranker left out the items that it liked less, '
            'or unranked="unknown" if it left out those that it did not see'
        )


def looks_like_top_k(ballots: Ballots) -> bool:
    """Whether the rankers seem to have listed their favourites, not the items that they saw.

    Any of three signs is enough:

    - The items that are listed most often are also placed highest within the lists.
    - Some items are listed far more often than others, and nothing else accounts for it: the
      rankers do not each cover a neighbourhood, and their orders do not contradict the counts.
      Noisy voters show only this sign, since their order within a short list is nearly random.
    - A few lists of one length lean both of those ways, though too little for either sign alone.

    Pairs are usually games, and winners may play on. So pairs must have uneven counts, and the
    second sign needs enough items, and enough games each, for an order to have shown.
    """
    if ballots.lengths.min() == ballots.size:
        return False
    listed = ballots.by_item(np.repeat(ballots.counts, ballots.lengths))
    if np.ptp(listed) <= 1e-9 * listed.max():
        return False
    uneven = _is_uneven(ballots, listed)
    correlation, orders_agree = _place_against_count(ballots, listed)
    # By chance, a correlation over n items has a standard deviation of 1 / √(n - 1).
    favourites_lead = correlation > max(0.25, 2.8 / (ballots.size - 1) ** 0.5)
    pairs = (ballots.lengths == 2).all()
    contradicted = orders_agree and correlation < (0.6 if pairs else 0.25)
    unexplained = uneven and not contradicted and not _is_local(ballots, listed)
    if pairs:
        enough = ballots.size >= _LEAST_ITEMS and bool(listed.mean() >= 8)
        return (favourites_lead and uneven) or (unexplained and enough)
    return favourites_lead or unexplained or _few_lists_lean(ballots, listed, correlation)


def _few_lists_lean(ballots: Ballots, listed: Floats, correlation: float) -> bool:
    """Whether a few lists of one length show both signs of top-k lists, in one test at about 5%.

    So few lists miss many of the items. The counts of the others are therefore held against a
    binomial distribution without its zeros, which spreads much less than the whole one.
    """
    voters, mean = round(ballots.counts.sum()), listed.mean()
    are_few = 3 <= voters <= _FEW_LISTS and (ballots.counts % 1 == 0).all()
    if not are_few or np.ptp(ballots.lengths) or ballots.size < _LEAST_ITEMS:
        return False
    times, chance = np.arange(1, voters + 1), mean / voters
    for _ in range(50):  # Find the chance of being listed that gives this mean count.
        chance = mean / voters * (1 - (1 - chance) ** voters)
    shares = binom(voters, times) * chance**times * (1 - chance) ** (voters - times)
    second, third, fourth = (np.average((times - mean) ** k, weights=shares) for k in (2, 3, 4))
    error = np.sqrt((fourth - second**2 - third**2 / second) / ballots.size)
    spread_z, place_z = (listed.var() - second) / error, correlation * (ballots.size - 1) ** 0.5
    return bool(place_z > 0 and (spread_z + place_z) / np.sqrt(2) > 1.64)


def _is_uneven(ballots: Ballots, listed: Floats) -> bool:
    """Whether the counts spread more than those of random subsets, by a fifth of their mean."""
    shares = ballots.lengths / ballots.size
    by_chance = ballots.counts @ (shares * (1 - shares))
    p_value = chdtrc(ballots.size - 1, (ballots.size - 1) * listed.var() / by_chance)
    level = 0.01 if ballots.size >= 10 else 0.001  # Among few items, a misreading costs less.
    return bool(p_value < level and listed.var() - by_chance > (listed.mean() / 5) ** 2)


def _place_against_count(ballots: Ballots, listed: Floats) -> tuple[float, bool]:
    """Correlate each item's mean place with the number of lists that hold it.

    Also returns whether the mean places differ by more than those of random orders would.
    """
    places, lengths = ballots.places()
    height = ballots.share_ties((lengths + 1) / 2 - places) / lengths
    counts = np.repeat(ballots.counts, ballots.lengths)
    total, noise = ballots.by_item(counts * height), ballots.by_item(counts * height**2)
    if not (placed := noise > 0).any():
        return 0.0, False
    orders_agree = chdtrc(placed.sum(), np.sum(total[placed] ** 2 / noise[placed])) < 1e-3
    # An item's weight levels off at about 20 lists, so that no one item decides.
    weights = listed / (listed + 20)
    x, y = (v - np.average(v, weights=weights) for v in (listed, total / listed))
    spread = np.sqrt((weights @ x**2) * (weights @ y**2))
    return float(weights @ (x * y) / spread) if spread else 0.0, bool(orders_agree)


def _is_local(ballots: Ballots, listed: Floats) -> bool:
    """Whether rarely listed items share their lists with one another, as neighbours do.

    In top-k lists they stand beside the favourites instead.
    """
    counts = np.repeat(ballots.counts, ballots.lengths)
    own = listed[ballots.items]
    own = own - np.average(own, weights=counts)
    products = ballots.by_ranking(own) ** 2 - ballots.by_ranking(own**2)
    between_companions = ballots.counts @ (products / np.maximum(ballots.lengths - 1, 1))
    return bool(between_companions > 0.03 * (counts @ own**2))
