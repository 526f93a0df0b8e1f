"""Read the header and the statistics of gretl's fits. Their estimates are an ordinary frame."""

import re

from repro.documents.formats.console.loose import statistics_in
from repro.documents.formats.console.parts import (
    Banner,
    CommandOutput,
    FrameRow,
    Program,
    ReaderResult,
    statistics,
)

_MODEL = re.compile(r"(\S.{0,40}: .{1,80}), using (?:observations \d|\d+ observations)")
_SAMPLE_SIZE = re.compile(r"\([nT] = (\d+)\)|using (\d+) observations|observations 1-(\d+)$")
_DEPENDENT = "Dependent variable: "
_MESSAGES = (
    r"gretl version |Current session: |Read datafile |periodicity: \d|observations range: "
    r"|Listing \d+ variables:|(?: +\d+\) \w+)+$|(?:Generated|Replaced) series "
)


def banner(output: CommandOutput, at: int) -> Banner | None:
    """Recognise the line that names a model, and add its dependent variable to the title."""
    if not (model := _MODEL.match(output.lines[at])):
        return None
    header = output.lines[at : output.run_end(at, bool)]
    variables = [line.removeprefix(_DEPENDENT) for line in header if line.startswith(_DEPENDENT)]
    return Banner(", ".join([model[1], *variables]), at)


def read_header(output: CommandOutput, at: int) -> ReaderResult | None:
    """Read the lines above a fit's estimates, for the number of observations."""
    if not _MODEL.match(output.lines[at]):
        return None
    end = output.run_end(at, lambda line: line and not line.startswith(" "))
    if not (size := _SAMPLE_SIZE.search(output.lines[at])):
        return ReaderResult(end)
    row = FrameRow(("Observations",), [size[1] or size[2] or size[3]], output.numbers[at])
    return ReaderResult(end, [statistics([row])])


def read_fit_statistics(output: CommandOutput, at: int) -> ReaderResult | None:
    """Read the statistics under a fit's estimates as one part, so that the fit keeps them all."""
    if not output.lines[at].startswith("Mean dependent var  "):
        return None
    end = output.run_end(at, bool)
    rows = [row for n, line in output.numbered(at, end) for row in statistics_in(line, n)]
    return ReaderResult(end, [statistics(rows)] if rows else [])


PROGRAM = Program(
    sign=_MODEL, messages=_MESSAGES, banner=banner, readers=(read_header, read_fit_statistics)
)
