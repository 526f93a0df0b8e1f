import pytest

from repro.documents.reading import pick
from repro.documents.tables.cells import to_table
from tests.documents.reading_helpers import doubts, named, saved

ARTICLE = r"""<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE article PUBLIC "-//NLM//DTD JATS//EN" "article.dtd">
<article xmlns:mml="http://www.w3.org/1998/Math/MathML"><body>
<table-wrap id="t1"><label>Table 1</label><caption><title>Wages</title></caption>
<alternatives><graphic/><table><thead><tr><td/><td>v</td></tr></thead><tbody>
<tr><td>a</td><td>&minus;15·3<xref ref-type="table-fn">1</xref><break/>(2·1)</td></tr>
<tr><td>b</td><td><alternatives><inline-graphic/><tex-math>$10^4$</tex-math>
<mml:math><mml:msup><mml:mn>10</mml:mn><mml:mn>4</mml:mn></mml:msup></mml:math></alternatives></td></tr>
</tbody></table></alternatives>
<table-wrap-foot><fn><p>Standard errors in parentheses.</p></fn></table-wrap-foot></table-wrap>
<table-wrap id="t2"><label>Table 2</label><graphic/></table-wrap></body></article>"""
WORKBOOK = """<?xml version="1.0"?><?mso-application progid="Excel.Sheet"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<Styles><Style ss:ID="s"><NumberFormat ss:Format="Fixed"/></Style></Styles>
<Worksheet ss:Name="Fit"><Table>
<Row><Cell ss:Index="2"><Data ss:Type="String">u</Data></Cell><Cell><Data ss:Type="String">v</Data></Cell></Row>
<Row><Cell><Data ss:Type="String">a</Data></Cell><Cell ss:Index="3" ss:StyleID="s"><Data ss:Type="Number">0.5</Data></Cell></Row>
<Row><Cell><Data ss:Type="String">b</Data></Cell><Cell><Data ss:Type="Number">1.250</Data></Cell><Cell ss:Formula="=RC[-1]"/></Row>
</Table></Worksheet></Workbook>"""


def test_a_jats_article(tmp_path):
    first, second = saved(tmp_path, "a.nxml", ARTICLE.encode("latin-1"))
    assert (first.number, first.label, first.caption) == ("1", "t1", "Wages")
    assert named(first) == {"v[a]": "-15.3", "v_se[a]": "2.1", "v[b]": "1e4"}
    assert (second.number, second.unreadable) == ("2", "it is a picture")


@pytest.mark.parametrize("name", ["t.xml", "t.xls", "t.txt"])
def test_a_workbook_in_xml_under_any_suffix(tmp_path, name):
    grid = pick(saved(tmp_path, name, WORKBOOK), "Fit")
    assert named(grid) == {"v[a]": "0.50", "u[b]": "1.250"}
    assert [text for text, _ in doubts(to_table(grid))] == ["=RC[-1]"]
