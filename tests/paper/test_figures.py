"""A figure is the same as an image only if the two render alike."""

import pytest
from PIL import Image, ImageDraw

from repro.paper.figures import compare_figures

HEIGHTS = [300, 220, 340, 120, 180, 90]
PAPERS = {
    "paper.md": "![](old.png)\n\nFigure 1: Rain by month\n\nFigure 2: A map\n",
    "paper.tex": "\\begin{document}\\begin{figure}\\includegraphics{old}\\caption{Rain by month}"
    "\\end{figure}\\begin{figure}\\caption{A map}\\end{figure}\\end{document}",
}


def plot(path, heights=HEIGHTS, colour="black", scale=1):
    image = Image.new("RGB", (900, 600), "white")
    pen = ImageDraw.Draw(image)
    pen.rectangle((40, 40, 860, 560), outline="black", width=3)
    pen.line([(100 + 140 * n, 100 + y) for n, y in enumerate(heights)], colour, width=2)
    image.resize((int(900 * scale), int(600 * scale)), Image.Resampling.LANCZOS).save(path)
    return path


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize(
    ("change", "result"),
    [
        ({"scale": 1.5}, "same"),
        ({"heights": [*HEIGHTS[:3], 135, *HEIGHTS[4:]]}, "look"),
        ({"colour": "red"}, "look"),
    ],
)
def test_only_the_same_drawing_is_the_same(tmp_path, paper, change, result):
    (tmp_path / paper).write_text(PAPERS[paper])
    plot(tmp_path / "old.png")
    (tmp_path / "bad.png").write_bytes(b"no image")
    images = {"new.png": plot(tmp_path / "new.png", **change), "bad.png": tmp_path / "bad.png"}
    first, second = compare_figures(tmp_path / paper, images)
    assert (first.id, first.caption, first.result, first.file) == (
        "1",
        "Rain by month",
        result,
        "new.png",
    )
    assert first.paper_png[:4] == first.output_png[:4] == b"\x89PNG"
    assert (second.id, second.result) == ("2", "not_found")
