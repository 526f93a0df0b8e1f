"""A text's format is told from its content."""

import pytest

from repro.documents.formats.any_text import MAX_TABLE, text_grids
from repro.documents.tables.grid import PICTURE
from repro.readers.text import ReadError
from tests.documents.formats.console.logs import numbers

KNITTED = """\
| | v |
|-|-|
| a | 1.5 |

Table: Means {#tbl-means}

```r
rate <- 0.25
mean(x)
```

```
## [1] 2.5
```

\\begin{table}
\\caption{Slopes}
\\begin{tabular}{lr}
 & w \\\\
b & 3.5 \\\\
\\end{tabular}
\\end{table}

![A figure](figure.png)

Some prose with 4.5 in it.

![Table 4: Shares](table.png)
"""


def test_knitted_markdown_mixes_tables_output_and_pictures():
    *read, picture = text_grids(KNITTED, ".md")
    assert [(grid.caption, numbers(grid)) for grid in read] == [
        ("Means", {"a @ v": "1.5"}),
        ("mean(x)", {"mean(x) @ value": "2.5"}),
        ("Slopes", {"b @ w": "3.5"}),
    ]
    assert (picture.number, picture.unreadable) == ("4", PICTURE)


def test_a_file_with_a_loose_statistic_above_a_table_is_a_log():
    grids = text_grids("Kappa: 0.67\n\n    mean   sd\nage 41.5 11.2\n", ".txt")
    assert numbers(*grids) == {"Kappa @ value": "0.67", "age @ mean": "41.5", "age @ sd": "11.2"}


@pytest.mark.parametrize(
    "text",
    [
        "         [1]   [2]\nage     41.5  11.2\n[1] Lee  1.5   2.5\n",
        "age    share  sd\n< 65    41.5  11.2\n> 65     1.5   2.5\n",
        "term,Estimate,Pr(>|t|)\na,41.5,11.2\nb,1.5,2.5\n",
    ],
)
def test_a_table_that_looks_a_little_like_a_log_is_read_whole(text):
    (grid,) = text_grids(text, "")
    assert sorted(numbers(grid).values()) == ["1.5", "11.2", "2.5", "41.5"]


def test_only_a_log_may_be_longer_than_a_table():
    padding = "\n" + " " * MAX_TABLE
    assert numbers(*text_grids("> mean(x)\n[1] 2.5" + padding, ".txt")) == {
        "mean(x) @ value": "2.5"
    }
    with pytest.raises(ReadError, match="2,000,000 characters"):
        text_grids("a,b\nx,1" + padding, ".csv")
