"""Small PDFs for the tests, with text placed as a typesetter places it."""

import numpy as np
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from repro.documents.formats.pdf import render
from repro.documents.reading import read_grids
from repro.documents.tables.cells import to_table

FONT = "Times-Roman"
PROSE = "the results of this study are described at some length in the lines that follow here"

ROWS = "Model|Mean|SD", "Small|1.25|0.31", "Large|-2.50|0.47"
CELLS = {"Mean[Small]": "1.25", "SD[Small]": "0.31", "Mean[Large]": "-2.50", "SD[Large]": "0.47"}


class Paper:
    """Writes from the top of a page downwards. In a cell, `^` starts a superscript."""

    def __init__(self, path):
        self.path, self.canvas = path, Canvas(str(path), pagesize=(612, 792))
        self.left, self.y = 72, 720

    def put(self, text, x, y, size=10):
        for index, part in enumerate(text.split("^")):
            raised = index % 2
            self.canvas.setFont(FONT, size * (0.7 if raised else 1))
            self.canvas.drawString(x, y + (0.4 * size if raised else 0), part)
            x += stringWidth(part, FONT, size * (0.7 if raised else 1))

    def centre(self, text, x, y, size=10):
        self.put(text, x - stringWidth(text.split("^")[0], FONT, size) / 2, y, size)

    def text(self, *lines, size=10):
        for line in lines:
            self.put(line, self.left, self.y, size)
            self.y -= 1.2 * size
        self.y -= 12
        return self

    def rule(self, left, right):
        self.canvas.line(left, self.y + 9, right, self.y + 9)
        self.y -= 4

    def table(self, *rows, stub=110, pitch=70, ruled=True, header=1):
        """Rows are `a|b|c`. `>2 text` spans two columns, and `_2 text` has a rule under it too."""
        right = self.left + stub + pitch * (len(rows[-1].split("|")) - 1)
        for index, row in enumerate(rows):
            if ruled and index in (0, header):
                self.rule(self.left, right)
            label, *cells = row.split("|")
            for drop, part in enumerate(label.split("\n")):
                self.put(part, self.left, self.y - 12 * drop)
            x = self.left + stub
            for cell in cells:
                mark, width = (cell[0], int(cell[1])) if cell[:1] in (">", "_") else ("", 1)
                self.centre(cell[3:] if mark else cell, x + pitch * width / 2, self.y)
                if mark == "_":
                    self.canvas.line(x + 4, self.y - 3, x + pitch * width - 4, self.y - 3)
                x += pitch * width
            self.y -= 13 + 12 * label.count("\n")
        if ruled:
            self.rule(self.left, right)
        self.y -= 8
        return self

    def at(self, left, y):
        self.left, self.y = left, y
        return self

    def turn(self, degrees):
        self.canvas.translate(306, 396)
        self.canvas.rotate(degrees)
        self.canvas.translate(-306, -396)
        return self.at(72, 560)

    def page(self):
        self.canvas.showPage()
        return self.at(72, 720)

    def save(self):
        self.canvas.save()
        return self.path

    def picture(self, pixels, left, bottom, width, height):
        self.canvas.drawImage(ImageReader(Image.fromarray(pixels)), left, bottom, width, height)
        return self

    def scanned(self, layer=(), skew=0):
        """Return a paper whose page is a picture of this one's, over hidden `(text, x, y)`."""
        image = Image.fromarray(render(self.save(), 1, dpi=300)).convert("L")
        pixels = np.array(image.rotate(skew, Image.Resampling.BILINEAR, fillcolor=255))
        scan = Paper(self.path.with_name("scan.pdf")).picture(pixels, 0, 0, 612, 792)
        for words, x, y in layer:
            scan.canvas.setFont(FONT, 10)
            scan.canvas.drawString(x, y, words, mode=3)
        return scan


def cells(grid):
    return {cell.name: cell.printed for cell in to_table(grid).cells}


def only(paper):
    (grid,) = read_grids(paper.save())
    return grid


def doubts(grid):
    """List why parts of a table are unreadable."""
    return [piece.reason for piece in to_table(grid).skipped if piece.may_be_result]
