"""Find where the cells of a paper's tables are in all that a run left.

`read_outputs` reads the run's files into blocks, `locate` places each cell, and `spec_lines` writes
what was found as the lines of `located`, which later checks follow.
"""

from repro.paper.locate.blocks import Block, Found, Location, Nearest, Outputs, PaperTable
from repro.paper.locate.links import link_line, spec_lines
from repro.paper.locate.outputs import read_outputs
from repro.paper.locate.placing import locate

__all__ = [
    "Block",
    "Found",
    "Location",
    "Nearest",
    "Outputs",
    "PaperTable",
    "link_line",
    "locate",
    "read_outputs",
    "spec_lines",
]
