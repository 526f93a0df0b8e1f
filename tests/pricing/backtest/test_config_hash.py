import os
import subprocess
import sys
from datetime import date
from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from repro.pricing import (
    ComparisonEntry,
    ShrunkMean,
    TimeSeriesView,
    WalkForwardSplitter,
    backtest_pricing,
    compare,
    config_hash,
)
from tests.pricing.samples import panel

AWKWARD = """config_hash(
    ShrunkMean(0.3), {"a", "b", "c", "d"}, {"y": object(), "x": np.arange(3)},
    np.random.default_rng(1), lambda x: x in {"p", "q", "r"}, pd.Series([1.0], ["a"]), np.mean,
)"""


class Slotted:
    __slots__ = ("penalty",)

    def __init__(self, penalty):
        self.penalty = penalty


def test_the_hash_is_the_same_in_another_process():
    setup = "import numpy as np, pandas as pd; from repro.pricing import ShrunkMean, config_hash"
    scope = {"__name__": "__main__"}
    exec(f"{setup}; found = {AWKWARD}", scope)
    command = [sys.executable, "-c", f"{setup}; print({AWKWARD})"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": "7"}, text=True)
    assert printed.strip() == scope["found"]


@pytest.mark.parametrize(
    "make",
    [
        lambda k: ShrunkMean(k / 4),
        lambda k: SimpleNamespace(inner=SimpleNamespace(_private=k)),
        lambda k: SimpleNamespace(lambda_=k),
        lambda k: SimpleNamespace(get_params=lambda: {"alpha": k}),
        lambda k: np.where(np.arange(5000) == 2500, k, 0),
        lambda k: pd.DataFrame({"a": [k]}),
        lambda k: pd.Series([0], [k]),
        lambda k: lambda x: x * k,
        lambda k: [None, lambda x: x + 1, lambda x: x + 2][k],
        lambda k: [None, np.mean, np.median][k],
        lambda k: [None, 1, "1"][k],
        lambda k: partial(round, ndigits=k),
        lambda k: date(2020, 1, k),
        np.random.default_rng,
        Slotted,
    ],
)
def test_a_parameter_counts_by_its_value(make):
    assert config_hash(make(1)) == config_hash(make(1)) != config_hash(make(2))


def test_key_order_fitted_state_and_cycles_do_not_disturb_it():
    assert config_hash({"a": 1, "b": np.float64(2)}) == config_hash({"b": 2.0, "a": 1})
    assert config_hash(SimpleNamespace(k=1, mean_=2)) == config_hash(SimpleNamespace(k=1))
    first, second = SimpleNamespace(), SimpleNamespace()
    first.owner, second.owner = first, second
    assert config_hash(first) == config_hash(second)


def test_results_carry_parameters_config_horizon_and_splitter():
    view = TimeSeriesView(panel())
    entries = [
        ComparisonEntry("a", ShrunkMean(0.1), view),
        ComparisonEntry("b", ShrunkMean(0.2), view),
        ComparisonEntry("c", ShrunkMean(0.2), view, config={"winsorised": True}),
    ]
    hashes = set(compare(entries, view)["config_hash"])
    for horizon, start in (1, 20), (1, 21), (2, 21):
        view = TimeSeriesView(panel(), horizon=horizon)
        hashes.add(backtest_pricing(ShrunkMean(0.2), view, WalkForwardSplitter(start)).config_hash)
    assert len(hashes) == 6
