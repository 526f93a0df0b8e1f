import json
import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

HOSTILE = "<script>alert(1)</script> [x](http://e) `a` ``` \\| *b* [red]{{ 7*7 }}"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += f" {data.strip()}" if data.strip() else ""

    def positions(self, kind):
        styles = [a["style"] for _, a in self.tags if a.get("class") == kind and "style" in a]
        return [[float(number) for number in re.findall(r"[\d.]+", style)] for style in styles]


def page(project, command="check"):
    project.repro(command, "--html=out/report.html")
    return Page((project.root / "out/report.html").read_text(encoding="utf-8"))


@pytest.fixture
def hostile(project):
    project.write("study.py", f"def f():\n    print({HOSTILE + chr(27)!r})\n    return {{'x': 3}}")
    number = {"value": 1, "disputed": HOSTILE, "ours": 3}
    spec = {
        "name": HOSTILE,
        "source": HOSTILE + "\x1b[2J\r\n# more",
        "notes": HOSTILE,
        "run": "study:f",
        "expect": {"x": number, HOSTILE: 1},
        "tables": [{"text": "r,<b>\n<img src=x>,1"}],
    }
    project.write("references/a.yaml", json.dumps(spec))
    return project


def test_text_stays_text_in_html(hostile):
    shown = page(hostile)
    assert shown.text.count(HOSTILE) >= 6
    assert not {"script", "img", "link"} & {tag for tag, _ in shown.tags}
    assert all(dict(attrs)["href"].startswith("#at-") for tag, attrs in shown.tags if tag == "a")


def test_text_stays_text_in_markdown(hostile):
    hostile.repro("check", "--markdown=report.md")
    text = (hostile.root / "report.md").read_text(encoding="utf-8")
    shown = Page(MarkdownIt().enable("table").render(text))
    tags = [tag for tag, _ in shown.tags]
    assert not {"script", "img", "a", "em", "b", "h1"} & set(tags)
    assert tags.count("td") == 2 * 4 + 6
    assert HOSTILE in shown.text
    assert text.startswith("## repro check FAILED")


def test_text_stays_text_in_the_terminal(hostile):
    for command in ("check", "list"):
        text = hostile.repro(command).text
        assert HOSTILE in text
        assert not re.search("[\x1b\r]|^# more", text, re.MULTILINE)


def test_the_page_opens_with_the_verdict_and_puts_failures_first(project):
    project.case("params: {x: 1}\nexpect: {x: 1}", "a-good")
    project.case("protocol: in_sample\nparams: {x: 2}\nexpect: {x: 1}", "b-bad")
    body = page(project).text.rpartition("}")[2]
    assert body.startswith(" repro check FAILED 1 reproduced, 0 disputed, 1 failed, 0 not checked")
    assert body.index("b-bad") < body.index("a-good")
    hashed = project.cases()["b-bad"]["config_hash"]
    for fact in ("A paper", "in_sample", "data_vintage", hashed, "python 3.", "-k b-bad"):
        assert fact in body


def test_a_number_is_drawn_on_its_band_with_its_accepted_value(project):
    project.case("params: {x: 9.5}\nexpect: {x: {value: 10, abs: 1}}")
    project.repro("accept")
    project.edit("references/a.yaml", "9.5", "11")
    shown = page(project, "gate")
    marks = [shown.positions(kind) for kind in ("band", "published", "accepted", "computed")]
    assert marks == [[[8, 84]], [[50]], [[29]], [[92]]]
    assert "params changed" in shown.text


def test_a_table_keeps_the_paper_s_shape_and_its_misses_stand_above_it(project):
    project.case(
        "params: {v: {a: 1.01, b: 2}, w: {a: 4}}\n"
        "tables:\n- text: |\n    x,v,w\n    a,1.0,3.0\n    b,2.0,"
    )
    above, table, below = page(project).text.partition(" v w a 1.0 1.01 3.0 4 failed b 2.0 2 ")
    assert table
    assert "w[a] failed" in above
    assert "v[a] passed" in below


def test_a_random_result_shows_its_spread(project):
    project.write("study.py", "def f(rng): return {'x': rng.normal()}")
    project.case("replicates: 99\npublished_as: draw\nexpect: {x: 0.1}", run="study:f")
    shown = page(project)
    ((_, whole),), ((_, middle),) = shown.positions("range"), shown.positions("quartiles")
    assert 0 < middle < whole


@pytest.mark.parametrize("band", ["{min: 0}", "1", "{min: -1e300, max: 1e300}"])
def test_any_band_can_be_drawn_even_without_a_result(project, band):
    project.case(f"tier: restricted\nenv: [NO_SUCH_TOKEN]\nexpect: {{x: {band}}}")
    ((left, *_),) = page(project).positions("band")
    assert 0 <= left <= 100


def test_every_report_shows_a_run_s_warnings(project):
    project.write(
        "m.py",
        "import warnings\ndef run():\n    warnings.warn('the fit did not converge')\n    return 1",
    )
    project.case("expect: 1", run="m:run")
    outcome = project.repro("check", "--json", "r.json", "--markdown", "r.md", "--html", "r.html")
    texts = [
        outcome.text,
        *((project.root / f"r.{kind}").read_text() for kind in ("json", "md", "html")),
    ]
    assert outcome.code == 0
    assert all("UserWarning: the fit did not converge (m.py:3)" in text for text in texts)
