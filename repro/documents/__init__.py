"""Read the tables and sentences of papers and of programs' output.

A table is read in two steps, and `reading` has the entry points. First the module of its format
(`latex`, `html`, `markdown`, `docx`, `xlsx`, `delimited`, `spaced` or `pdf`) lays it out as a
`grid.Grid` of boxes. Then `cells.to_table` turns any grid into the labelled cells of a
`table.Table`: `sections` finds the headers, `columns` and `body` the labels, `printed` the numbers,
and `legends` what their brackets and stars mean.

`sentences` reads running text, and `pairing` pairs a paper's tables with a program's.
"""
