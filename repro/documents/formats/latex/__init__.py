"""Read LaTeX: its source, its text and its tables."""
