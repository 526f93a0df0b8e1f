"""Tables and sentences of papers and of programs' output.

Each format has one module, which turns a file into grids (`grid.py`). `cells.to_table` turns any
grid into labelled cells (`table.py`), and `reading.py` has the entry points.
"""
