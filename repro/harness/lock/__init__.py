"""The lock, and the gate that holds a registry to it."""
