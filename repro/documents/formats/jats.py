"""Read the tables of a JATS article, the XML in which publishers and PubMed Central keep papers."""

import re
from dataclasses import replace
from typing import Any

from repro.documents.formats.captions import picture
from repro.documents.formats.html.tables import table_grid
from repro.documents.formats.html.text import shown_text, with_mathematics
from repro.documents.tables.grid import Grid, captioned, joined
from repro.documents.tables.labels import label

_AS_HTML = {"break": "br", "graphic": "img", "inline-graphic": "img", "fn": "p", "list-item": "li"}
_BEST_FIRST = ("table", "math", "tex-math")
"""Which of several forms of one thing is read. Any other form comes after these."""
_OASIS_TABLE = "it is an OASIS table, which is not understood; use the paper's PDF or HTML"


def jats_grids(article: Any) -> list[Grid]:
    """Read each `<table-wrap>` of a parsed article whose tags have no namespaces."""
    wraps = list(article.iter("table-wrap"))
    for wrap in wraps:
        _rewrite_as_html(wrap)
    return [_grid(wrap) for wrap in wraps]


def _rewrite_as_html(wrap: Any) -> None:
    for forms in list(wrap.iter("alternatives")):
        forms[:] = sorted(forms, key=_rank)[:1]
    for element in wrap.iter("*"):
        if element.tag == "tex-math":  # Often a whole LaTeX document around one formula.
            formula = (element.text or "").rpartition(r"\begin{document}")[2]
            element.text = r"\(" + re.sub(r"\\end\{document\}|\$", "", formula).strip() + r"\)"
        elif element.tag == "xref" and element.get("ref-type") in ("table-fn", "fn"):
            is_raised = element.getparent().tag == "sup" or element.find(".//sup") is not None
            element.tag = "span" if is_raised else "sup"
        else:
            element.tag = _AS_HTML.get(element.tag, element.tag)


def _rank(form: Any) -> int:
    return _BEST_FIRST.index(form.tag) if form.tag in _BEST_FIRST else len(_BEST_FIRST)


def _grid(wrap: Any) -> Grid:
    line = wrap.sourceline or 1
    bodies = wrap.xpath("table | img | alternatives/table | alternatives/img")
    grid = joined([_part(body) for body in bodies] or [picture(line)])
    group = wrap.getparent()
    has_own_label = wrap.find("label") is not None
    titled = group if group is not None and not has_own_label and "wrap" in group.tag else wrap
    name, caption = _words(titled, "label"), _words(titled, "caption")
    name = f"Table {name}" if re.fullmatch(r"[A-Z]{0,2}\d+\.?", name) else name
    grid = replace(grid, label=wrap.get("id", ""), notes=_words(wrap, "table-wrap-foot"))
    return captioned(grid, ": ".join(filter(None, [name, caption])))


def _part(body: Any) -> Grid:
    if body.tag == "img":
        return picture(body.sourceline or 1)
    if body.find("tgroup") is not None:
        return replace(picture(body.sourceline or 1), unreadable=_OASIS_TABLE)
    return table_grid(body)


def _words(parent: Any, tag: str) -> str:
    return label(" ".join(with_mathematics(shown_text(each)) for each in parent.findall(tag)))
