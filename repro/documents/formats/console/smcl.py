"""Render SMCL, the markup of Stata's logs, as the text that Stata shows."""

import re

_TAG = re.compile(r'\{(?P<name>\w++|\.\.\.|\*)(?P<argument>(?:"[^"{}]*"|[^{}:])*+)(?P<end>[:}])|\}')
"""A whole directive (`{col 9}`), the start of one that has text (`{ralign 8:`), or the end."""
_CHARACTERS = {"|": "|", "+": "+", "-": "-", "-(": "{", ")-": "}", "S|": "$", "'g": "`"}
_CHARACTERS |= {"TT": "-", "BT": "-", "LT": "|", "RT": "|"}
_CHARACTERS |= dict.fromkeys(("TLC", "TRC", "BLC", "BRC"), "+")
_LINE_WIDTH = 79
_WIDEST = 255
"""Stata's longest line, and so the most that a directive may pad."""


def is_smcl(text: str) -> bool:
    """Say whether a text opens as a SMCL file does."""
    return text[:100].lstrip().startswith("{smcl}")


def rendered(line: str) -> str:
    """Return the text that one line of SMCL shows."""
    text, at = "", 0
    outer: list[tuple[re.Match[str], str]] = []  # Each open directive, and the text before it.
    for tag in _TAG.finditer(line):
        text += line[at : tag.start()]
        at = tag.end()
        if tag["end"] == ":":
            outer.append((tag, text))
            text = ""
        elif tag["name"]:
            text += _shown(tag["name"], tag["argument"].strip(), "", len(text))
        elif outer:
            opening, before = outer.pop()
            text = before + _shown(opening["name"], opening["argument"].strip(), text, len(before))
        else:
            text += "}"
    return "".join(before for _, before in outer) + text + line[at:]


def _shown(name: str, argument: str, inside: str, column: int) -> str:
    """Return what a directive shows when `column` characters stand before it."""
    count = min(int(argument[:4]), _WIDEST) if argument.isdecimal() else None
    match name:
        case "c" | "char":
            return chr(count) if count and count >= ord(" ") else _CHARACTERS.get(argument, "?")
        case "col":
            return " " * ((count or 0) - 1 - column)
        case "space":
            return " " * (count or 0)
        case "hline":
            return "-" * (_LINE_WIDTH - column if count is None else count)
        case "dup":
            return (inside * (count or 0))[:_WIDEST]
        case "ralign" | "right":
            return inside.rjust(count or _LINE_WIDTH - column)
        case "lalign":
            return inside.ljust(count or 0)
        case "center" | "centre" | "rcenter":
            return inside.center(count or _LINE_WIDTH - column)
        case "*":
            return ""
    return inside
