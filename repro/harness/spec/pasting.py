"""Say how to paste a program's output under `text:`, when YAML has refused it."""

import re

_TEXT_KEY = re.compile(rb"([ -]*)text:.*")
_KEY = re.compile(rb"[ -]*[a-z_]+:(\s|$)")


def paste_advice(lines: list[bytes]) -> str:
    """Return advice if the YAML error on the last of these lines is in a pasted table.

    R and Stata indent a table's header more than its rows. YAML takes the first line's indent for
    that of the whole block, unless the bar is followed by the indent to use.
    """
    for number in reversed(range(len(lines))):
        if key := _TEXT_KEY.fullmatch(lines[number].rstrip()):
            indent = len(key[1])
            return (
                f"to paste a table as R or Stata prints it, write `text: |2` on line {number + 1}, "
                f"and put {indent + 2} spaces in front of each of its lines. Or save it as a file, "
                "and name that with `file:`"
            )
        if number < len(lines) - 1 and _KEY.match(lines[number]):
            break
    return ""
