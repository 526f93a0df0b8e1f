"""A table that a source makes only when it is built is listed, and so keeps a paper from green."""

import pytest

from repro.paper.reading import read_papers

PIPES = "Table 1: Soils\n\n| | Mean |\n|---|---|\n| Clay | 1.25 |\n\n"
TABULAR = (
    r"\begin{table}\caption{Soils}\begin{tabular}{lr} & Mean\\ Clay & 1.25\end{tabular}\end{table}"
)
ROWS = r" & Mean & N \\ Loam & 0.37 & 48 \\ Sand & 0.81 & 52 \\"


def tables(tmp_path, name, text):
    path = tmp_path / name
    path.write_text(text)
    (paper,) = read_papers([(name, path)])
    assert not paper.fault
    return [table.unreadable for table in paper.tables]


def latex(body, preamble=""):
    return f"{preamble}\n\\begin{{document}}\n{TABULAR}\n{body}\n\\end{{document}}\n"


@pytest.mark.parametrize(
    "more",
    [
        "{{< include _results.qmd >}}",
        r"\input{results}",
        "```{r}\nknitr::kable(fit)\n```",
        "```{python}\n#| tbl-cap: Fits\nfit\n```",
        "```{r, child='results.Rmd'}\n```",
    ],
)
def test_markdown_that_brings_in_a_table_is_listed(tmp_path, more):
    read, unbuilt = tables(tmp_path, "paper.qmd", f"{PIPES}{more}\n")
    assert not read
    assert unbuilt.endswith("give the built paper")


@pytest.mark.parametrize(
    "more",
    [
        "Write `{{< include x >}}` for that.",
        "<!-- \\input{old} -->",
        "```r\nknitr::kable(fit)\n```",
        "```{r, include=FALSE}\nknitr::kable(fit)\n```",
        "```{r}\nplot(fit)\n```",
    ],
)
def test_markdown_that_prints_no_table_is_not(tmp_path, more):
    assert tables(tmp_path, "paper.qmd", f"{PIPES}{more}\n") == [""]


def test_a_table_of_dashes_with_no_caption_is_a_table_of_the_paper(tmp_path):
    text = "Some text.\n\nSoil    Mean\n-----  -----\nClay    1.25\nLoam    0.37\n"
    assert tables(tmp_path, "paper.md", text) == [""]


@pytest.mark.parametrize(
    ("body", "preamble"),
    [
        (r"\pgfplotstabletypeset{fit.csv}", ""),
        (r"\csvautotabular{fit.csv}", ""),
        (r"\includepdf{tables.pdf}", ""),
        (r"\begin{table}\caption{Fits}\csvautotabular{fit.csv}\end{table}", ""),
        (r"\ctable[caption=Fits]{lrr}{}{\FL & Mean & N \ML Loam & 0.37 & 48 \LL}", ""),
        (
            rf"\begin{{fits}}{ROWS}\end{{fits}}",
            r"\newenvironment{fits}{\begin{tabular}{lrr}}{\end{tabular}}",
        ),
    ],
)
def test_latex_that_builds_a_table_is_listed_once(tmp_path, body, preamble):
    read, unbuilt = tables(tmp_path, "paper.tex", latex(body, preamble))
    assert not read
    assert unbuilt


@pytest.mark.parametrize(
    "body",
    [
        r"\[\begin{pmatrix} 1 & 0 & 2 \\ 0 & 1 & 3 \end{pmatrix}\]",
        r"\begin{align*} a &= 1 \\ b &= 2 \\ c &= 3 \end{align*}",
        r"Smith \& 2 others \& 3 more \\",
        r"% \csvautotabular{old.csv}",
    ],
)
def test_formulas_and_comments_are_not(tmp_path, body):
    assert tables(tmp_path, "paper.tex", latex(body)) == [""]
