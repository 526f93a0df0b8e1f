"""Views: returns and features by date, as an estimator sees them."""
