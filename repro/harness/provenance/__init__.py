"""What a run read, and whether any of it has changed since."""
