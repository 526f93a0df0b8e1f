"""Turn a grid of boxes into labelled cells. `cells.to_table` does it, in these steps.

1. `sections` tells titles and headers from the body, by the rules in `headers`.
2. `label_columns` chooses the columns that label rows, and `columns` names the others.
3. `body` groups the rows into `entries`: each has its labels, its estimates and their errors.
4. `roles` reads each box as numbers, with what `legends` says that brackets and stars mean.
5. `misreads` lists results that were taken for headings, and `ignoring` drops what a spec names.
"""
