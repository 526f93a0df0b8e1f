"""Read the words that a LaTeX manuscript prints."""

import re
from collections.abc import Iterator

from repro.documents.formats.latex.source import (
    arguments,
    line_at,
    line_breaks,
    newlines,
    shapes_by_command,
)
from repro.documents.formats.latex.text import plain
from repro.documents.prose.prose import Paragraph, ParagraphKind, require_within_limit

_NO_PROSE = re.compile(
    r"(?:\w*tabular\w*|\w*Tabular|\w*tblr|(?:long)?tabu|longtable|deluxetable|booktabs"
    r"|tikzpicture|picture|axis|algorithmic|algorithm2e|minted|Verbatim|filecontents|CCSXML"
    r"|thebibliography|references)\*?"
)
"""The environments whose content is no running text."""
_EQUATION = re.compile(r"(?:equation|(?:fl)?align(?:at)?|gather|multline|eqnarray|displaymath)\*?")
_FLOAT = re.compile(r"(?:sideways|wrap|margin|SC)?(?:table|figure)\*?|threeparttable|algorithm")
_STRUCTURE = re.compile(
    r"\\(?P<edge>begin|end)\s*\{(?P<environment>[\w*]+)\}"
    r"(?:\[[^][]{0,200}\]|\{(?:max |min )?[^{}\s]{0,200}\})*"
    r"|\\(?P<aside>footnote|footnotetext|endnote|thanks|caption|captionof|tablefootnote)\b\*?"
    r"|\\(?P<heading>chapter|(?:sub)*section|(?:sub)?paragraph|title)\b\*?"
    r"|(?P<display>\\\[|\\\]|\$\$)"
    r"|(?P<gap>\n\s*\n|\\par\b|\\item\b)"
    r"|\\.",
    re.DOTALL,
)
"""What ends or interrupts a paragraph, or else an escape that must be passed over."""
_UNPRINTED = {
    "[{": "todo deleted sout st marginpar marginnote bibliography bibliographystyle nocite "
    "addbibresource graphicspath hypersetup pagestyle thispagestyle pagenumbering setstretch "
    "linespread geometry newgeometry date includepdf lstinputlisting stepcounter refstepcounter "
    "affil affiliation address email",
    "{{": "numberwithin counterwithin",
    "{{{": "addcontentsline definecolor",
    "{[{": "newcolumntype",
}
"""Commands that add nothing to the running text, by the arguments that they take."""
_SHAPES = shapes_by_command(_UNPRINTED)
_COMMAND = re.compile(r"\\(?:([A-Za-z]+)\*?|.)", re.DOTALL)
_REFERENCE = re.compile(r"(?:eq|auto|c|C|v|name|page|sub)?ref")
_CITATION = re.compile(r"\w*[cC]ite\w*")
_MATH = re.compile(r"\\[^(]|\$((?:\\.|[^$\\])+)\$|\\\((.{1,2000}?)\\\)", re.DOTALL)
_LAYOUT = re.compile(
    r"\\[a-z]*(?:width|height|skip|sep|indent|margin|penalty)\s*=\s*-?[\d.]+(?:pt|[cm]m|in|e[mx])?"
    r"|\\[bB]igg?[lrm]?(?![A-Za-z])"
)
"""The setting of a length, or the size of a bracket."""
_CONDITIONAL = re.compile(
    r"\\newif\s*\\if(?P<new>[A-Za-z]+)|\\(?P<flag>[A-Za-z]+?)(?P<value>true|false)(?<!\\iftrue)\b"
    r"|\\if(?!f\b|thenelse|toggle|bool|defempty|strequal)(?P<test>[A-Za-z]+|\s*0)"
    r"|\\(?P<turn>else|fi)\b|\\.",
    re.DOTALL,
)
r"""A `\newif`, the setting of its switch, a test, an `\else` or a `\fi`, or else an escape."""


def latex_paragraphs(source: str) -> Iterator[Paragraph]:
    """Yield the paragraphs of a source whose inputs and macros are in place, with no comments."""
    source = _without_dead_branches(source).partition(r"\end{document}")[0]
    preamble, _, body = source.rpartition(r"\begin{document}")
    source = _without_unprinted(newlines(preamble) + body)
    breaks = line_breaks(source)
    pieces = list(_pieces(source))
    require_within_limit(sum(len(text) for text, _, _ in pieces))
    for text, start, kind in pieces:
        if text.strip():
            line = line_at(breaks, start + len(text) - len(text.lstrip()))
            text = _as_mathematics(text) if kind is ParagraphKind.EQUATION else text
            yield Paragraph(_printed(text), line, kind)


def latex_words(source: str) -> str:
    """Return what a few words of LaTeX print."""
    return _printed(_without_unprinted(source))


def _pieces(source: str) -> Iterator[tuple[str, int, ParagraphKind]]:
    """Cut the source into paragraphs: the source of each, its place and its kind."""
    kept: list[str] = []
    start = at = hidden = floats = equations = 0
    while found := _STRUCTURE.search(source, at):
        is_escape = not found.lastgroup
        if not hidden:
            kept.append(source[at : found.end() if is_escape else found.start()])
        at = found.end()
        if is_escape:
            continue
        if found["aside"] or found["heading"]:
            shape = "{[{" if found["aside"] == "captionof" else "[{"
            values, at = arguments(source, at, shape)
            if found["aside"]:
                yield values[-1], found.start(), ParagraphKind.ASIDE
                continue
        kind = (
            ParagraphKind.EQUATION
            if equations
            else ParagraphKind.ASIDE
            if floats
            else ParagraphKind.TEXT
        )
        yield "".join(kept), start, kind
        kept, start = [], at
        name, step = found["environment"] or "", 1 if found["edge"] == "begin" else -1
        if found["heading"]:
            yield values[-1], found.start(), ParagraphKind.HEADING
        elif found["display"]:
            equations = 0 if equations or found["display"] == r"\]" else 1
        elif _NO_PROSE.fullmatch(name):
            hidden = max(hidden + step, 0)
        elif _EQUATION.fullmatch(name):
            equations = max(equations + step, 0)
        elif _FLOAT.fullmatch(name):
            floats = max(floats + step, 0)
    yield "".join(kept) + ("" if hidden else source[at:]), start, ParagraphKind.TEXT


def _without_dead_branches(source: str) -> str:
    r"""Drop what `\if0` and the document's own switches (`\newif\ifdraft`) leave unprinted.

    Both branches of any other test stay, so a passage that is in both is there twice.
    """
    switches = {"0": False, "true": True, "mmode": True}
    branches: list[bool | None] = []
    kept, at, dead = [], 0, 0
    for found in _CONDITIONAL.finditer(source):
        is_switch = found["flag"] in switches
        if not (found["new"] or found["test"] or found["turn"] or is_switch):
            continue
        before = source[at : found.start()]
        kept.append(newlines(before) if dead else before)
        at = found.end()
        if found["new"]:
            switches[found["new"]] = False
        elif found["test"]:
            branches.append(switches.get(found["test"].strip()))
            dead += 1 if branches[-1] is False else 0
        elif found["turn"] and branches:
            taken = branches.pop()
            dead -= 1 if taken is False else 0
            if taken is None:
                kept.append(" ")
            if found["turn"] == "else":
                branches.append(None if taken is None else not taken)
                dead += 1 if taken else 0
        elif is_switch and not dead:
            switches[found["flag"]] = found["value"] == "true"
    return "".join(kept) + source[at:]


def _without_unprinted(source: str) -> str:
    """Drop notes, deletions and settings. A cross-reference reads `??`, and a citation `[?]`."""
    kept, at = [], 0
    while found := _COMMAND.search(source, at):
        name, end = found[1] or "", found.end()
        if name in _SHAPES:
            text, end = "", arguments(source, end, _SHAPES[name])[1]
        elif name == "replaced":
            values, end = arguments(source, end, "[{{")
            text = values[1].replace("\n", " ")
        elif _REFERENCE.fullmatch(name):
            text, end = "??", arguments(source, end, "{")[1]
        elif _CITATION.fullmatch(name):
            text, end = "{[?]}", arguments(source, end, "[[{")[1]
        else:
            kept.append(source[at:end])
            at = end
            continue
        lost = re.sub("\n", r"{}\n", newlines(source[found.start() : end]))
        kept += [source[at : found.start()], text, lost + "{}"]
        at = end
    return "".join(kept) + source[at:]


def _printed(source: str) -> str:
    """Return the text that a paragraph's source prints, with its dashes and quotation marks."""
    source = _LAYOUT.sub("", source).replace("---", "—").replace("--", "–")
    source = _MATH.sub(_inline_mathematics, source).replace("``", "“").replace("''", "”")
    return plain(re.sub(r"(?<!\\)\$", "", source))


def _inline_mathematics(found: re.Match[str]) -> str:
    content = found[1] or found[2]
    return f"{_as_mathematics(content)}\\relax{{}}" if content else found[0]


def _as_mathematics(source: str) -> str:
    """Turn each hyphen before a number into a minus, whatever space follows it."""
    source = re.sub(r"\\(?:text)?(?:minus|-)(?![a-z])", "-", source)
    return re.sub(r"(?<![A-Za-z])-(?:\s|\\[,!;])*(?=[\d.{}\\]|$)", "−", source)
