"""Read the tables and sentences of papers and of programs' output.

A table is read in two steps, and `reading` has the entry points. First a module of `formats` lays
it out as a `tables.grid.Grid` of boxes. Then `tables.cells.to_table` turns any grid into the
labelled cells of a `tables.table.Table`. `prose` reads running text, and `numbers` is the grammar
of printed numbers that all of them share.
"""
