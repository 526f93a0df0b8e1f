"""A package's software: what it declares or uses, and how that is installed."""
