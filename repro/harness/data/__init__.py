"""The data that a spec declares, and its downloads."""
