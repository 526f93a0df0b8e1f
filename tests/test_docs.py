"""The examples in the README and the docs do what they show."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import repro
from docs import api_page, registry_page

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
EXAMPLES = {
    page.relative_to(ROOT).as_posix(): blocks
    for page in PAGES
    if (blocks := BLOCK.findall(page.read_text(encoding="utf-8")))
    and any(title or kind in ("python", "yaml", "console") for kind, title, _ in blocks)
}


def without_r(text):
    """Put the Python twin in the place of the R example. `.ci/packages` runs the latter."""
    text = text.replace("examples/r", "examples/python").replace(" --install", "")
    return re.sub(r"software: .*\n", "", re.sub(r"\.R\b", ".py", text))


def output_of(project, line):
    program, *arguments = shlex.split(line)
    if program == "cp":
        shutil.copytree(ROOT / arguments[1], project.root / arguments[2])
        return ""
    if program == "cd":
        project.root /= arguments[0]
        os.chdir(project.root)
        return ""
    if program == "cat":
        return (project.root / arguments[0]).read_text(encoding="utf-8")
    if program == "git":
        assert project.git(*arguments) == 0
        return ""
    return getattr(project, program)(*arguments).text


@pytest.mark.parametrize("page", EXAMPLES)
def test_examples(project, page, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    namespace = {"__name__": __name__}
    has_r_example = any("cp -r examples/r" in body for _, _, body in EXAMPLES[page])
    for kind, title, text in EXAMPLES[page]:
        body = without_r(text) if has_r_example else text
        if title:
            project.write(title, body)
            assert kind != "yaml" or yaml.safe_load(body)
        elif kind == "python":
            exec(compile(body, page, "exec"), namespace)
        elif kind == "yaml":
            head = "" if "source:" in body else "source: A paper\n"
            head += "" if re.search("^(run|command|test):", body, re.MULTILINE) else "run: a:b\n"
            assert repro.load(project.write("example.yaml", head + body))
        elif kind == "console":
            for step in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]:
                line, shown = step.split("\n", 1)
                pattern = ".*".join(map(re.escape, re.split(r"\.\.\.\n?", shown)))
                output = output_of(project, line)
                assert re.fullmatch(pattern, output, re.DOTALL), output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose_of(page))
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links
        if not (file := page.parent / (target or page.name)).exists()
        or (anchor and anchor not in anchors_of(file))
    ]
    assert broken == []


def prose_of(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES[2:], ids=lambda page: page.relative_to(ROOT).as_posix())
def test_no_page_for_users_needs_outside_files(page):
    assert "../shared" not in page.read_text(encoding="utf-8")


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_workflows_pass_actionlint():
    blocks = [block for blocks in EXAMPLES.values() for block in blocks]
    workflows = [body for _, title, body in blocks if title.startswith(".github/workflows/")]
    assert workflows
    for workflow in workflows:
        subprocess.run(["actionlint", "-"], input=workflow, text=True, check=True)


@pytest.mark.parametrize("generator", [registry_page, api_page], ids=["registry", "api"])
def test_a_generated_page_is_current(generator):
    assert generator.PAGE.read_text(encoding="utf-8") == generator.render()
