"""Carry out runs, each in a clean process, on this machine or on a cluster."""
