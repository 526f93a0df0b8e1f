import pytest

from repro.studies import factrix, petersen


def test_the_worked_example_gives_what_factrix_gives():
    results = factrix.all_metrics(n_assets=12, n_dates=160, seed=2024, horizon=5, k=3)
    assert results["pair_accuracy"] == factrix.pair_accuracy(12, 160, 2024, 5)
    assert results["pair_accuracy"].value == 1036 / 2046
    assert results["ic"].stat == pytest.approx(0.3513895808459687, abs=1e-12)
    assert results["k_spread"].stat == pytest.approx(0.3166317246585484, abs=1e-12)
    assert (results["hit_rate"].value, results["hit_rate"].n_obs) == (0.5, 372)


def test_petersens_slope_and_error(outside_data):
    result = petersen.fama_macbeth(outside_data / "pinned/petersen/test_data.txt", lags=3)
    assert result.value == pytest.approx(1.035586, abs=5e-7)
    assert result.metadata["std_error"] == pytest.approx(0.025883, abs=5e-7)
