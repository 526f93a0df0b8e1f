"""Write scripts, fractions and MathML on one line, so that their digits never run together."""

import re
from typing import Any

_UNPRINTED = ("mphantom", "annotation", "annotation-xml", "none", "mprescripts")
_STRUCTURES = ("mfrac", "msup", "msub", "msubsup", "msqrt", "mroot")


def superscript(text: str) -> str:
    """Write raised text as `^{2}`. Stars need no caret."""
    return f"^{{{text.strip()}}}" if text.strip("*∗ \n") else text


def subscript(text: str, before: str) -> str:
    """Write lowered text. It joins a name, as in `CO2`, but after a digit it has an underscore."""
    return f"_{text.strip()}" if before[-1:].isdecimal() and text.strip() else text


def fraction(above: str, below: str) -> str:
    """Write a fraction as `1/N`, with brackets around a sum, and apart from a number before it."""
    sides = (f"({side})" if re.search(r".[-+−/]", side) else side for side in (above, below))
    return " " + "/".join(sides)


def mathml_text(element: Any) -> str:
    """Return what an lxml element of MathML prints, with or without a prefix on its tags."""
    name = _name(element)
    if name in _UNPRINTED:
        return ""
    if name == "mspace":
        return " "
    parts = [mathml_text(child) for child in element if _name(child)]
    if not parts:
        text = element.text or ""
        return text if name in ("mtext", "ms") else text.strip(" \t\n")
    if name in _STRUCTURES:
        return _structure(name, parts)
    if name == "mfenced":
        between = element.get("separators", ",").strip()[:1]
        return str(element.get("open", "(") + f"{between} ".join(parts) + element.get("close", ")"))
    if name in ("mover", "munder", "munderover"):  # An accent is left out, and other text is kept.
        return "\n".join([parts[0], *(part for part in parts[1:] if re.search(r"[^\W_ˆˉ]", part))])
    if name in ("mtable", "mtr", "mmultiscripts"):
        return ("\n" if name == "mtable" else " ").join(parts)
    return "".join(parts)


def _name(element: Any) -> str:
    """Return a tag without its namespace or prefix, or nothing for a comment."""
    return re.split("[:}]", element.tag)[-1] if isinstance(element.tag, str) else ""


def _structure(name: str, parts: list[str]) -> str:
    first, second, third = [*parts, "", ""][:3]
    if name == "mfrac":
        return fraction(first, second)
    if name == "msqrt":
        return "√" + "".join(parts)
    if name == "mroot":
        return f"{superscript(second)}√{first}"
    if name == "msup":
        return first + superscript(second)
    return f"{first}_{second}{superscript(third)}"
