"""A damaged file gives a table or a `ReadError`, and never another exception."""

import random
from contextlib import suppress

import pytest

from repro.documents.tables.cells import to_table
from repro.documents.tables.table import TableOptions
from repro.readers.text import ReadError
from tests.documents.formats.test_xml import ARTICLE, WORKBOOK
from tests.documents.reading_helpers import saved
from tests.documents.writers import tabular

SAMPLES = {
    "a.xml": ARTICLE,
    "t.xls": WORKBOOK,
    "t.rtf": r"{\rtf1\ansicpg1252 Table 1: A\par\trowd\cellx9\clmrg\cellx19 \cell v\cell\row a\cell\u8722?1.5{\super 2}\'b1 .1\cell\row}",
    "t.html": "<table><tr><th>m<th colspan=2>v<tr><td>a<td><math><mfrac><mn>1</mn><mn>2</mn></mfrac></math><td>0.5 [0.1, 0.9]</table>",
    "t.tex": r"\sisetup{round-mode=figures,round-precision=3}"
    + tabular(r"a & 0.912(13) \\ b & \num{1.5e3}", "l*{1}{S}"),
    "t.csv": "word,n,word,n\nno,371,lack,0.5 (0.1); .03\n,(0.1),,[1; 2]\n,0.03,,\nRange,3-5,b,297 firms\n",
}
PIECES = [*"{}\\&,()[]<>0-.·²٣\ufffd\n", "", "1e999", "9" * 12, r"\cell", r"\bin5", r"\u-1", "<td>"]


@pytest.mark.parametrize("name", SAMPLES)
def test_damage_gives_only_clear_errors(tmp_path, name):
    draw, read = random.Random(0), 0
    for _ in range(150):
        text = SAMPLES[name]
        for _ in range(draw.randint(1, 3)):
            at = draw.randrange(len(text))
            text = text[:at] + draw.choice(PIECES) + text[at + draw.randint(0, 3) :]
        with suppress(ReadError):
            for grid in saved(tmp_path, name, text):
                read += bool(
                    to_table(grid, TableOptions(header_rows=draw.choice([None, 0, 2]))).cells
                )
    assert read
