"""The names of what a fitted model can do, as the `capability` column of the results gives them.

A model has `TO_PRICING` if it has the method `expected_returns`, `TO_WEIGHTS` if it has
`to_weights`, and `TO_FORECAST` if it has `forecast`.
"""

TO_PRICING = "to_pricing"
TO_WEIGHTS = "to_weights"
TO_FORECAST = "to_forecast"

METHODS = {TO_PRICING: "expected_returns", TO_WEIGHTS: "to_weights", TO_FORECAST: "forecast"}
