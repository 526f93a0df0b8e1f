"""Factor metrics on a long (date, asset_id) panel, held in a pandas or a polars frame."""

from repro.panel.forward_returns import compute_forward_return
from repro.panel.hit_rate import directional_hit_rate
from repro.panel.information_coefficient import ic
from repro.panel.pair_accuracy import directional_pair_accuracy
from repro.panel.premium import fama_macbeth
from repro.panel.quantiles import quantile_spread
from repro.panel.result import MetricResult
from repro.panel.sampling import sample_non_overlapping
from repro.panel.synthetic import make_cs_panel
from repro.panel.top_bottom import k_spread

__all__ = [
    "MetricResult",
    "compute_forward_return",
    "directional_hit_rate",
    "directional_pair_accuracy",
    "fama_macbeth",
    "ic",
    "k_spread",
    "make_cs_panel",
    "quantile_spread",
    "sample_non_overlapping",
]
