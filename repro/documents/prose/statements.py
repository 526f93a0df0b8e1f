"""The sentences of a manuscript that state figures.

Years, citations, cross-references, the digits in names, the levels of tests, equations and the
bibliography state none.
"""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from itertools import groupby
from typing import NamedTuple

from repro.documents.prose.figures import YEAR, Mention, ends_a_name
from repro.documents.prose.prose import BARRIER, ParagraphKind, Prose

_PART = (
    r"tables?|tab\.|figures?|figs?\.?|sections?|secs?\.|subsections?|chapters?|ch\.|appendix"
    r"|appendices|app\.|equations?|eqs?\.?|eqn\.?|columns?|cols?\.|rows?|panels?|lines?|pages?"
    r"|pp?\.|footnotes?|notes?|theorems?|lemmas?|propositions?|corollary|definitions?|remarks?"
    r"|assumptions?|hypothes[ie]s|algorithms?|steps?|models?|specifications?|specs?\.?|exhibits?"
    r"|examples?|experiments?|(?<!we )study|studies|parts?|phases?|stages?|waves?|listings?"
    r"|refs?\.|no\."
    r"|vol\.|cases?|tiers?|version|release|python|stata|cuda|s&p|§+"
)
"""The words after which a number names something, as in `Table 2` or `Python 3`."""
_LABEL = r"\(?(?:[A-Z]{1,2}[.-]?)?\d{1,3}(?:\.\d{1,2})*[a-z]?\)?"
_AND = r"(?: ?[-–,&] ?|,? (?:and|or|to|through) )"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\b\.?"
_CROSS_REFERENCE = re.compile(
    rf"(?<!\w)(?:(?i:{_PART}) ?|(?<=\?\?))(?:(?<=[s§?] )(?:{_LABEL}{_AND}){{1,9}}|"
    rf"(?:{_LABEL}[-–]|\(\d+\){_AND}){{0,9}})(?:\(?[A-Z]{{1,2}}[.-]?|\()?$"
)
"""What stands just before the number of a cross-reference: `Table `, or `Tables 2 and `."""
_BRACKETED = re.compile(r"\[[1-9]\d{0,2}(?: ?[-–,;] ?[1-9]\d{0,2}){0,30}(?:, [^][]{1,20})?\]")
"""A citation by numbers: `[12]`, `[3-5, 9]` or `[4, p. 10]`."""
_NO_FIGURE_PATTERNS = (
    # Links, mail addresses and DOIs.
    r"(?:https?://|www\.|doi:|arXiv:) ?\S+|(?<!\S)\S{1,64}@\S+|\b10\.\d{4,9}/\S+",
    # Dates and times: `May 3`, `3rd May`, `2020-05-03`, `3/5/20`, `12:30`.
    rf"\b{_MONTH} \d\d?(?:st|nd|rd|th)?\b(?![.,]\d| ?%)|\b\d\d?(?:st|nd|rd|th)? {_MONTH}",
    r"\b\d{4}[-/]\d\d?[-/]\d\d?\b|\b\d\d?/\d\d?/\d{2,4}\b(?!%)|\b\d\d?:\d\d\b",
    # Periods such as `1990-95`, and the pages of a citation: `2020, 14)`.
    r"\b(?:1[6-9]|20)\d\d(?:[-–/:]\d\d?\b(?![.,]\d| ?%)|, \d{1,4}(?:[-–]\d+)?\))",
    # Superscripts, and the numbers of items, sections and equations.
    r"\^\{[^{}*∗†]{0,20}\}|(?<![\w)])\(\d\d?\)|(?<![^\n\f])\d\d?(?:\.\d\d?)*[.):]? (?=[A-Z])",
    r"(?<=[.:] )\d\d?\. (?=[A-Z])|(?<=[.,] )\(\d\d?\.\d\d?\)",
    # Ordinals, and names that start with a digit.
    r"\b\d+(?:st|nd|rd|th)\b|\b[23]D\b|\b2SLS\b",
    # The argument of a logarithm, and a run of numbers such as the ticks of a plot.
    r"\b(?:[Ll]og|LOG|ln|exp) ?\([^()]{0,40}|(?<!\S)(?:[-−]?[\d.,]{0,12}\dk? ){4,}+",
    # The levels of stars, of intervals and of tests.
    r"[*∗†]\}? ?\(?p ?[<≤] ?[\d.]+|\b9[059] ?(?:%|percent) (?:conf|cred|CI)",
    r"\b(?:(?:10|5|1|0\.1) ?%?(?:/|,? and |,? or |, )){0,3}(?:10|5|1|0\.1)[ -]?(?:%|percent)"
    r"(?: significance)? levels?",
)
_NO_FIGURES = re.compile("|".join(_NO_FIGURE_PATTERNS))
_COUNTED = re.compile(r" (?:observations|obs\b|participants|respondents|subjects|samples|patients)")
"""Shows that a number which looks like a year is a count."""
_SENTENCE_END = re.compile(
    rf"[\n{BARRIER}]|(?<!\bal)(?<!\b[A-Zp])(?<!\b[ei]\.[ge])(?<!\b(?:vs|Eq|cf|pp|No|Dr))"
    r"(?<!\b(?:Fig|Tab|Sec|Col))[.!?](?<!\?\?)[)”’\"]?(?= [A-Z“\"(\[?])"
)
"""The end of a paragraph, or a stop before a capital that ends no abbreviation."""
_BIBLIOGRAPHY = re.compile(
    r"(?:[\dA-Z]{1,4}\.? )?(?:References|REFERENCES|Bibliography|BIBLIOGRAPHY|Works [Cc]ited"
    r"|Literature [Cc]ited)(?:$| (?=[\[A-Z]))"
)
_AFTER_BIBLIOGRAPHY = re.compile(r"(?i:(?:online |web )?(?:appendi|supplement))")
_LEADERS = re.compile(r"(?:\. ){5}")
"""The dots that lead to a page's number in a table of contents."""
_REACH = 80
"""So many characters before a number are searched for what makes it a reference."""


class Statement(NamedTuple):
    """A sentence, and the figures that it states."""

    start: int
    end: int
    figures: tuple[Mention, ...]


def statements(prose: Prose, also: Collection[Mention] = ()) -> list[Statement]:
    """List the sentences that state a figure, in order. Those in `also` count in any case."""
    text = prose.text
    edges = [0, *(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]
    left_out = bytearray(len(text))
    for start, end in [*_unread(prose), *(found.span() for found in _NO_FIGURES.finditer(text))]:
        left_out[start:end] = b"\1" * (end - start)
    figures = [
        f for f in prose.figures if f in also or (not left_out[f.start] and _is_stated(text, f))
    ]
    return [
        Statement(edges[number - 1], edges[number], tuple(own))
        for number, own in groupby(figures, lambda figure: bisect_right(edges, figure.start))
    ]


def points_elsewhere(text: str, figure: Mention) -> bool:
    """Say whether a number is that of a cross-reference (`Table 2`) or a citation (`[12]`)."""
    if figure.has_unit or not re.fullmatch(r"\d{1,4}(\.[1-9]\d?)*", figure.digits):
        return False
    near = max(figure.start - _REACH, 0)
    if _CROSS_REFERENCE.search(text, near, figure.start):
        return True
    opening = text.rfind("[", near, figure.start)
    citation = _BRACKETED.match(text, opening) if opening >= 0 else None
    return bool(citation and citation.end() > figure.start)


def _is_stated(text: str, figure: Mention) -> bool:
    """Say whether a number is a figure, and not a year, a reference or part of a name."""
    before = text[max(figure.start - 3, 0) : figure.start]
    if ends_a_name(text, figure.start) and not figure.has_unit:
        return False
    if YEAR.fullmatch(figure.digits) and not (figure.has_unit or figure.is_negative):
        return bool(re.search("[$€£=] ?$", before) or _COUNTED.match(text, figure.end))
    return bool(figure.readings()) and not points_elsewhere(text, figure)


def _unread(prose: Prose) -> Iterator[tuple[int, int]]:
    """Yield the places of the headings, the contents, the equations and the bibliography."""
    in_bibliography = False
    for index, paragraph in enumerate(prose.paragraphs):
        opens_appendix = _AFTER_BIBLIOGRAPHY.match(paragraph.text)
        if paragraph.kind is not ParagraphKind.ASIDE and _BIBLIOGRAPHY.match(paragraph.text):
            in_bibliography = True
        elif paragraph.kind in (ParagraphKind.HEADING, ParagraphKind.ASIDE) or opens_appendix:
            in_bibliography = False
        is_contents = _LEADERS.search(paragraph.text)
        if (
            in_bibliography
            or is_contents
            or paragraph.kind in (ParagraphKind.HEADING, ParagraphKind.EQUATION)
        ):
            yield prose.starts[index], prose.starts[index + 1]
