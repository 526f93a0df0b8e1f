"""Random tables, and writers that put them in each format as its users would."""

import csv
import io
import re
import zipfile
from dataclasses import dataclass
from itertools import accumulate

import openpyxl
from hypothesis import strategies as st

NAMES = ["Age", "Years of school", "log(wage)", "Union", "Rain", "City size", "Constant"]
SPANNERS = ["Men", "All women", "Children"]
MEASURES = ["Wage", "Hours", "Job loss"]


@dataclass
class Sample:
    header: list
    """Rows of (text, width)."""
    body: list
    """Rows of texts. A panel's heading is a row of one."""
    cells: dict
    """Each name's digits and stars."""

    @property
    def width(self):
        return sum(width for _, width in self.header[0])

    @property
    def rows(self):
        body = [[(text, 1 if row[1:] else self.width) for text in row] for row in self.body]
        return self.header + body

    @property
    def flat(self):
        return [
            [t for text, width in row for t in [text, *[""] * (width - 1)]] for row in self.rows
        ]


def decimals(low):
    return st.builds("{:.{}f}".format, st.floats(low, 999), st.sampled_from([1, 2, 3]))


@st.composite
def samples(draw):
    groups, measures = draw(st.integers(1, 3)), MEASURES[: draw(st.integers(2, 3))]
    header = [[("", 1), *((name, 1) for name in measures * groups)]]
    columns = measures
    if groups > 1:
        header.insert(0, [("", 1), *((name, len(measures)) for name in SPANNERS[:groups])])
        columns = [f"{outer} / {inner}" for outer in SPANNERS[:groups] for inner in measures]
    if draw(st.booleans()):
        columns = [f"({n + 1})" for n in range(len(columns))]
        header.insert(draw(st.integers(0, len(header))), [("", 1), *((c, 1) for c in columns)])
    panels = draw(st.sampled_from([[""], ["Panel A: OLS", "Panel B: IV"]]))
    labels = draw(st.lists(st.sampled_from(NAMES), min_size=1, max_size=3, unique=True))
    errors = draw(st.sampled_from(["none", "below", "beside"]))
    body, cells = [], {}
    for panel in panels:
        body += [[panel]] if panel else []
        for label in [*labels, "N"]:
            row = f"{panel} / {label}" if panel else label
            estimates, below = [label], [""]
            for place, column in enumerate(columns):
                value = error = stars = ""
                if label == "N":
                    value = str(draw(st.integers(10, 9999)))
                elif place == len(columns) - 1 or draw(st.integers(0, 3)):
                    value, stars = draw(decimals(-999)), "*" * draw(st.integers(0, 3))
                    error = draw(decimals(0)) if errors != "none" else ""
                if value:
                    cells[f"{column}[{row}]"] = (value, len(stars))
                if error:
                    cells[f"{column}_se[{row}]"] = (error, 0)
                beside = f" ({error})" if error and errors == "beside" else ""
                estimates.append(value + stars + beside)
                below.append(f"({error})" if error and errors == "below" else "")
            body += [estimates, below] if any(below) else [estimates]
        if draw(st.booleans()):
            body.append(["Controls", *(draw(st.sampled_from(["Yes", "No"])) for _ in columns)])
    return Sample(header, body, cells)


def latex(sample):
    def box(text, width):
        text = text.replace("-", "$-$").replace("***", r"\sym{***}")
        return rf"\multicolumn{{{width}}}{{c}}{{{text}}}" if width > 1 else text

    lines = [" & ".join(box(*each) for each in row) + r" \\" for row in sample.rows]
    lines.insert(len(sample.header), r"\midrule")
    return "\n".join([r"\begin{tabular}{l*{9}{c}}", r"\toprule", *lines, r"\end{tabular}"])


def html(sample):
    def box(text, width):
        return f'<td colspan="{width}">{text.replace("***", "<sup>***</sup>")}</td>'

    rows = ("<tr>" + "".join(box(*each) for each in row) + "</tr>" for row in sample.rows)
    return "<table>\n" + "\n".join(rows) + "\n</table>"


def markdown(sample):
    lines = ["| " + " | ".join(row) + " |" for row in sample.flat]
    return "\n".join([lines[0], "|---" * sample.width + "|", *lines[1:]])


def delimited(sample, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(sample.flat)
    return text.getvalue()


def esttab(sample):
    return "\n".join(",".join(f'="{text}"' for text in row) for row in sample.flat)


def aligned(sample):
    lines = []
    for (label, _), *boxes in sample.rows:
        lines.append(label.ljust(18) + "".join(text.center(26 * width) for text, width in boxes))
    return "\n".join(lines)


def xlsx(sample):
    book = openpyxl.Workbook()
    for line, (row, flat) in enumerate(zip(sample.rows, sample.flat, strict=True), 1):
        book.active.append([int(text) if text.isdecimal() else text or None for text in flat])
        column = 1
        for _, width in row:
            if width > 1:
                book.active.merge_cells(None, line, column, line, column + width - 1)
            column += width
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def word_document(body):
    content = io.BytesIO()
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(content, "w") as archive:
        document = f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
        archive.writestr("word/document.xml", document)
    return content.getvalue()


def paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def word_table(value):
    rows = [["", "v"], ["a", value]]
    cells = ("".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def tabular(rows, columns="lc"):
    return f"\\begin{{tabular}}{{{columns}}}\n & v \\\\\n{rows}\n\\end{{tabular}}"


def docx(sample):
    def box(text, width):
        return f'<w:tc><w:tcPr><w:gridSpan w:val="{width}"/></w:tcPr>{paragraph(text)}</w:tc>'

    rows = ("<w:tr>" + "".join(box(*each) for each in row) + "</w:tr>" for row in sample.rows)
    return word_document("<w:tbl>" + "".join(rows) + "</w:tbl>")


def rtf(sample):
    rows = []
    for row in sample.rows:
        edges = accumulate(1000 * width for _, width in row)
        cells = "".join(rf"\pard\intbl {{{text}}}\cell " for text, _ in row)
        rows.append(r"\trowd" + "".join(rf"\cellx{edge}" for edge in edges) + cells + r"\row")
    return re.sub(r"[^\0-~]", lambda c: rf"\u{ord(c[0])}?", "{\\rtf1\n" + "\n".join(rows) + "}")


def spreadsheetml(sample):
    def box(text, width):
        return f'<Cell ss:MergeAcross="{width - 1}"><Data ss:Type="String">{text}</Data></Cell>'

    rows = "".join("<Row>" + "".join(box(*each) for each in row) + "</Row>" for row in sample.rows)
    namespace = "urn:schemas-microsoft-com:office:spreadsheet"
    return f'<Workbook xmlns="{namespace}" xmlns:ss="{namespace}"><Worksheet><Table>{rows}</Table></Worksheet></Workbook>'


WRITERS = {
    "t.tex": latex,
    "t.html": html,
    "t.md": markdown,
    "t.csv": lambda sample: delimited(sample, ","),
    "t.tsv": lambda sample: delimited(sample, "\t"),
    "esttab.csv": esttab,
    "t.txt": aligned,
    "t.xlsx": xlsx,
    "t.docx": docx,
    "t.doc": rtf,
    "t.xls": spreadsheetml,
}
