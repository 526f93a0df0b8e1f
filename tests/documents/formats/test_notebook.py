"""A notebook's outputs are read, and its code and prose are not."""

import json

import pytest

from repro.documents.reading import read_grids
from repro.documents.tables.cells import to_table
from repro.readers.text import ReadError
from tests.documents.formats.console.logs import numbers

TABLE = "<table><tr><th></th><th>mean</th></tr>\n<tr><th>age</th><td>41.5</td></tr></table>"


def stream(text, name="stdout"):
    return {"output_type": "stream", "name": name, "text": text.splitlines(keepends=True)}


def saved(tmp_path, content):
    path = tmp_path / "run.ipynb"
    path.write_text(json.dumps(content, indent=1), encoding="utf-8")
    return path


def notebook(tmp_path, source, *outputs):
    cells = [{"source": ["The mean is 9.5"]}, {"outputs": list(outputs), "source": [source]}]
    return saved(tmp_path, {"cells": cells, "nbformat": 4})


def test_a_stream_in_pieces_is_one_text_and_warnings_are_left_out(tmp_path):
    pieces = stream("     mean\n"), stream("tol = 0.5\n", "stderr"), stream("age  41.5\n")
    (grid,) = read_grids(notebook(tmp_path, "rate = 0.25\nprint(frame)", *pieces))
    assert (grid.caption, numbers(grid)) == ("print(frame)", {"age @ mean": "41.5"})


def test_a_displayed_frame_is_read_once_under_the_title_printed_before_it(tmp_path):
    shown = {"data": {"text/html": TABLE.splitlines(True), "text/plain": "     mean\nage  41.5"}}
    path = notebook(tmp_path, "frame", stream("Table 2: Ages\n"), shown)
    (grid,) = read_grids(path)
    assert (grid.number, numbers(grid)) == ("2", {"age @ mean": "41.5"})
    assert "41.5" in path.read_text().split("\n")[to_table(grid).cells[0].line - 1]


def test_format_3(tmp_path):
    cell = {"input": ["frame"], "outputs": [{"html": [TABLE], "text": ["x"]}, {"text": ["n = 3"]}]}
    grids = read_grids(saved(tmp_path, {"worksheets": [{"cells": [cell]}], "nbformat": 3}))
    assert numbers(*grids) == {"age @ mean": "41.5", "n @ value": "3"}


@pytest.mark.parametrize("content", [[], {"cells": []}, {"nbformat": 4, "cells": [{"outputs": 1}]}])
def test_other_json_is_refused(tmp_path, content):
    with pytest.raises(ReadError, match="not a Jupyter notebook"):
        read_grids(saved(tmp_path, content))
