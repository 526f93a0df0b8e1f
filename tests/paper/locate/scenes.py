"""Papers and outputs made from text, so that locating them starts no process."""

from repro.documents.reading import parse_grids
from repro.documents.tables.cells import to_table
from repro.harness.spec.located import read_located
from repro.harness.spec.nodes import parse_yaml
from repro.harness.spec.values import Source
from repro.paper.locate import Outputs, PaperTable, locate, spec_lines
from repro.paper.locate.outputs import named_blocks
from repro.paper.locate.views import agree


def markdown(caption, header, rows):
    lines = [["", *header], ["---"] * (len(header) + 1), *rows]
    return f"Table {caption}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines) + "\n"


def csv(header, rows):
    return "".join(",".join(map(str, line)) + "\n" for line in [["", *header], *rows])


def tables_of(paper):
    return [PaperTable("paper.md", to_table(grid)) for grid in parse_grids(paper)]


def outputs_of(files):
    tables = {name: [to_table(g) for g in parse_grids(text)] for name, text in files.items()}
    return Outputs(tuple(b for name, each in tables.items() for b in named_blocks(name, each)))


def kept(locations):
    """Write the lines of `located`, and read them back as a spec does."""
    return read_lines(spec_lines([link for location in locations for link in location.links]))


def read_lines(lines):
    source = Source(None)
    links = read_located(parse_yaml("\n".join(lines).encode(), []), source)
    assert not source.problems
    return links


def results(paper, files, lines=()):
    """Say of each cell of each table whether it agrees, differs or is not found."""
    tables = tables_of(paper)
    locations = locate(tables, outputs_of(files), lines)
    return [
        {cell.name: _result(cell, location.found.get(cell)) for cell in each.table.cells}
        for each, location in zip(tables, locations, strict=True)
    ]


def _result(cell, found):
    if found is None:
        return "not_found"
    return "agrees" if agree(cell, found.cell, found.scale) else "differs"


def fit(rng, terms=6):
    """Draw each term's estimate and error."""
    return [(rng.gauss(0, 1), rng.uniform(0.05, 0.6)) for _ in range(terms)]


def fit_file(terms):
    rows = [[f"v{chr(97 + n)}", f"{b:.6f}", f"{se:.6f}"] for n, (b, se) in enumerate(terms)]
    return csv(["Estimate", "Std. Error"], rows)


NAMES = ["Rainfall", "Slope", "Frost", "Potash", "Lime", "Depth"]


def regression_table(fits, caption="1: Yields"):
    rows = []
    for name, terms in zip(NAMES, zip(*fits, strict=True), strict=False):
        rows += [[name, *(f"{b:.3f}" for b, _ in terms)], ["", *(f"({se:.3f})" for _, se in terms)]]
    header = [f"({n})" for n in range(1, len(fits) + 1)]
    return markdown(caption, header, rows) + "Standard errors in parentheses.\n\n"
