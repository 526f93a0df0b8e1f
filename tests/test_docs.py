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
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
EXAMPLES = {
    page.name: blocks
    for page in PAGES
    if (blocks := BLOCK.findall(page.read_text(encoding="utf-8")))
    and any(title or kind in ("python", "yaml", "console") for kind, title, _ in blocks)
}


def output_of(project, line):
    program, *arguments = shlex.split(line)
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
    for kind, title, body in EXAMPLES[page]:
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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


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
