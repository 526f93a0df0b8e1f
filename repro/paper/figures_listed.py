"""List the figures of a paper, each with its picture where the paper's format gives one."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO, NamedTuple
from urllib.parse import unquote

from PIL import Image

from repro.documents.decoding import decode
from repro.documents.reading import is_latex
from repro.readers.text import ReadError

WIDTH = 900
"""Pictures are drawn, or shrunk to, about so many pixels across."""
_CAPTION = re.compile(
    r"\W*(?:(?:appendix|online|supplementary) )*(?:figure|fig\.) ?"
    r"((?:[A-Z]{1,3}[ .-]?)?\d+(?:\.\d+)*[a-z]?|(?-i:[IVX]+))\W*?[:.—–|-][\s*]*(.*)",
    re.IGNORECASE,
)
_FLOAT = re.compile(r"\\begin\{((?:sideways|wrap|SC)?figure\*?)\}(.*?)\\end\{\1\}", re.DOTALL)
_SUBFIGURE = re.compile(r"\\begin\{subfigure\}.*?\\end\{subfigure\}", re.DOTALL)
_GRAPHIC = re.compile(r"\\includegraphics\*?(?:\[[^\]]*\])?\s*\{([^{}]*)\}")
_LATEX_CAPTION = re.compile(
    r"\\caption(?:\[[^\]]*\])?\s*\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
)
_EMBEDDED = re.compile(r"!\[([^\]]*)\]\(<?([^)\s>]+)[^)]*\)|<img\b[^>]*?\bsrc=[\"']([^\"']+)[^>]*>")


class PaperFigure(NamedTuple):
    """One figure of a paper."""

    id: str
    caption: str
    draw: Callable[[], Image.Image | None] = lambda: None


def list_figures(path: Path) -> list[PaperFigure]:
    """List the figures of a paper in order. Raises `ReadError`."""
    suffix = path.suffix.lower()
    if suffix == ".pdf":
        return _of_pdf(path)
    if is_latex(path):
        return list(_of_latex(path))
    return _captioned(list(_word_pieces(path) if suffix == ".docx" else _markup_pieces(path)))


def open_picture(source: Path | IO[bytes]) -> Image.Image | None:
    """Draw an image, or a PDF of one page, on white. Return None for anything else."""
    with suppress(ReadError, OSError, ValueError, Image.DecompressionBombError):
        if isinstance(source, Path) and source.suffix.lower() == ".pdf":
            return _page(source, 1, None)
        with Image.open(source) as image:
            image.thumbnail((2 * WIDTH, 4 * WIDTH))
            picture = image.convert("RGBA")
        return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert(
            "RGB"
        )
    return None


def _page(path: Path, page: int, box: tuple[float, float, float, float] | None) -> Image.Image:
    from repro.documents.formats.pdf import render

    points = box[2] - box[0] if box else render(path, page, dpi=7.2).shape[1] * 10
    return Image.fromarray(render(path, page, box, dpi=72 * WIDTH / max(points, 144)))


def _of_pdf(path: Path) -> list[PaperFigure]:
    from repro.documents.formats.pdf import read_figures

    return [
        PaperFigure(each.number, each.caption, partial(_page, path, each.page, each.box))
        for each in read_figures(path)
    ]


def _of_latex(path: Path) -> Iterator[PaperFigure]:
    from repro.documents.formats.latex.manuscript import read_manuscript
    from repro.documents.formats.latex.text import plain

    source = read_manuscript(path).source
    folders = re.findall(r"\{([^{}]*)\}", "".join(re.findall(r"\\graphicspath\s*\{(.*)\}", source)))
    number = 0
    for _, body in _FLOAT.findall(source):
        if caption := _LATEX_CAPTION.search(_SUBFIGURE.sub("", body)):
            number += 1
            names = _GRAPHIC.findall(body)
            tried = (
                path.parent / folder / (name + suffix)
                for name in names[: len(names) == 1]
                for folder in ("", *folders)
                for suffix in ("", ".pdf", ".png", ".jpg")
            )
            figure = PaperFigure(str(number), plain(caption[1]))
            file = next(filter(Path.is_file, tried), None)
            yield figure._replace(draw=partial(open_picture, file)) if file else figure


_Piece = str | Path | bytes
"""A paragraph's text, or an image."""


def _word_pieces(path: Path) -> Iterator[_Piece]:
    from repro.documents.formats import docx
    from repro.documents.formats.archives import open_archive

    with open_archive(path) as archive:
        part = "word/_rels/document.xml.rels"
        listed = archive.read(part).decode(errors="replace") if part in archive.namelist() else ""
        files = {
            key[1]: f"word/{target[1]}"
            for tag in re.findall(r"<Relationship [^>]*>", listed)
            if (key := re.search(r' Id="([^"]*)"', tag))
            and (target := re.search(r' Target="([^"]*)"', tag))
        }
        for block in docx.body_blocks(path):
            for key in block.xpath(".//*[local-name()='blip']/@*[local-name()='embed']"):
                if files.get(key) in archive.namelist():
                    yield archive.read(files[key])
            if block.tag.endswith("}p") and (text := docx.text(block).strip()):
                yield text


def _markup_pieces(path: Path) -> Iterator[_Piece]:
    """Yield the images and the lines of Markdown, HTML or plain text."""
    source = re.sub(r"(?i)<(?:figcaption|p|div)\b[^>]*>", "\n", decode(path.read_bytes()))
    for line in source.splitlines():
        for described, target, tagged in _EMBEDDED.findall(line):
            yield path.parent / unquote(target or tagged)[:250]
            if _CAPTION.match(described):
                yield described
        if text := re.sub(r"<[^<>]*>", "", _EMBEDDED.sub("", line)).strip():
            yield text


def _captioned(pieces: list[_Piece]) -> list[PaperFigure]:
    """Give each caption the image just before it, or else the one just after it."""
    figures: dict[str, PaperFigure] = {}
    taken = set()
    for place, piece in enumerate(pieces):
        caption = _CAPTION.match(piece) if isinstance(piece, str) else None
        if not caption or caption[1] in figures:
            continue
        figure = PaperFigure(caption[1], caption[2].strip("* "))
        for near in (place - 1, place + 1):
            image = pieces[near] if 0 <= near < len(pieces) and near not in taken else ""
            if not isinstance(image, str):
                taken.add(near)
                source = BytesIO(image) if isinstance(image, bytes) else image
                figure = figure._replace(draw=partial(open_picture, source))
                break
        figures[figure.id] = figure
    return list(figures.values())
