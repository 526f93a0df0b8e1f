"""Turn a grid of boxes into a table of labelled cells."""
