"""Small papers, and programs that compute their numbers, for the tests of the ledger."""

import json
import re
import shlex
import shutil
import sys
from dataclasses import dataclass

RUN = f"{shlex.quote(sys.executable)} -S a.py"
PLOTS = "Table 1: Plots\n\n| | Mean | SD |\n|---|---|---|\n| Yield | 4.25 | 1.31 |\n| Rain | 61.7 | 9.44 |\n\n"
EFFECTS = "Table 2: Effects\n\n| | Low | High |\n|---|---|---|\n| Nitrogen | 0.512 | 0.877 |\n| Potash | 0.143 | 0.209 |\n\n"
PLOTS_CSV = ",Mean,SD\nYield,4.251,1.312\nRain,61.71,9.441\n"
EFFECTS_CSV = ",Low,High\nNitrogen,0.5121,0.8772\nPotash,0.1431,0.2092\n"


def computes(name, text, mode="w"):
    """A line of Python that writes this text to a file, and holds none of its decimals."""
    quotients = []

    def hide(found):
        places = len(found[2])
        quotients.append(f"{7 * int(found[1] + found[2])} / {7 * 10**places}, ")
        return f"%.{places}f"

    template = re.sub(r"(\d+)\.(\d+)", hide, text.replace("%", "%%"))
    return f"open({name!r}, {mode!r}).write({template!r} % ({''.join(quotients)}))\n"


@dataclass
class Verified:
    code: int
    text: str
    report: dict

    @property
    def paper(self):
        return self.report["papers"][0]

    @property
    def verdict(self):
        return self.paper["verdict"]

    @property
    def last_line(self):
        return self.text.splitlines()[-1]

    def numbers(self, table):
        return [number for number in self.paper["numbers"] if number["table"] == table]

    def results(self, table, field="result"):
        return [number[field] for number in self.numbers(table)]


def judged(project, *arguments):
    outcome = project.repro(*arguments, "--json", "references/r.json")
    path = project.root / "references/r.json"
    return Verified(
        outcome.code, outcome.text, json.loads(path.read_text()) if path.exists() else {}
    )


def verify(project, *options, paper="paper.md"):
    """Verify a paper from no spec. By default it is held to the folder `out`."""
    shutil.rmtree(project.root / "references", ignore_errors=True)
    return judged(project, "verify", *paper.split(), *(options or ["--outputs", "out"]))


def verify_outputs(project, paper, **outputs):
    project.write("paper.md", paper)
    for name, text in outputs.items():
        project.write(f"out/{name}.csv", text)
    return verify(project)


def verify_program(project, paper, program):
    project.write("paper.md", paper)
    (project.root / "a.py").write_text(program)
    return verify(project, "--command", RUN)


def add_to_spec(project, text, name="paper"):
    with (project.root / f"references/{name}.yaml").open("a") as spec:
        spec.write(text + "\n")
