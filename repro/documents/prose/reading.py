"""Read the running text of a manuscript in any format."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from repro.documents.decoding import decode
from repro.documents.prose.prose import Paragraph, ParagraphKind, Prose, arranged
from repro.readers.text import ReadError, with_unix_newlines

MAX_BYTES = 20_000_000
"""The most that HTML, Markdown or plain text may have. Other formats have their own limits."""

_LATEX = (".tex", ".ltx")
_HTML = (".html", ".htm", ".xhtml")
_MARKDOWN = (".md", ".markdown", ".rmd", ".qmd")
_UNREAD = (".doc", ".odt", ".rtf", ".pages", ".xls", ".xlsx", ".xlsm", ".ipynb")
_WORD_NOTES = ("word/footnotes.xml", "word/endnotes.xml")


def read_prose(path: Path, without: frozenset[Path] = frozenset()) -> Prose:
    """Read a manuscript's words. Raises `ReadError`.

    The included files in `without`, which are resolved paths, count as empty.
    """
    suffix, files = path.suffix.lower(), (path.resolve(),)
    if suffix in _LATEX:
        return _latex(path, without)
    if suffix == ".pdf":
        return Prose(arranged(_pdf(path), rejoin=True), files, "page")
    if suffix == ".docx":
        return Prose(arranged(_word(path)), files, "paragraph")
    if suffix in _UNREAD:
        raise ReadError("save the manuscript as PDF, docx, LaTeX, Markdown, HTML or plain text")
    if path.stat().st_size > MAX_BYTES:
        raise ReadError(f"this kind of file may have {MAX_BYTES:,} bytes at most")
    source = with_unix_newlines(decode(path.read_bytes()))
    if suffix not in _HTML + _MARKDOWN:
        return Prose(arranged(_plain(source)), files)
    from repro.documents.prose import markup

    read = markup.html_paragraphs if suffix in _HTML else markup.markdown_paragraphs
    return Prose(arranged(read(source)), files)


def without_markup(words: str, path: Path) -> str:
    """Return what a few words show, which may have been pasted from this file with its markup."""
    suffix = path.suffix.lower()
    if re.search(r"\\[A-Za-z(,]", words) or (suffix in _LATEX and re.search(r"[\\$]", words)):
        from repro.documents.prose.latex import latex_words

        return latex_words(re.sub(r"(?<!\\)%", r"\\%", words))
    if suffix in _HTML + _MARKDOWN and re.search(r"</|&#?\w+;|\]\(|\[\^", words):
        from repro.documents.prose.markup import markdown_paragraphs

        return " ".join(paragraph.text for paragraph in markdown_paragraphs(words))
    return words


def _latex(path: Path, without: frozenset[Path]) -> Prose:
    from repro.documents.formats.latex.manuscript import read_manuscript

    manuscript = read_manuscript(path, without, on_one_line=True)
    return Prose(_latex_paragraphs(manuscript.source), manuscript.files, "line", manuscript.missing)


@lru_cache(maxsize=4)
def _latex_paragraphs(source: str) -> tuple[Paragraph, ...]:
    from repro.documents.prose.latex import latex_paragraphs

    return arranged(latex_paragraphs(source), rejoin=True)


def _pdf(path: Path) -> Iterator[Paragraph]:
    from repro.documents.formats import pdf
    from repro.documents.formats.pdf.lines import as_paragraph

    kinds = {
        pdf.PassageKind.TEXT: ParagraphKind.TEXT,
        pdf.PassageKind.HEADING: ParagraphKind.HEADING,
    }
    kinds |= dict.fromkeys(
        [pdf.PassageKind.FOOTNOTE, pdf.PassageKind.CAPTION, pdf.PassageKind.NOTE],
        ParagraphKind.ASIDE,
    )
    for passage in pdf.read_passages(path):
        if passage.kind in kinds:
            lines = re.sub(r"(?<=\s[-−])\n(?=\d)", "", passage.text).split("\n")
            yield Paragraph(as_paragraph(lines), passage.page, kinds[passage.kind], ocr=passage.ocr)


def _word(path: Path) -> Iterator[Paragraph]:
    from repro.documents.formats import docx
    from repro.documents.formats.archives import open_archive

    number = 0
    for number, block in enumerate(docx.body_blocks(path), 1):
        if block.tag.endswith("}p"):
            style = "".join(block.xpath("*[local-name()='pPr']/*[local-name()='pStyle']/@*"))
            kind = (
                ParagraphKind.HEADING
                if style.lower().startswith(("heading", "title"))
                else ParagraphKind.TEXT
            )
            yield Paragraph(
                docx.text(block), number, ParagraphKind.ASIDE if style == "Caption" else kind
            )
    with open_archive(path) as archive:
        parts = [part for part in _WORD_NOTES if part in archive.namelist()]
    notes = (block for part in parts for block in docx.body_blocks(path, part))
    for place, block in enumerate(notes, number + 1):
        if block.tag.endswith("}p"):
            yield Paragraph(docx.text(block), place, ParagraphKind.ASIDE)


def _plain(source: str) -> Iterator[Paragraph]:
    line = 1
    for piece in re.split(r"(\n\s*\n)", source):
        yield Paragraph(piece, line)
        line += piece.count("\n")
