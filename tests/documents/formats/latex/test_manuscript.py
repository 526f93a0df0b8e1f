import pytest

from repro.documents.formats.latex import manuscript
from repro.documents.formats.latex.includes import TableSources
from repro.documents.reading import read_grids
from repro.documents.tables.cells import to_table
from repro.readers.text import ReadError

TABULAR = "\\begin{tabular}{lr}\n & Mean \\\\ % a remark\nAge & 41.5 \\\\\n\\end{tabular}\n"


@pytest.fixture
def write(tmp_path):
    project = tmp_path / "project"
    (project / ".git").mkdir(parents=True)

    def write(body, preamble="", **files):
        document = f"{preamble}\\begin{{document}}\n{body}\n\\end{{document}}"
        for name, text in {"paper/main": document, **files}.items():
            path = project / f"{name}.tex"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return project / "paper" / "main.tex"

    return write


def floated(content):
    return f"\\begin{{table}}\\caption{{Ages}}\\label{{ages}}{content}\\end{{table}}"


@pytest.mark.parametrize(
    ("preamble", "command"),
    [
        ("", r"\input{../out/t}"),
        ("", r"\input{../out/t.tex}"),
        ("", r"\input ../out/t "),
        ("", r"\import{../out/}{t}"),
        (r"\newcommand{\results}{../out}", r"\input{\results/t}"),
        (r"\newcommand{\tab}[1]{\input{../out/#1}}", r"\tab{t}"),
    ],
)
def test_a_table_is_read_through_an_input(write, preamble, command):
    (grid,) = read_grids(write(floated(command), preamble, **{"out/t": TABULAR}))
    (cell,) = to_table(grid).cells
    assert (grid.number, grid.label, grid.caption) == ("1", "ages", "Ages")
    assert (cell.name, cell.printed, cell.line) == ("Mean[Age]", "41.5", 2)


def test_a_file_that_compiles_alone_does_not_end_the_manuscript(write):
    alone = f"\\documentclass{{article}}\\begin{{document}}{floated(TABULAR)}\\end{{document}}"
    grids = read_grids(write(r"\input{t}\input{t}", **{"paper/t": alone}))
    assert [grid.number for grid in grids] == ["1", "2"]


def test_the_source_has_its_macros_and_inputs_in_place(write):
    files = {"paper/n": "74\n", "paper/numbers": r"\newcommand{\price}{6,165}"}
    path = write(r"Of \input{n} cars at \$\price. % \input{no}", r"\input{numbers}", **files)
    found = manuscript.read_manuscript(path)
    assert r"Of 74 cars at \$6,165." in found.source
    assert [file.stem for file in found.files] == ["main", "numbers", "n"]


def test_a_missing_input_of_the_body_is_listed(write):
    path = write(floated(TABULAR) + r"\input{gone}", r"\input{glyphtounicode}")
    assert [(grid.number, bool(grid.rows)) for grid in read_grids(path)] == [
        ("1", True),
        ("gone", False),
    ]


@pytest.mark.parametrize("name", ["../../outside", "{outside}", "link"])
def test_an_input_outside_the_project_is_refused(write, tmp_path, name):
    (outside := tmp_path / "outside.tex").write_text(TABULAR)
    path = write("\\input{" + name.format(outside=outside) + "}")
    path.with_name("link.tex").symlink_to(outside)
    with pytest.raises(ReadError, match="outside the project"):
        read_grids(path)


def test_a_hidden_file_is_not_opened(write):
    path = write(r"\input{../.git/t}", **{".git/t": TABULAR})
    assert manuscript.read_manuscript(path).missing == ("../.git/t",)


def test_a_file_that_includes_itself_is_refused(write):
    with pytest.raises(ReadError, match="may nest"):
        read_grids(write(r"\input{loop}", **{"paper/loop": r"\input{loop}"}))


def test_too_many_inputs_are_refused(write, monkeypatch):
    monkeypatch.setattr(manuscript, "MAX_INPUTS", 2)
    with pytest.raises(ReadError, match="2 files at most"):
        read_grids(write(r"\input{n}" * 3, **{"paper/n": "1"}))


@pytest.mark.parametrize(
    ("content", "output"),
    [
        (r"\input{../out/t}", TABULAR),
        (TABULAR.replace("41.5", r"\input{../out/t}"), "41.5"),
        (r"\input{../out/t}" + TABULAR.replace("41.5", r"\age"), r"\newcommand{\age}{41.5}"),
    ],
)
def test_a_table_that_comes_from_an_output_is_told(write, content, output):
    typed = TABULAR.replace("41.5", "40")
    path = write(floated(content) + floated(typed), **{"out/t": output})
    sources = TableSources(path)
    included = (path.parents[1] / "out" / "t.tex").resolve()
    assert [sources.of(grid) for grid in read_grids(path)] == [[included], []]


def traced(path):
    sources = TableSources(path)
    return [[file.stem for file in sources.of(grid)] for grid in read_grids(path)]


def test_a_typed_copy_does_not_hide_where_a_table_comes_from(write):
    path = write(floated(r"\input{../out/t}") + "\n" + floated(TABULAR), **{"out/t": TABULAR})
    assert traced(path) == [["t"], []]


def test_a_continued_table_comes_from_its_own_files_alone(write):
    parts = [r"\input{../out/a}", r"\ContinuedFloat\input{../out/b}", r"\input{../out/c}"]
    files = {f"out/{name}": TABULAR.replace("Age", name) for name in "abc"}
    assert traced(write("\n".join(map(floated, parts)), **files)) == [["a", "b"], ["c"]]


def test_an_ltx_manuscript_is_read_through_its_inputs(write):
    path = write(floated(r"\input{../out/t}"), **{"out/t": TABULAR})
    assert traced(path.rename(path.with_suffix(".ltx"))) == [["t"]]
