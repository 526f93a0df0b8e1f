"""Read the banners of a SAS listing. Its tables are frames with a gap under their headings."""

import re

from repro.documents.formats.console.parts import Banner, Found, Output, Program, one_line

_PROCEDURE = re.compile(r" *The \w+ Procedure$")
_PAGE = re.compile(r".*\d\d:\d\d \w+day, \w+ \d+, \d{4}(?: +\d+)?")
"""The line with the time and the page's number, which opens each page."""


def banner(output: Output, at: int) -> Banner | None:
    """Recognise the name of a procedure, with the model and the variable under it."""
    if not _PROCEDURE.match(output.lines[at]):
        return None
    end = output.run_end(at + 1, lambda line: ": " in line and "  " not in line.strip())
    return Banner(", ".join(map(one_line, output.lines[at:end])), end)


def skip_page_header(output: Output, at: int) -> Found | None:
    """Pass over the line that opens a page."""
    line = output.lines[at]
    return Found(at + 1) if "day, " in line and _PAGE.fullmatch(line) else None


PROGRAM = Program(sign=_PROCEDURE, banner=banner, readers=(skip_page_header,))
