"""Finding a passage and its numbers in running text, in every format."""

import zipfile
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repro.documents.prose import prose as prose_module
from repro.documents.prose.finding import Searcher, placeholders
from repro.documents.prose.prose import Paragraph, Prose, arranged
from repro.documents.prose.reading import read_prose
from repro.documents.prose.statements import statements
from repro.readers.text import ReadError
from tests.documents.pdfs import PROSE, Paper
from tests.documents.writers import paragraph, word_document


def prose_of(text, tmp_path):
    return Prose(arranged([Paragraph(text, 1)]), (tmp_path / "paper.txt",))


def written(tmp_path, name, text):
    path = tmp_path / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_prose(path)


def taken(prose, passage):
    """Each placeholder's number, with its bound and its unit."""
    return [
        figure.bound
        + next(iter(figure.readings().values()), "?")
        + ("%" if figure.is_percent else f"*1e{figure.magnitude}" if figure.magnitude else "")
        for figure in Searcher(prose).find(passage).figures
    ]


@pytest.mark.parametrize(
    ("printed", "read"),
    [
        ("12.5", "12.5"),
        ("12.50.", "12.50"),
        (".05", ".05"),
        ("−2.5", "-2.5"),
        ("− 2.5", "-2.5"),
        ("–2.5", "-2.5"),
        ("(-2.5)", "-2.5"),
        ("—2.5", "2.5"),
        ("– 2.5", "-2.5"),
        ("\x002.5", "?"),
        ("€12, 600", "12600"),
        ("13, 000", "13000"),
        ("100, 200 or 300", "100"),
        ("+2.5", "2.5"),
        ("-$329", "-329"),
        ("$−329", "-329"),
        ("$6,165, or so", "6165"),
        ("1,237,750.5", "1237750.5"),
        ("1\u2009237\u202f750", "1237750"),
        ("1'237", "1237"),
        ("0,52", "0.52"),
        ("0·52", "0.52"),
        ("12.5%", "12.5%"),
        ("12.5\xa0%", "12.5%"),
        ("12.5 per cent", "12.5%"),
        ("3 percentage points", "3%"),
        ("3 percentiles", "3"),
        ("10–20%", "10%"),
        ("1.2 to 1.5 million", "1.2*1e6"),
        ("110M", "110*1e6"),
        ("4GB", "4"),
        ("2.5e-3", "2.5e-3"),
        ("2.5 × 10⁻³", "2.5e-3"),
        ("10^-3", "1e-3"),
        ("2^{10}", "?"),
        ("3.1.4", "?"),
        ("0.52***", "0.52"),
        ("0.52²", "0.52"),
    ],
)
def test_a_placeholder_takes_the_whole_number(tmp_path, printed, read):
    assert taken(prose_of(f"The gap is {printed}", tmp_path), "gap is {x}") == [read]


@pytest.mark.parametrize(
    ("text", "passage", "read"),
    [
        ("It fell by 12.5 units", "{x} units", ["12.5"]),
        ("It moved −2.5 units", "{x} units", ["-2.5"]),
        ("It moved −2.5 units", "moved −{x} units", ["-2.5"]),
        ("It moved 1 200 units", "{x} units", ["1200"]),
        ("the gap – 2.5 in all – is", "gap {x} in all", ["2.5"]),
        ("我们发现效应为-2.5个单位", "效应为{x}个", ["-2.5"]),
        ("on 5 H-1B visas", "on {x} H-1B visas", ["5"]),
        ("in the range 10–20 or so", "range {a}-{b}", ["10", "20"]),
        ("in the range −5–−3 or so", "range {a}-{b}", ["-5", "-3"]),
        ("a range of -5--3", "range of {a}-{b}", ["-5", "-3"]),
        ("the interval [0.12,0.34]", "interval [{a}, {b}]", ["0.12", "0.34"]),
        ("the interval [-0.12,-0.03]", "interval [{a}, {b}]", ["-0.12", "-0.03"]),
        ("F(1,27) = 4.5", "F({a}, {b}) = {c}", ["1", "27", "4.5"]),
        ("a score of 84.3 ± 0.2%", "score of {a} +/- {b}", ["84.3%", "0.2%"]),
        ("it rose in 2010 to 5%", "rose in {a} to {b}", ["2010", "5%"]),
        ("it holds (p < .001)", "holds (p < {p})", ["<.001"]),
        ("it retains ≥97% of it", "retains >= {x}", [">97%"]),
        ("The ﬁrm’s “eﬀect” was 3", 'the firm\'s "effect" was {x}', ["3"]),
        ("the naïve ef-\nfect is\n3", "naive effect is {x}", ["3"]),
        ("β is 3 and R² is 0.5", r"$\beta$ is {a} and $R^{2}$ is {b}", ["3", "0.5"]),
        ("as in the data.¹² It is 3", "the data. It is {x}", ["3"]),
        ("Column (1) has 3. Column (2) has 4.", "Column (2) has {x}", ["4"]),
        ("it is 12.5 percent of all", "is {x} percent of all", ["12.5%"]),
        ("it is 12.5 percent of all", "is {x}% of all", ["12.5%"]),
        ("it has 110M weights", "has {x}M weights", ["110*1e6"]),
        ("it has 110M weights", "has {x} weights", ["110*1e6"]),
    ],
)
def test_a_passage_is_found(tmp_path, text, passage, read):
    assert taken(prose_of(text, tmp_path), passage) == read


@pytest.mark.parametrize(
    ("text", "passage"),
    [
        ("It fell by 12.5 units", "by 1{x} units"),
        ("It fell by 12.5 units", "by {x}.5 units"),
        ("It fell by 12.5 units", "by {a}.{b} units"),
        ("in 110 firms it is 3", "10 firms it is {x}"),
        ("in 1.0 firms it is 3", "in 10 firms it is {x}"),
        ("at −1 it is 3", "at 1 it is {x}"),
        ("insignificant at 3", "significant at {x}"),
        ("it is 3 kilometres", "it is {x} kilo"),
        ("it holds (p < 0.05)", "holds (p = {p})"),
        ("a share of 1/3", "share of {x}"),
        ("1/3 of all", "{x} of all"),
        ("it is 1½ long", "it is {x}"),
        ("Table 3 gives 5", "Table 2 gives {x}"),
        ("it costs 1.2 billion", "costs {x} million"),
        ("it is 12.5 in all", "is {x}% in all"),
        ("the gap is large", "the gap is {x}"),
    ],
)
def test_a_passage_that_only_nearly_fits_is_missing(tmp_path, text, passage):
    with pytest.raises(ReadError, match="not there"):
        taken(prose_of(text, tmp_path), passage)


def test_a_passage_that_is_there_twice_names_both_places(tmp_path):
    prose = written(tmp_path, "a.txt", "The gap is 3.\n\n\nAgain, the gap\nis 3.")
    with pytest.raises(ReadError, match="twice or more, at line 1 and line 4"):
        taken(prose, "the gap is {x}")


def test_a_missing_passage_shows_the_nearest_text(tmp_path):
    prose = prose_of("The average price is now $6,165 in all.", tmp_path)
    with pytest.raises(ReadError, match=r"nearest text, at line 1, is .*price is now \$6,165"):
        taken(prose, "The average price is ${x}")


def test_the_braces_of_latex_are_no_placeholders():
    passage = r"\emph{mean} R^{2} x_{i} 6{,}165 \textbf{{a[x y]}} \approx{b} ${-c}$"
    assert placeholders(passage) == ["a[x y]", "b", "-c"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.decimals(-(10**7), 10**7, places=2), min_size=2, max_size=2),
    st.sampled_from(["", ",", "\u2009"]),
    st.sampled_from("-−–"),
    st.lists(st.sampled_from([" ", "\n", "  ", "\xa0"]), min_size=6, max_size=6),
)
def test_any_number_comes_back(tmp_path_factory, numbers, separator, minus, gaps):
    first, second = (f"{n:,}".replace(",", separator).replace("-", minus) for n in numbers)
    words = ["It", "went", "from", first, "down", "to"]
    text = "".join(word + gap for word, gap in zip(words, gaps, strict=True)) + second + "."
    prose = prose_of(text, tmp_path_factory.getbasetemp())
    assert list(map(Decimal, taken(prose, "from {a} down to {b}"))) == numbers


PASSAGE = "Table 2 shows that the mean effect is {a}, or {b}% of ${c}"
SOURCES = {
    "a.tex": r"""\documentclass{article}\newcommand{\effect}{$- 2.50$}\begin{document}
        Table~\ref{t:1} shows that the \emph{mean} % the mean effect is 9
        %
        effect\footnote{Of 7 runs.} is \effect, or \textbf{12.5}\,\% of \$6{,}165.
        \end{document}""",
    "b.tex": r"""Table 2 shows that the mean effect is \num{-2.50}, or \SI{12.5}{\percent}
        of \$6\,165.""",
    "a.md": "# Results\x1b\n\n> [Table 2](#t2) shows that the *mean*\n> effect[^1] is $-2.50$, or\n"
    "> **12.5%** of $6,165.\n",
    "a.html": "<div>Intro<p>Table&nbsp;2 shows that the <i>mean</i> ef&shy;fect<sup>1</sup> is\n"
    "&minus;2.<b>50</b>, or 12.5% of $6,165.</p></div>",
    "a.txt": "\ufeffTable 2 shows that the mean ef-\r\nfect is -2.50, or 12.5 % of $6,165.\r\n",
    "a.docx": word_document(
        "<w:p><w:r><w:t>Table 2 shows that the mean effect is −2.</w:t></w:r>"
        "<w:del><w:r><w:t>99</w:t></w:r></w:del><w:r><w:t>50, or 12.5% of $6,165.</w:t></w:r></w:p>"
    ),
}


@pytest.mark.parametrize("name", SOURCES)
def test_one_passage_fits_every_format(tmp_path, name):
    assert taken(written(tmp_path, name, SOURCES[name]), PASSAGE) == ["-2.50", "12.5%", "6165"]


def test_a_sentence_goes_on_over_a_page_of_a_pdf(tmp_path):
    paper = Paper(tmp_path / "a.pdf").text(*[PROSE] * 5, "Table 2 shows that the mean ef-")
    paper.canvas.showPage()
    paper.at(72, 720).text("fect is -2.50, or 12.5% of $6,165 in all of these.", *[PROSE] * 5)
    paper.canvas.save()
    prose = read_prose(paper.path)
    assert taken(prose, PASSAGE) == ["-2.50", "12.5%", "6165"]
    assert [prose.where(each.figures[0].start) for each in statements(prose)] == ["page 2"]


@pytest.mark.parametrize(
    ("name", "source", "passage"),
    [
        ("a.tex", r"As \citet{a} say, \textbf{it is $12.5\%$}", None),
        ("a.tex", r"it is \(R^2 = 12.5\%\)", None),
        ("a.md", "[it](http://example.org/7) is **12.5%**", None),
        ("a.html", "it <b>is</b>&nbsp;12.5%", None),
        ("a.tex", r"\begin{table}\caption{It is 12.5\%}\end{table}", "it is {x}"),
        ("a.tex", r"So\footnote{It is 12.5\%.} and", "it is {x}"),
        ("a.tex", r"\parskip=2pt So $\rho=12.5\%$", "so ρ = {x}"),
        ("a.tex", r"\[ y = 12.5\% \]", "y = {x}"),
        ("a.html", "<table><caption>It is 12.5%</caption><tr><td>1</table>", "it is {x}"),
    ],
)
def test_markup_may_be_pasted_and_asides_quoted(tmp_path, name, source, passage):
    passage = passage or source.replace("12.5", "{x}")
    assert taken(written(tmp_path, name, source), passage) == ["12.5%"]


def test_a_footnote_of_a_word_document_may_be_quoted(tmp_path):
    path = tmp_path / "a.docx"
    path.write_bytes(word_document(paragraph("It is 3.")))
    with zipfile.ZipFile(path, "a") as archive:
        notes = archive.read("word/document.xml").replace(b"It is 3", b"We drop 7 firms")
        archive.writestr("word/footnotes.xml", notes)
    assert taken(read_prose(path), "drop {n} firms") == ["7"]


@pytest.mark.parametrize(
    ("name", "unprinted"),
    [
        ("a.tex", "% OLD\n"),
        ("a.tex", r"\iffalse OLD \fi"),
        ("a.tex", r"\if0 \ifx a b \fi OLD \fi"),
        ("a.tex", r"\newif\ifdraft \ifdraft OLD \fi"),
        ("a.tex", r"\newif\iffinal \finaltrue \iffinal \else OLD \fi"),
        ("a.tex", r"\begin{comment} OLD \end{comment}"),
        ("a.tex", r"\newcommand{\hide}[1]{}\hide{OLD}"),
        ("a.tex", r"\newcommand{\unused}{OLD}"),
        ("a.tex", r"\todo[inline]{OLD} \deleted{OLD} \replaced{So}{OLD}"),
        ("a.tex", r"\begin{tabular}{l} OLD \end{tabular}"),
        ("a.md", "<!-- OLD -->"),
        ("a.md", "~~OLD~~"),
        ("a.md", "```\nOLD\n```"),
        ("a.html", "<!-- OLD --><script>OLD</script><del>OLD</del>"),
        ("a.html", '<p hidden>OLD</p><p style="display: none">OLD</p>'),
    ],
)
def test_what_is_not_printed_is_not_the_manuscript(tmp_path, name, unprinted):
    source = unprinted.replace("OLD", "the gap is 9 and") + "\n\nthe gap is 3."
    assert taken(written(tmp_path, name, source), "the gap is {x}") == ["3"]


def test_a_test_that_cannot_be_decided_keeps_both_branches(tmp_path):
    prose = written(tmp_path, "a.tex", r"\ifdefined\old It is 9. \else It is 3. \fi")
    with pytest.raises(ReadError, match="twice"):
        taken(prose, "it is {x}")


def test_what_follows_the_end_of_a_document_is_not_the_manuscript(tmp_path):
    prose = written(tmp_path, "a.tex", r"\begin{document}It is 3.\end{document} It is 9.")
    assert taken(prose, "it is {x}") == ["3"]


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("Smith (2020) and Lee et al. (1999a, p. 12) find 0.5.", ["0.5"]),
        ("From 1963–91, or July 15, 2024, it rose 2000%.", ["2000%"]),
        ("We have N = 2010, and 1987 observations.", ["2010", "1987"]),
        ("Tables 2, 3 and A.4 and Fig. 1b show 7 firms [12, 14–16].", ["7"]),
        ("In Table 2, 35 firms and in Section 3.1 12% do.", ["35", "12%"]),
        ("Columns (3) and (4) and Eq. (2) give −0.3.", ["−0.3"]),
        ("GPT-4 and ResNet50 have an F1 of 0.9 and R² of .8.", ["0.9", ".8"]),
        ("It is significant at the 5% level (95% CI [0.1, 0.3]).", ["0.1", "0.3"]),
        ("^{*} p < 0.1, ** p<0.05. But here p < 0.001.", ["0.001"]),
        ("See https://example.org/a/12 or arXiv:2101.00001.", []),
        ("2.1 Results . . . . . . . . 14", []),
        ("References Smith, J. Journal, 12(3), 45–67.", []),
    ],
)
def test_only_figures_are_stated(tmp_path, text, stated):
    prose = prose_of(text, tmp_path)
    figures = [figure for each in statements(prose) for figure in each.figures]
    assert [prose.text[figure.start : figure.end] for figure in figures] == stated


def test_sentences_end_at_full_stops_and_not_at_abbreviations(tmp_path):
    prose = prose_of("Lee et al. Find 3, e.g. Here. It is 4.5 vs. Ours. No figure.", tmp_path)
    sentences = [prose.text[each.start : each.end].strip() for each in statements(prose)]
    assert sentences == ["Lee et al. Find 3, e.g. Here.", "It is 4.5 vs. Ours."]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "word " * 300, "1,000 characters"),
        ("a.tex", "word " * 300, "1,000 characters"),
        ("a.tex", "{" * 450 + "}" * 450, "nested too deeply"),
        ("a.tex", r"\input{/etc/hostname}", "outside the project"),
        ("a.docx", b"no archive", "not a whole docx"),
        ("a.pdf", b"no PDF", "cannot be opened"),
        ("a.doc", b"old", "save the manuscript as"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_are_refused(tmp_path, monkeypatch, name, content, message):
    monkeypatch.setattr(prose_module, "MAX_CHARACTERS", 1_000)
    with pytest.raises(ReadError, match=message):
        written(tmp_path, name, content)


def test_front_matter_adds_no_words_and_no_date(tmp_path):
    source = r"\affil[1]{Main Street 2}\maketitle\today We study 14 states."
    assert written(tmp_path, "a.tex", source).text.strip() == "We study 14 states."
