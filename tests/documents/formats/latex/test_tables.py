import pytest

from repro.documents.reading import parse_grids, pick
from repro.documents.tables.cells import NoNumbers, to_table
from repro.readers.text import ReadError
from tests.documents.reading_helpers import doubts, named, saved
from tests.documents.writers import tabular


@pytest.mark.parametrize(
    ("source", "label"),
    [
        (r"fastText \cite{boj2016}", "fastText"),
        (r"\textcolor{blue}{Ours}", "Ours"),
        (r"\(R^2\)", "R2"),
        (r"$R^{2}$", "R^2"),
        (r"$\beta_{1}$", "beta_1"),
        (r"BERT$^\dagger$", "BERT*"),
        (r"Age\(\times\)Male", "Age×Male"),
        (r"\hspace{1em}Caf\'e \& bar", "Café & bar"),
        (r"\begin{tabular}[c]{@{}l@{}}Long\\ label\end{tabular}", "Long label"),
        (r"\makecell[l]{Long\\label}", "Long label"),
        (r"\cmidrule[0.25pt](l{0.5em} r{0.5em}){1-3} Size", "Size"),
        ("[1em]\nexper", "exper"),
        (r"\rowcolor{gray!20} \ours{}", "ours"),
        (r"\mine{4cm}{Size}", "Size"),
    ],
)
def test_a_latex_label_reads_as_it_prints(source, label):
    (grid,) = parse_grids(tabular(f"{source} & 0.53 \\\\\nlast & 1.5"))
    assert named(grid) == {f"v[{label}]": "0.53", "v[last]": "1.5"}


@pytest.mark.parametrize(
    "source",
    [
        "0.53% a comment\n",
        r"0.53\textsuperscript{3}",
        r"0.53$^{2}$",
        r"0.53\tnote{1}",
        r"0.53\footnote{See 2.}",
        r"\num[round-mode=none]{0.53}",
        r"\cellcolor[gray]{0.9}\bfseries 0.53\sym{**}",
        r"\phantom{0}0.53",
        r"\best{0.53}",
    ],
)
def test_latex_markup_never_joins_a_number(source):
    (cell,) = to_table(parse_grids(tabular(f"x & {source} \\\\"))[0]).cells
    assert (cell.printed, cell.unit) == ("0.53", "")


def test_latex_numbers_labels_and_notes():
    table = tabular("a & 1.5 (0.1)") + r"\caption{T}\label{tab:%s} Standard errors in parentheses."
    floats = [f"\\begin{{table}}{table % key}\\end{{table}}\n" for key in "ab"]
    appendix = r"\setcounter{table}{0}\renewcommand{\thetable}{A\arabic{table}}"
    grids = parse_grids(appendix.join(floats))
    assert [(grid.number, grid.label) for grid in grids] == [("1", "tab:a"), ("A1", "tab:b")]
    assert [(c.name, c.line) for c in to_table(pick(grids, "tab:b")).cells][1] == ("v_se[a]", 7)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (r"\def\a{\b\b}\def\b{\a}" + tabular(r"x & \a"), "may nest 20 deep"),
        (tabular("x & " + "{" * 2000 + "1" + "}" * 2000), "nested too deeply"),
        (tabular(r"x & \multicolumn{1"), "never closed"),
    ],
    ids=["loop", "nesting", "open"],
)
def test_latex_that_cannot_be_read(source, cause):
    with pytest.raises(ReadError, match=cause):
        parse_grids(source)


def document(*parts):
    return "\\begin{document}\n" + "\n".join(parts) + "\n\\end{document}"


def floated(body, caption="Wages"):
    return f"\\begin{{table}}\\caption{{{caption}}}{body}\\end{{table}}"


@pytest.mark.parametrize(
    "table",
    [
        floated(r"\includegraphics[width=3in]{t.png}"),
        floated(r"\begin{tabular}{c}\includegraphics{t.png}\end{tabular}"),
        r"\begin{center}\includegraphics{t.png}\captionof{table}{Wages}\end{center}",
        r"\begin{figure}\includegraphics{t.png}\captionof{table}{Wages}\end{figure}",
    ],
)
def test_a_table_that_is_a_picture_is_listed_and_counted(table):
    first, second = parse_grids(document(table, floated(tabular("a & 1.5"), "Hours")))
    assert [(grid.number, grid.caption) for grid in (first, second)] == [
        ("1", "Wages"),
        ("2", "Hours"),
    ]
    with pytest.raises(ReadError, match="it is a picture") as caught:
        to_table(first)
    assert not isinstance(caught.value, NoNumbers)


def test_a_panel_that_is_a_picture_is_unreadable():
    (grid,) = parse_grids(floated(tabular("a & 1.5") + r"\includegraphics{b.pdf}"))
    assert named(grid) == {"v[a]": "1.5"}
    assert [reason for _, reason in doubts(to_table(grid))] == ["it is a picture"]


def test_tables_with_captions_below_share_a_float():
    body = "".join(tabular(f"a & {n}.5") + f"\\caption{{T{n}}}" for n in (1, 2, 3))
    grids = parse_grids(f"\\begin{{table}}{body}\\end{{table}}")
    assert [(g.number, g.caption, named(g)["v[a]"]) for g in grids] == [
        (str(n), f"T{n}", f"{n}.5") for n in (1, 2, 3)
    ]


@pytest.mark.parametrize(
    "inclusion",
    [r"\variable{t.tex}", r"\let\estinput=\input \estinput{t}"],
    ids=["variable", "let"],
)
def test_other_commands_that_include_a_file(tmp_path, inclusion):
    (tmp_path / "t.tex").write_text(tabular("a & 1.5"))
    assert named(saved(tmp_path, "p.tex", document(floated(inclusion)))[0]) == {"v[a]": "1.5"}


def test_knitted_output_is_read_after_the_tables(tmp_path):
    output = "\\begin{verbatim}\n##   mean   sd\n## a 2.25 0.75\n\\end{verbatim}"
    grids = saved(tmp_path, "p.tex", document(output, floated(tabular("a & 1.5"))))
    assert [named(grid) for grid in grids] == [
        {"v[a]": "1.5"},
        {"mean[a]": "2.25", "sd[a]": "0.75"},
    ]
    assert pick(grids, None) is grids[0]
