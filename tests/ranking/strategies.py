"""Random rankings, and helpers for the slow oracles that read them."""

from typing import NamedTuple

from hypothesis import settings
from hypothesis import strategies as st

from repro.ranking import combine

fewer = settings(max_examples=settings().max_examples // 2)
fewest = settings(max_examples=settings().max_examples // 6)


class Poll(NamedTuple):
    rankings: list
    confidence: list
    counts: list

    def weighted_tiers(self):
        for ranking, confidence, count in zip(*self, strict=True):
            yield tiers(ranking), confidence * count

    def completed(self):
        """With the items that each ranking leaves out as a final tie."""
        rests = [set(self.items()) - set(members(ranking)) for ranking in self.rankings]
        whole = [[*r, rest] if rest else r for r, rest in zip(self.rankings, rests, strict=True)]
        return self._replace(rankings=whole)

    def items(self):
        return sorted({item for ranking in self.rankings for item in members(ranking)})


def tiers(ranking):
    return [sorted(tier) if isinstance(tier, set) else [tier] for tier in ranking]


def members(ranking):
    return [item for tier in tiers(ranking) for item in tier]


def relabel(ranking, rename):
    return [set(map(rename, tier)) if isinstance(tier, set) else rename(tier) for tier in ranking]


@st.composite
def rankings(draw, items=7):
    labels = draw(st.permutations(range(items)))[: draw(st.integers(1, items))]
    groups = [[labels[0]]]
    for label in labels[1:]:
        if draw(st.integers(0, 3)) == 3:
            groups[-1].append(label)
        else:
            groups.append([label])
    return [set(group) if len(group) > 1 else group[0] for group in groups]


@st.composite
def polls(draw, items=7):
    rows = st.tuples(rankings(items), st.integers(5, 100).map(lambda c: c / 100), st.integers(1, 4))
    return Poll(*map(list, zip(*draw(st.lists(rows, min_size=1, max_size=6)), strict=True)))


def score(poll, method="thurstone", unranked="unknown", **options):
    """Score any poll, although few are connected or have a finite Plackett-Luce estimate."""
    prior = 0.5 if method == "plackett_luce" else None
    return combine(
        *poll, method=method, unranked=unranked, disconnected="allow", prior=prior, **options
    )
