"""Read the banners of a SAS listing. Its tables are frames with a gap under their headings."""

import re

from repro.documents.formats.console.parts import Banner, CommandOutput, Program, one_line

_PROCEDURE = re.compile(r" *The \w+ Procedure$")
_PAGE_HEADER = r"(?=.*day, ).*\b\d\d:\d\d \w+day, \w+ \d+, \d{4}"
"""The line with the time and the page's number, which opens each page."""


def banner(output: CommandOutput, at: int) -> Banner | None:
    """Recognise the name of a procedure, with the model and the variable under it."""
    if not _PROCEDURE.match(output.lines[at]):
        return None
    end = output.run_end(at + 1, lambda line: ": " in line and "  " not in line.strip())
    return Banner(", ".join(map(one_line, output.lines[at:end])), end)


PROGRAM = Program(sign=_PROCEDURE, messages=f"{_PAGE_HEADER}| *Testing Global Null", banner=banner)
