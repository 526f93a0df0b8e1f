"""What is drafted for a package that is only read."""

import os
from datetime import datetime

import pytest

from repro.harness.errors import UsageError
from repro.harness.results.record import Step
from repro.package import failures
from repro.package.plan import is_better, older_software, plan_package
from tests.package.test_running import notebook

ACTS = "print(1)"
CHUNK = "```{r}\nprint(1)\n```"


def plan(package, files, install=True):
    return plan_package(package.write(files).folder, [], install=install)


STEPS = {
    "numbers": ({"10_c.py": ACTS, "2_b.py": ACTS, "1_a.py": ACTS}, ["1_a.py", "2_b.py", "10_c.py"]),
    "writer first": ({"a.R": "read.csv('x.csv')", "b.R": "write.csv(d, 'x.csv')"}, ["b.R", "a.R"]),
    "a call, not its line, writes": (
        {"1.py": "read('x.csv')", "2.py": "read('x.csv'); savefig('f.png')"},
        ["1.py", "2.py"],
    ),
    "master": (
        {"run_all.R": "source('s/a.R')\n# source('s/b.R')", "s/a.R": ACTS, "s/b.R": ACTS},
        ["run_all.R"],
    ),
    "a table that the master forgot": (
        {"main.R": "source('a.R')", "a.R": ACTS, "table2.R": ACTS},
        ["main.R", "table2.R"],
    ),
    "modules and tests": (
        {
            "a.py": "import b",
            "b.py": ACTS,
            "c.py": "def f(): g()",
            "d.R": "f <- function(x) {g(x)}",
            "test_a.py": ACTS,
        },
        ["a.py"],
    ),
    "one session": (
        {
            "0_setup.R": "library(zoo)",
            "1_load.R": "d <- read.csv(f)",
            "2_own.R": "d <- g()\nd$x",
            "3_more.R": "e <- 1",
            "4_fit.R": "lm(y ~ x, data = d) %>% summary",
        },
        ["1_load.R", "3_more.R", "0_setup.R && 2_own.R && 4_fit.R"],
    ),
    "a child document": (
        {"a.Rmd": "```{r, child='b.Rmd'}\n```", "b.Rmd": "```{r}\n1\n```"},
        ["a.Rmd"],
    ),
    "a message is no call": ({"a.py": "print('run b.py next')", "b.py": ACTS}, ["a.py", "b.py"]),
    "makefile": (
        {"Makefile": "t.csv: a.py\n\tpython a.py", "a.py": ACTS},
        ["make --always-make --keep-going"],
    ),
    "makefile of the paper": ({"Makefile": "p.pdf:\n\tpdflatex p", "a.py": ACTS}, ["a.py"]),
    "readme": (
        {
            "README.md": "```\ncd s\npython b.py --n 5\n$ python a.py\n```",
            "s/a.py": ACTS,
            "s/b.py": ACTS,
        },
        ["cd s && python b.py --n 5", "cd s && a.py"],
    ),
    "own folder": ({"code/a.R": "read.csv('../x.csv')", "x.csv": ""}, ["cd code && a.R"]),
    "top folder": (
        {"code/a.py": "open(os.path.join('data', 'x.csv'))", "data/x.csv": ""},
        ["code/a.py"],
    ),
    "a notebook and its export": ({"n.ipynb": notebook(ACTS), "n.py": ACTS}, ["n.ipynb"]),
    "its own R package": (
        {
            "DESCRIPTION": "Package: own",
            "R/own.R": "NULL",
            "1_data.R": ACTS,
            "2_fit.R": "own::fit()",
        },
        ["1_data.R", "R CMD INSTALL --no-docs --preclean .", "2_fit.R"],
    ),
    "a description that nothing loads": (
        {"DESCRIPTION": "Package: own", "R/fit.R": ACTS},
        ["R/fit.R"],
    ),
    "an R package that needs another": (
        {
            "a/DESCRIPTION": "Package: top\nImports: under",
            "a/R/f.R": "f <- function() under::g()",
            "b/DESCRIPTION": "Package: under",
            "fit.R": "library(top)\nf()",
        },
        [f"cd {name} && R CMD INSTALL --no-docs --preclean ." for name in "ba"] + ["fit.R"],
    ),
    "apps, templates and built copies": (
        {
            "a.R": ACTS,
            "app.R": "ui <- page()\nshinyApp(ui, server)",
            "board.py": "import streamlit\nf()",
            "_extensions/style/title.qmd": CHUNK,
            "_book/a.qmd": CHUNK,
        },
        ["a.R"],
    ),
    "a download of shipped data": (
        {"1.R": "download.file(from, 'x.csv')", "2.R": "read.csv('x.csv')", "x.csv": ""},
        ["2.R"],
    ),
    "a download of data that is missing": (
        {"b.R": "download.file(from, 'x.csv')", "a.R": "read.csv('x.csv')"},
        ["b.R", "a.R"],
    ),
    "a download that also fits a model": (
        {
            "1.R": "download.file(from, 'x.csv')\nsaveRDS(fit, 'm.rds')",
            "2.R": "read.csv('x.csv')\nreadRDS('m.rds')",
            "x.csv": "",
            "m.rds": "",
        },
        ["1.R", "2.R"],
    ),
    "a download that is skipped for a shipped file": (
        {
            "1.R": "if (!file.exists(x)) download.file(from, 'x.csv')",
            "2.R": "read.csv('x.csv')",
            "x.csv": "",
        },
        ["1.R", "2.R"],
    ),
    "lost permissions": (
        {"run.sh": "./b.py\n./a.py", "a.py": ACTS, "b.py": ACTS},
        ["b.py", "a.py"],
    ),
}


@pytest.mark.parametrize(("files", "steps"), STEPS.values(), ids=STEPS)
def test_steps(package, files, steps):
    assert plan(package, files).keys["steps"] == steps


SOFTWARE = {
    "imports": (
        {
            "a.py": '"""\nimport prose\n"""\nimport os, own, utils, sklearn.svm\nfrom . import near\nprint(1)',
            "lib/own.py": "",
        },
        {"pip": ["scikit-learn"]},
    ),
    "notebook": (
        {"n.ipynb": notebook("%time\n!ls\nimport pandas", "pandas.read_excel(f)")},
        {"pip": ["pandas", "openpyxl", "nbclient", "ipykernel"]},
    ),
    "requirements": (
        {
            "a.py": "import numpy, yaml\nf()",
            "requirements.txt": "NumPy==1.22 # old\n-e .\ngit+https://example.org/x\n-r more.txt",
            "more.txt": "six",
        },
        {"pip": ["NumPy==1.22", "six", "pyyaml"]},
    ),
    "a dump of a whole system": (
        {
            "a.py": "import numpy\nf()",
            "requirements.txt": "numpy==1.22\n" + "".join(f"x{n}==1\n" for n in range(40)),
        },
        {"pip": ["numpy==1.22"]},
    ),
    "pyproject": (
        {"a.py": ACTS, "pyproject.toml": '[project]\ndependencies = ["scipy<1.9"]'},
        {"pip": ["scipy<1.9"]},
    ),
    "environment": (
        {
            "a.py": ACTS,
            "environment.yml": "dependencies:\n- python=3.9.1=h1_2\n- own::numpy=1.19.2=py39_0\n- pip:\n  - six",
        },
        {"python": "3.9", "pip": ["six"], "conda": ["numpy=1.19.2"]},
    ),
    "malformed": ({"a.py": "import numpy\nf()", "environment.yml": "[:"}, {"pip": ["numpy"]}),
    "python 2": ({"a.py": "import numpy, cPickle\nprint 'x'"}, {"python": "2.7", "pip": ["numpy"]}),
    "library calls": (
        {
            "a.R": "library(MASS); require('car')\n# library(old)\nstats::lm(); fixest::feols(); cat('a::b')\npacman::p_load(zoo, xts)"
        },
        {"conda": ["r-base", "r-car", "r-fixest", "r-mass", "r-pacman", "r-xts", "r-zoo"]},
    ),
    "a variable is no library": (
        {
            "a.R": "vars <- c('age', 'sex')\nx <- 1\n\nneed <- c('zoo', 'xts')\nfor (p in need) library(p, character.only = TRUE)"
        },
        {"conda": ["r-base", "r-xts", "r-zoo"]},
    ),
    "renv": (
        {
            "a.R": ACTS,
            "renv.lock": '{"R": {"Version": "4.1.2"}, "Packages": {"zoo": {"Version": "1.8-9"}}}',
        },
        {"conda": ["r-base=4.1", "r-zoo=1.8_9"]},
    ),
    "description": (
        {
            "a.R": "library(own)\nf()",
            "DESCRIPTION": "Package: own\nDepends: R (>= 4.0)\nImports: stats,\n  zoo (>= 1)\n",
        },
        {"conda": ["r-base", "r-zoo"]},
    ),
}


@pytest.mark.parametrize(("files", "software"), SOFTWARE.values(), ids=SOFTWARE)
def test_software(package, files, software):
    assert plan(package, files).keys["software"] == software


def test_software_at_hand_is_used_unless_the_package_pins_its_own(package):
    assert "software" not in plan(package, {"a.py": "import numpy\nf()"}, install=False).keys
    assert "software" in plan(package, {"requirements.txt": "numpy==1.22"}, install=False).keys


def test_paths_are_drafted_only_where_one_place_fits(package):
    code = "setwd('~/Dropbox/study')\nread.csv('x.csv')\nread.csv('C:/y.csv')\nread.csv('in/z.csv')\nwrite.csv(d, 'in/z.csv')"
    drafted = plan(
        package,
        {
            "a.R": code.replace("'x.csv", "'raw/x.csv"),
            "x.csv": "",
            "a/y.csv": "",
            "b/y.csv": "",
            "shipped/z.csv": "",
        },
    )
    assert drafted.keys["paths"] == {"~/Dropbox/study": ".", "raw/x.csv": "x.csv"}
    assert "C:/y.csv could mean a/y.csv or b/y.csv. Say which in `paths`." in drafted.notes


def test_without_stata_the_shipped_results_are_named(package, monkeypatch):
    monkeypatch.setenv("PATH", "")
    drafted = plan(
        package,
        {
            "master.do": "do fit",
            "fit.do": "reg y x",
            "fit.log": "",
            "tables/t1.tex": "a & 1",
            "text/results.tex": r"\section{Results} R&D rose by 0.025.",
            "data/x.csv": "",
        },
    )
    assert drafted.keys == {"steps": ["master.do"]}
    assert (
        drafted.shipped == ["fit.log", "tables/t1.tex"]
        and "Stata is not installed" in drafted.unrunnable
    )


def test_a_folder_with_no_code_names_the_options(package):
    with pytest.raises(UsageError, match=r"--command.*--outputs"):
        plan(package, {"x.csv": ""})


@pytest.mark.parametrize(
    ("error", "is_tried"),
    [("module 'numpy' has no attribute 'float'", True), ("No such file or directory", False)],
)
def test_a_second_try_is_as_of_the_package_date(package, error, is_tried):
    package.write({"a.py": "import numpy\nf()"})
    os.utime(package.folder / "a.py", (datetime(2021, 3, 4, 12).timestamp(),) * 2)
    failed = [Step("a.py", 1, 0, error, failures.advice(error))]
    assert older_software(plan(package, {}), failed) == (
        {"pip": ["numpy"], "as_of": "2021-03-04"} if is_tried else None
    )
    assert is_better([Step("a.py")], failed) and not is_better(failed, failed)
