"""Read the words that an HTML page or a Markdown text shows."""

import re
from collections.abc import Iterator
from typing import Any

import lxml.html

from repro.documents.formats.html import html_text, parse
from repro.documents.formats.plain.markdown import escaped_mathematics
from repro.documents.prose.prose import Paragraph, ParagraphKind

_BLOCKS = (
    *("p", "div", "li", "dd", "dt", "blockquote", "section", "article", "main", "aside"),
    *("header", "footer", "figure", "figcaption", "caption", "td", "th", "summary"),
    *("h1", "h2", "h3", "h4", "h5", "h6"),
)
_UNSHOWN = frozenset(
    ["head", "script", "style", "template", "noscript", "nav", "svg", "pre", "del", "s", "strike"]
)
_HIDING = re.compile(r"display:\s*none|visibility:\s*hidden", re.IGNORECASE)
_MARK = "\ue000"
"""Stands around a paragraph's number, while the page is turned into text."""
_UNFIT = re.compile(f"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff{_MARK}]")


def html_paragraphs(source: str) -> Iterator[Paragraph]:
    """Yield a page's paragraphs. A table is left out, unless it only lays out other tables."""
    if not source.strip():
        return
    page = parse(_UNFIT.sub("\ufffd", source))
    for element in [element for element in page.iterdescendants("*") if _is_left_out(element)]:
        for caption in element.findall("caption"):
            element.addprevious(caption)
        element.drop_tree()
    openings = [(1, ParagraphKind.TEXT)]

    def mark(element: Any, kind: ParagraphKind) -> str:
        line = element.get("data-line", "")
        openings.append((int(line[:9]) if line.isdecimal() else element.sourceline or 1, kind))
        return f"{_MARK}{len(openings) - 1}{_MARK}"

    for block in page.iter(*_BLOCKS):
        block.text = mark(block, _kind(block)) + (block.text or "")
        block.tail = mark(block, _kind(block.getparent())) + (block.tail or "")
    pieces = f"0{_MARK}{lxml.html.tostring(page, encoding='unicode')}".split(_MARK)
    for number, piece in zip(pieces[::2], pieces[1::2], strict=True):
        if re.sub(r"<[^<>]*>", "", piece).strip():
            inline = re.sub(r"</?(?:html|body|div)\b[^<>]*>", "", piece)
            yield Paragraph(html_text(inline), *openings[int(number)])


def markdown_paragraphs(source: str) -> Iterator[Paragraph]:
    """Yield a text's paragraphs. Blocks of code and pipe tables are left out."""
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("commonmark").enable(["strikethrough", "table"])
    tokens = markdown.parse(_as_commonmark(source))
    for token in tokens:
        if token.map and token.nesting == 1:
            token.attrSet("data-line", token.map[0] + 1)
            token.hidden = False
        elif token.nesting == -1:
            token.hidden = False
        elif token.map and token.type == "html_block":
            line = f'data-line="{token.map[0] + 1}"'
            token.content = re.sub(r"<(?:p|div|li|h\d)\b", rf"\g<0> {line}", token.content)
    return html_paragraphs(markdown.renderer.render(tokens, markdown.options, {}))


def _as_commonmark(source: str) -> str:
    """Drop footnote marks and inline R, and keep mathematics from being read as markup."""
    source = re.sub(r"\[\^[^][\s]{1,40}\]:?|`\{?r\}? [^`\n]*`", "", source)
    return re.sub(r"\$[^$\n]*[^$\s]\$(?!\d)", escaped_mathematics, source)


def _is_left_out(element: Any) -> bool:
    if element.tag == "table":
        return element.find(".//table") is None
    is_hidden = element.get("hidden") is not None or _HIDING.search(element.get("style", ""))
    is_repeat = element.get("aria-hidden") == "true"  # KaTeX writes each formula twice.
    return element.tag in _UNSHOWN or bool(is_hidden) or is_repeat


def _kind(element: Any) -> ParagraphKind:
    if re.fullmatch("h[1-6]", element.tag):
        return ParagraphKind.HEADING
    return (
        ParagraphKind.ASIDE
        if element.tag in ("caption", "figcaption", "aside")
        else ParagraphKind.TEXT
    )
