"""The running text of a manuscript, and the numbers in it.

`reading.read_prose` turns a file of any format into a `prose.Prose`. `figures` reads the numbers in
its text, `finding` finds a quoted passage in it, and `statements` lists its sentences that state
a figure.
"""
