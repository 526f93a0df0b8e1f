import os

import numpy as np
import pytest

from repro.documents.formats.pdf import ocr, read_passages
from repro.documents.formats.pdf.drawings import Rect
from repro.documents.reading import read_grids
from repro.documents.tables.cells import to_table
from repro.readers.text import ReadError
from tests.documents.pdfs import CELLS, PROSE, ROWS, Paper, cells, doubts, only

needs_ocr = pytest.mark.skipif(not ocr.is_installed(), reason="needs the ocr extra")


@pytest.fixture
def paper(tmp_path):
    return Paper(tmp_path / "paper.pdf")


@pytest.fixture
def without_ocr(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)


@needs_ocr
@pytest.mark.parametrize(("degrees", "skew"), [(0, 0), (0, 1.2), (90, 0)])
def test_a_scan_is_read_and_marked(paper, degrees, skew):
    grid = only(
        paper.turn(degrees).text(PROSE).text("Table 1: Fit").table(*ROWS).scanned(skew=skew)
    )
    assert (grid.number, cells(grid)) == ("1", CELLS)
    assert all(cell.ocr for cell in to_table(grid).cells)


@needs_ocr
def test_a_wrong_text_layer_is_mended_and_the_reading_is_kept(paper, monkeypatch):
    layer = [("Table 1: Fit", 72, 720), ("7.25", 208, 675)]
    scan = paper.text("Table 1: Fit").table(*ROWS).scanned(layer).save()
    assert cells(read_grids(scan)[0]) == CELLS
    monkeypatch.setattr(ocr, "_engine", None)
    assert cells(read_grids(scan.rename(scan.with_name("copy.pdf")))[0]) == CELLS


@needs_ocr
def test_a_number_that_the_engine_doubts_is_unreadable(paper, monkeypatch):
    recognise = ocr.recognise
    monkeypatch.setattr(
        ocr,
        "recognise",
        lambda *given: [(text, 0.5 if text == "1.25" else 1) for text, _ in recognise(*given)],
    )
    grid = only(paper.text("Table 1: Fit").table(*ROWS).scanned())
    assert "Mean[Small]" not in cells(grid)
    assert len(doubts(grid)) == 1


@pytest.mark.usefixtures("without_ocr")
def test_without_the_extra_a_scan_names_it(paper):
    with pytest.raises(ReadError, match=r"no text.*pip install 'repro-harness\[ocr\]'"):
        read_grids(paper.text("Table 1: Fit").table(*ROWS).scanned().save())


@pytest.mark.usefixtures("without_ocr")
def test_without_the_extra_what_the_layer_lacks_is_unreadable(paper):
    layer = [("Table 1: Fit", 72, 720), ("Model", 72, 692), ("Mean", 206, 692), ("SD", 281, 692)]
    layer += [("Small", 72, 675), ("1.25", 208, 675), ("0.31", 278, 675)]
    layer += [("Large", 72, 662), ("2.50", 210, 662)]
    grid = only(paper.text("Table 1: Fit").table(*ROWS).scanned(layer))
    assert cells(grid) == {name: CELLS[name] for name in CELLS if name != "SD[Large]"}
    assert any("repro-harness[ocr]" in reason for reason in doubts(grid))


@pytest.mark.usefixtures("without_ocr")
def test_without_the_extra_a_table_that_the_layer_lacks_is_listed(paper):
    paper.text(PROSE).text("Table 1: Fit").table(*ROWS, *ROWS[1:])
    assert "repro-harness[ocr]" in only(paper.scanned([(PROSE, 72, 720)])).unreadable


@pytest.mark.usefixtures("without_ocr")
def test_the_sentences_of_a_scan_are_marked(paper):
    scan = paper.text(PROSE).scanned([(PROSE, 72, 720)]).save()
    assert [passage.ocr for passage in read_passages(scan)] == [True]
    assert [passage.ocr for passage in read_passages(paper.path)] == [False]


def test_the_cache_keeps_the_readings_that_were_used_last(tmp_path, monkeypatch):
    read = []
    monkeypatch.setenv("REPRO_CACHE", str(tmp_path))
    monkeypatch.setattr(ocr, "MAX_KEPT", 2)
    monkeypatch.setattr(ocr, "version", lambda name: "1")
    monkeypatch.setattr(ocr, "_read", lambda crop: read.append(crop.min()) or ("1", 1))
    for shade in (1, 2, 1, 3, 1, 2):
        ocr.recognise(np.full((9, 9), shade, np.uint8), [Rect(0, 0, 9, 9)], 9)
        for path in (tmp_path / "ocr").iterdir():  # Let a minute pass.
            os.utime(path, (0, path.stat().st_mtime - 60))
    assert read == [1, 2, 3, 2]
    assert len(list((tmp_path / "ocr").iterdir())) == 2
