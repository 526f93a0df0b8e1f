"""Steps in R. They need real R, which `.ci/packages` lets them install."""

import subprocess

import pytest

from repro.harness.spec.package import Software
from repro.package.environments import prepare
from tests.package.test_running import notebook


def test_scripts_print_as_at_a_prompt_and_go_on_after_errors(r_package):
    r_package.write(
        {
            "a.R": "library(absentpackage)\nsource('b.R')\nif (sys.nframe() == 0) cat('end\\n')",
            "b.R": "stop('boom')\n6 * 7",
        }
    )
    run = r_package.run("a.R")
    assert "[1] 42\nend\n" in r_package.printed
    assert (
        "b.R: Error: boom" in run.steps[0].error
        and "absentpackage is missing" in run.steps[0].advice
    )
    assert run.software["R"].startswith("4.")


def test_joined_scripts_share_a_session_whatever_their_comments_hold(r_package):
    r_package.write({"s/b.R": "x * 7"})
    (r_package.folder / "s/a.R").write_bytes(b"\xef\xbb\xbfx <- 6 # Gr\xf6\xdfe\r\n")
    run = r_package.run("cd s && a.R && b.R", "s/a.R")
    assert r_package.printed == "[1] 42\n" and not any(step.error for step in run.steps)


def test_a_command_keeps_the_rules_of_r_and_gives_its_version(r_package):
    r_package.write({"a.R": "stop('boom')\ncat('after')"})
    run = r_package.run("Rscript --vanilla a.R; Rscript a.R; true")
    assert "after" not in r_package.printed and "boom" in run.steps[0].error
    assert "R" in r_package.run(("Rscript", "--vanilla", "-e", "1")).software


def test_paths_are_served_and_plots_saved(r_package):
    code = r"""
        setwd("~/Dropbox-of-ana/study")
        setwd(dirname(rstudioapi::getActiveDocumentContext()$path))
        setwd(projects); setwd("study")
        install.packages("readr")
        x <- read.csv("Data\\X.csv")
        y <- readr::read_csv("C:/Users/ana/data/x.csv", show_col_types = FALSE)
        write.csv(x + y, "out/sum.csv", row.names = FALSE)
        saveRDS(x, "/Users/ana/x.rds"); x <- readRDS("/Users/ana/x.rds")
        pdf("figs/a.pdf"); plot(1); invisible(dev.off())
        windows(); plot(2)
    """
    run = r_package.write({"a.R": code, "data/x.csv": "a\n2\n"}).run("a.R")
    assert not run.steps[0].error and "readr" in run.software
    assert r_package.read("out/sum.csv") == '"a"\n4\n'
    assert (r_package.folder / "figs/a.pdf").exists() and list(
        r_package.folder.glob("repro-plots/a-*.png")
    )


def test_an_error_of_the_tidyverse_keeps_its_message(r_package):
    (step,) = r_package.write({"a.R": "readr::read_csv('absent.csv')"}).run("a.R").steps
    assert "does not exist" in step.error and step.advice.startswith("A file is missing")


def test_a_missing_file_is_named(r_package):
    (step,) = r_package.write({"a.R": "read.csv('raw/absent.csv')"}).run("a.R").steps
    assert "cannot open the connection to raw/absent.csv" in step.error


DOCUMENT = """
    ---
    output: pdf_document
    params:
      n: 6
    ---
    ```{r setup, include=FALSE, cache=TRUE}
    stop("boom")
    x <- params$n * 7
    ```
    It is `r x`, and not `r absent`.
    ```{r}
    x + 1.25
    ```
"""


def test_a_document_is_knitted_whole_without_latex(r_package):
    r_package.write(
        {"doc/p.Rmd": DOCUMENT, "all.R": "rmarkdown::render('doc/p.Rmd', params = list(n = 2))"}
    )
    (step,) = r_package.run("doc/p.Rmd").steps
    knitted = r_package.read("doc/p.knit.md")
    assert "It is 42, and not ??" in knitted and "43.25" in knitted and "1.25" not in knitted
    assert "chunk setup" in step.error and "absent" in step.error
    r_package.run("all.R")
    assert "It is 14" in r_package.read("doc/p.knit.md")


def test_a_notebook_in_r_is_knitted(r_package):
    r_package.write(
        {"n.ipynb": notebook("nchar(readLines('x.txt'))", language="R"), "x.txt": "abc\n"}
    )
    assert not r_package.run("n.ipynb").steps[0].error
    assert "[1] 3" in r_package.read("n.knit.md")


def test_a_named_repository_provides_what_conda_forge_lacks(r_package):
    about = "Package: HomeMade\nVersion: 1.0\nTitle: T\nDescription: D.\nLicense: MIT\nAuthor: A\nMaintainer: A <a@example.org>\n"
    r_package.write(
        {
            "HomeMade/DESCRIPTION": about,
            "HomeMade/NAMESPACE": "export(answer)",
            "HomeMade/R/a.R": "answer <- function() 42",
            "a.R": "HomeMade::answer()",
        }
    )
    contrib = r_package.top / "cran/src/contrib"
    contrib.mkdir(parents=True)
    subprocess.run(
        ["tar", "czf", contrib / "HomeMade_1.0.tar.gz", "HomeMade"],
        cwd=r_package.folder,
        check=True,
    )
    (contrib / "PACKAGES").write_text("Package: HomeMade\nVersion: 1.0\n")
    software = Software(conda=("r-homemade", "r-absentpackage"), cran=contrib.parents[1].as_uri())
    r_package.software = prepare(software, r_package.folder, install=True)
    run = r_package.run("a.R")
    assert r_package.printed == "[1] 42\n"
    assert run.notes == ["r-absentpackage could not be had, so the run went on without it."]


def test_writing_over_a_shipped_table_is_not_taken_for_copying_it(may_install, project):
    table = "| | Mean | SD |\n|---|---|---|\n| Yield | 4.286 | 1.429 |\n| Rain | 61.714 | 9.571 |\n"
    project.write("paper.md", f"Table 1: Plots\n\n{table}")
    project.write("table1.csv", ",Mean,SD\nYield,4.2857,1.4286\nRain,61.7143,9.5714\n")
    project.write(
        "a.R",
        'x <- c(30, 432, 10, 67) / 7\nwriteLines(c(",Mean,SD", sprintf("%s,%.4f,%.4f", c("Yield", "Rain"), x[1:2], x[3:4])), file("table1.csv"))',
    )
    outcome = project.repro("verify", "paper.md", "--install")
    assert outcome.code == 0, outcome.text


OWN = {
    "DESCRIPTION": "Package: study\nVersion: 1.0\nTitle: T\nDescription: D.\nLicense: MIT\nAuthor: A\nMaintainer: A <a@example.org>\n",
    "NAMESPACE": "export(means)",
    "paper.md": "Table 1: Plots\n\n| | Mean | SD |\n|---|---|---|\n| Yield | 4.286 | 1.429 |\n| Rain | 61.714 | 9.571 |\n",
    "analysis/table.R": "library(study)\nx <- means()\nwrite.csv(matrix(x, 2, dimnames = list(c('Yield', 'Rain'), c('Mean', 'SD'))), 'table1.csv')",
}


@pytest.mark.parametrize(
    ("values", "code"), [("c(30, 432, 10, 67) / 7", 0), ("c(4.286, 61.714, 1.429, 9.571)", 1)]
)
def test_its_own_r_package_is_installed_and_cannot_hide_typed_numbers(
    may_install, project, values, code
):
    for name, text in (OWN | {"R/means.R": f"means <- function() {values}"}).items():
        project.write(name, text)
    outcome = project.repro("verify", "paper.md", "--install")
    assert outcome.code == code and "step failed" not in outcome.text, outcome.text
    assert ("copied, not computed" in outcome.text) == bool(code)


def test_a_shipped_archive_is_installed_for_one_run_only(r_package):
    files = {f"study/{name}": OWN[name] for name in ("DESCRIPTION", "NAMESPACE")}
    r_package.write(files | {"study/R/a.R": "means <- function() 42", "b.R": "study::means()"})
    subprocess.run(["tar", "czf", "study_1.0.tar.gz", "study"], cwd=r_package.folder, check=True)
    r_package.write({"a.R": "install.packages('study_1.0.tar.gz', type = 'source')"})
    assert not any(step.error for step in r_package.run("a.R", "b.R").steps)
    assert r_package.printed.endswith("[1] 42\n")
    assert "no package called" in r_package.run("b.R").steps[0].error


def test_installers_and_rstudio_can_be_loaded_and_called(r_package):
    software = Software(conda=("r-base", "r-remotes", "r-renv", "r-rstudioapi"))
    r_package.software = prepare(software, r_package.folder, install=True)
    code = """
        library(remotes); library(rstudioapi)
        install_local("absent"); renv::restore()
        here <- dirname(getSourceEditorContext()$path)
        readLines(file.path(here, "x.txt"))
    """
    run = r_package.write({"s/a.R": code, "s/x.txt": "found\n"}).run("s/a.R")
    assert not run.steps[0].error and r_package.printed == '[1] "found"\n'
    assert "skipped" in run.notes[0] and "RStudio" in run.notes[1]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("require(absentpackage)\nits_function()", "absentpackage is missing"),
        ("read.csv(readLines('stdin', n = 1))", "type an answer"),
        ("read.csv(file.choose())", "type an answer"),
    ],
)
def test_a_cause_that_r_does_not_give_is_named(r_package, code, cause):
    assert cause in r_package.write({"a.R": code}).run("a.R").steps[0].advice


def test_documents_of_one_name_keep_a_result_each(r_package):
    r_package.write({"p.Rmd": "It is `r 6 * 7`.", "p.qmd": "It is `r 6 * 8`."}).run(
        "p.Rmd", "p.qmd"
    )
    assert "42" in r_package.read("p.Rmd.knit.md") and "48" in r_package.read("p.qmd.knit.md")


def test_fread_is_served_by_either_of_its_arguments(r_package):
    software = Software(conda=("r-base", "r-data.table"))
    r_package.software = prepare(software, r_package.folder, install=True)
    code = """
        library(data.table)
        fread("C:/Users/ana/x.csv")$a * fread(file = "X.csv")$a
        fread("raw data/absent.csv")
    """
    (step,) = r_package.write({"a.R": code, "x.csv": "a\n7\n"}).run("a.R").steps
    assert "[1] 49\n" in r_package.printed and step.errors == 1
    assert "raw data/absent.csv" in step.error and step.advice.startswith("A file is missing")
