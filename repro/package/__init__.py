"""A replication package as it was shipped: its steps, its software and its paths."""
