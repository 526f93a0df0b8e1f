"""A Monte Carlo study of how well each method recovers a known order."""
