"""Turn an HTML element into the text that it shows, with superscripts written `^{2}`."""

import re
from typing import Any

from repro.documents.formats.equations import mathml_text, subscript, superscript

BLOCKS = frozenset(
    {"p", "div", "li", "tr", "td", "th", "section", "figure", "figcaption", "pre", "nav", "title"}
    | {f"h{level}" for level in range(1, 7)}
)
PICTURES = frozenset({"img", "svg", "object", "embed", "canvas", "iframe"})
UNSEEN = frozenset({"head", "script", "style", "template", "del", "s", "strike"})

_REMOVED = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_INVISIBLE = re.compile(
    r"visibility\s*:\s*(hidden|collapse)|(opacity|font-size)\s*:\s*0(\.0*)?(p[xt]|em)?\s*(;|!|$)"
    r"|(?<!-)color\s*:\s*(transparent|rgba\([^()]*,\s*0(\.0*)?\s*\))",
    re.IGNORECASE,
)
_RAISED = re.compile(r"vertical-align\s*:\s*super", re.IGNORECASE)
_LOWERED = re.compile(r"vertical-align\s*:\s*sub", re.IGNORECASE)
_UNREAD_CLASSES = {"ltx_phantom", "ltx_note_outer", "katex-html", "MathJax_Preview", "sr-only"}
"""Padding, the text of a footnote, and second copies of a formula."""
_CLASS_SELECTOR = re.compile(r"(?:span)?\.([\w-]+)")
_MATH = re.compile(r"\$+([^$]*[^$\s])\$+(?!\d)|\\\(((?:(?!\\\().)*?)\\\)")
r"""A formula between dollars or in `\(...\)`. Prices, as in `$5 to $9`, are none."""


def shown_text(element: Any, *, padded: bool = False) -> str:
    """Return an element's text on tidy lines, or with `padded` as it joins the text around it."""
    if padded:
        return _child_text(element, "")
    lines = (" ".join(line.split()) for line in _inside(element).split("\n"))
    return "" if _INVISIBLE.search(element.get("style", "")) else "\n".join(filter(None, lines))


def with_mathematics(text: str) -> str:
    """Replace the LaTeX formulas in a text by what they print."""
    if "\\" not in text and not re.search(r"\$[^$]*[^$\s]\$(?!\d)", text):
        return text
    from repro.documents.formats.latex.text import plain

    return _MATH.sub(lambda found: plain(re.sub(r"(?<!\\)%", r"\\%", found[0])), text)


def is_removed(element: Any) -> bool:
    """Say whether an element takes no place on the page."""
    return element.get("hidden") is not None or bool(_REMOVED.search(element.get("style", "")))


def apply_style_sheets(page: Any) -> None:
    """Copy into the `style` of each span in a table what a rule for its class hides or raises.

    Only rules with one class as their selector count, and none inside an at-rule such as `@media`.
    """
    styles: dict[str, str] = {}
    for sheet in page.iter("style"):
        depth = 0
        pieces = re.split(r"([{}])", sheet.text or "")
        for selectors, brace, body in zip(pieces[::2], pieces[1::2], pieces[2::2], strict=False):
            depth = depth + 1 if brace == "{" else max(depth - 1, 0)
            rules = (_REMOVED, _INVISIBLE, _RAISED, _LOWERED)
            if brace == "{" and depth == 1 and any(rule.search(body) for rule in rules):
                names = selectors.rpartition("*/")[2].split(",")
                found = (_CLASS_SELECTOR.fullmatch(name.strip()) for name in names)
                styles |= {name[1]: body for name in found if name}
    for span in page.xpath("//table//span[@class]") if styles else ():
        given = [styles[name] for name in span.get("class").split() if name in styles]
        span.set("style", " ".join(";".join([*given, span.get("style", "")]).split()))


def _inside(element: Any) -> str:
    pieces = [(element.text or "").replace("\n", " ")]
    for child in element:
        inner = _child_text(child, pieces[-1])
        pieces += filter(None, [inner, (child.tail or "").replace("\n", " ")])
    return "".join(pieces)


def _child_text(child: Any, before: str) -> str:
    """Return what an element adds to the text `before` it. Digits of its own never join those."""
    if not isinstance(child.tag, str):  # A comment.
        return ""
    if child.tag == "script" and child.get("type", "").startswith("math/tex"):
        return rf"\({child.text or ''}\)"
    if _is_hidden(child):
        return ""
    if child.tag.rpartition(":")[2] == "math":
        return mathml_text(child)
    inner, style = _inside(child), child.get("style", "")
    if (child.tag == "sup" and not _is_small_print(child)) or _RAISED.search(style):
        return superscript(inner)
    if child.tag == "sub" or _LOWERED.search(style):
        return subscript(inner, before)
    if child.tag in ("td", "th") or (before[-1:].isdecimal() and child.tag in ("small", "a")):
        return f" {inner}"
    return f"\n{inner}\n" if child.tag in BLOCKS or child.tag == "br" else inner


def _is_hidden(element: Any) -> bool:
    if element.tag in UNSEEN or element.tag in PICTURES or is_removed(element):
        return True
    classes = element.get("class", "").split()
    return bool(_INVISIBLE.search(element.get("style", "")) or _UNREAD_CLASSES & set(classes))


def _is_small_print(raised: Any) -> bool:
    """Say whether a `<sup>` wraps a whole cell, as READMEs do to make it smaller."""
    parent = raised.getparent()
    alone = len(parent) == 1 and not (parent.text or "").strip() and not (raised.tail or "").strip()
    return alone and parent.tag in ("td", "th", "div", "sub")
