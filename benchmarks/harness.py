"""The harness through each interface, beside numeraire's registry and pytest-regressions."""

import atexit
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path

from benchmarks.contest import Contest

Call = Callable[[], object]
_CACHE = tempfile.TemporaryDirectory()
STUDY = "def compute(x):\n    return {'value': x * 2}\n"
NUMERAIRE = """
import json, pytest
from numeraire.reference import ReferenceResult, reference_params, register_reference
from study import compute

INPUTS = json.load(open("inputs.json"))
for n, x in enumerate(INPUTS):
    register_reference(ReferenceResult(
        f"c{n}", "A paper", "A journal", 2020, "1", {"value": round(x * 2, 4)}, {"value": 0.001}
    ))

@pytest.mark.parametrize("case", reference_params())
def test_reference(case):
    case.check(compute(INPUTS[int(case.name[1:])]))
"""
REGRESSIONS = """
import json, pytest
from study import compute

INPUTS = json.load(open("inputs.json"))

@pytest.mark.parametrize("n", range(len(INPUTS)))
def test_reference(n, num_regression):
    num_regression.check(compute(INPUTS[n]), basename=f"c{n}", default_tolerance={"atol": 0.001})
"""
EMPTY_ITEMS = """
import pytest

class Item(pytest.Item):
    def runtest(self):
        pass

class File(pytest.File):
    def collect(self):
        return (Item.from_parent(self, name=f"c{n}") for n in range(int(self.path.read_text())))

def pytest_collect_file(file_path, parent):
    return File.from_parent(parent, path=file_path) if file_path.name == "count" else None
"""


def project(files: dict[str, str]) -> Path:
    root = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, root)
    for name, text in (files | {"study.py": STUDY, "pytest.ini": "[pytest]\n"}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def _inputs(count: int, seed: int) -> list[float]:
    rng = random.Random(seed)
    return [round(rng.uniform(1, 9), 6) for _ in range(count)]


def program(root: Path, *words: str, **variables: str) -> Call:
    """Each side of a pytest contest loads its own plugin alone. A run that is not green raises."""
    command = [Path(sys.executable).with_name(words[0]), *words[1:]]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "REPRO_CACHE": _CACHE.name}
    environment |= variables
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    return partial(
        subprocess.check_call, command, cwd=root, env=environment, stdout=subprocess.DEVNULL
    )


def ours(count: int, words: str, seed: int, one_file: bool = True) -> Call:
    head = "source: A paper\nrun: study:compute\n"
    bodies = [
        (f"params: {{x: {x}}}", f"expect: {{value: {{value: {x * 2:.4f}, abs: 0.001}}}}")
        for x in _inputs(count, seed)
    ]
    if one_file:
        entries = (f"- {{name: c{n}, {', '.join(body)}}}\n" for n, body in enumerate(bodies))
        files = {"references/all.yaml": f"{head}cases:\n{''.join(entries)}"}
    else:
        files = {f"references/c{n}.yaml": head + "\n".join(body) for n, body in enumerate(bodies)}
    root = project(files)
    if "gate" in words:
        program(root, "repro", "accept")()
    return program(root, *words.split())


def numeraire(count: int, seed: int) -> Call:
    root = project({"test_it.py": NUMERAIRE, "inputs.json": str(_inputs(count, seed))})
    return program(root, "pytest", "-q")


def regressions(count: int, seed: int) -> Call:
    inputs = _inputs(count, seed)
    files = {f"test_it/c{n}.csv": f",value\n0,{x * 2:.4f}\n" for n, x in enumerate(inputs)}
    root = project(files | {"test_it.py": REGRESSIONS, "inputs.json": str(inputs)})
    plugins = ["-p", "pytest_datadir.plugin", "-p", "pytest_regressions.plugin"]
    # The stock fixture copies every stored file for every test, which takes quadratic time.
    (root / "conftest.py").write_text(
        "import pytest\n"
        "@pytest.fixture\ndef datadir(original_datadir): return original_datadir\n"
        "@pytest.fixture\ndef lazy_datadir(original_datadir): return original_datadir\n"
    )
    return program(root, "pytest", "-q", *plugins)


def empty_items(count: int, seed: int) -> Call:
    """The least that any plugin with one item a case can take."""
    return program(project({"conftest.py": EMPTY_ITEMS, "count": str(count)}), "pytest", "-q")


def unrelated_pytest(words: str, seed: int) -> Call:
    """One test in a project that has no registry, with or without our plugin."""
    return program(project({"test_it.py": "def test_it(): pass"}), *words.split())


def pasted_table(count: int, seed: int) -> Call:
    inputs = _inputs(count, seed)
    rows = "".join(f"r{n}\t{x:.3f}\n" for n, x in enumerate(inputs))
    results = {"value": {f"r{n}": x for n, x in enumerate(inputs)}}
    files = {
        "references/table.txt": f"row\tvalue\n{rows}",
        "references/a.yaml": "source: A paper\nrun: table:f\ntables: [{file: table.txt}]",
        "table.py": f"def f(): return {results}",
    }
    return program(project(files), "repro", "check")


def random_case(replicates: int, words: str, seed: int) -> Call:
    spec = (
        f"source: A paper\nrun: draws:f\nreplicates: {replicates}\nseed: {seed}\n"
        "expect: {value: {min: 0.3, max: 0.7}}"
    )
    study = "def f(rng): return {'value': rng.random()}"
    return program(project({"references/a.yaml": spec, "draws.py": study}), *words.split())


HEAVY = """
import pandas, scipy.stats

def compute(x):
    return {"value": float(scipy.stats.norm.cdf(pandas.Series([x]).sum()))}
"""


def heavy_runs(count: int, seed: int) -> Call:
    spec = f"source: A paper\nrun: heavy:compute\nmatrix: {{x: {_inputs(count, seed)}}}\n"
    files = {"references/a.yaml": spec + "expect: {value: {min: 0.5}}", "heavy.py": HEAVY}
    return program(project(files), "repro", "check")


def fresh_interpreters(count: int, seed: int) -> Call:
    """The same runs, each in a new Python, as many at a time as there are cores."""
    root = project({"heavy.py": HEAVY})
    calls = [
        program(root, "python", "-c", f"import heavy; heavy.compute({x})")
        for x in _inputs(count, seed)
    ]

    def run_all() -> None:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(lambda call: call(), calls))

    return run_all


def column_invariants(count: int, seed: int) -> Call:
    study = "def f(n): return {f'c{j}': {f'r{i}': 1.5 for i in range(50)} for j in range(n)}"
    invariants = "".join(f"  - c{n} > 0\n" for n in range(count))
    spec = f"source: A paper\nrun: wide:f\nparams: {{n: {count}}}\ninvariants:\n{invariants}"
    return program(project({"references/a.yaml": spec, "wide.py": study}), "repro", "check")


def french_file(columns: int, seed: int) -> Call:
    from repro.readers import read_french

    cells = (f"{x:8.2f}" for x in _inputs(1200 * columns, seed))
    lines = [",".join(["", *(f"P{n}" for n in range(columns))])]
    lines += [
        ",".join([f"{1926 + n // 12}{1 + n % 12:02}", *islice(cells, columns)]) for n in range(1200)
    ]
    return partial(read_french, project({"returns.csv": "\n".join(lines)}) / "returns.csv")


def bundled(words: str, seed: int) -> Call:
    """Needs REPRO_DATA to name the outside data, or the restricted cases are left out."""
    return program(Path(__file__).parents[1], "repro", *words.split())


def in_python(count: int, seed: int) -> Call:
    from repro import ReferenceResult

    results = {f"x{n}": x for n, x in enumerate(_inputs(count, seed))}
    expect = {name: {"value": round(x, 4), "abs": 0.001} for name, x in results.items()}
    return partial(ReferenceResult(source="A paper", expect=expect).check, results)


def numeraire_in_python(count: int, seed: int) -> Call:
    from numeraire.reference import ReferenceResult

    results = {f"x{n}": x for n, x in enumerate(_inputs(count, seed))}
    expected = {name: round(x, 4) for name, x in results.items()}
    tolerance = dict.fromkeys(results, 0.001)
    return partial(
        ReferenceResult("c", "A paper", "", 2020, "1", expected, tolerance).check, results
    )


def _contest(feature: str, count: int, words: str, peer: str = "", **targets: float) -> Contest:
    rivals = {"numeraire": numeraire, "pytest-regressions": regressions}
    rival = partial(rivals[peer], count) if peer else None
    size = f"{count:,} case{'s' * (count > 1)}"
    return Contest(feature, size, partial(ours, count, words), peer, rival, spawns=True, **targets)


PYTEST = "pytest -q -p repro.plugin"
CONTESTS = [
    _contest("`repro check`", 1, "repro check", "numeraire", ratio=5),
    _contest("`repro check`", 1_000, "repro check", "numeraire"),
    _contest("`repro check`", 10_000, "repro check", "numeraire", ratio=0.8, max_mb=500),
    Contest(
        "`repro check`",
        "200 runs that import pandas and scipy.stats",
        partial(heavy_runs, 200),
        "a fresh Python each",
        partial(fresh_interpreters, 200),
        ratio=20,
        spawns=True,
    ),
    *(
        Contest(
            "`repro check`", f"{n:,} column invariants", partial(column_invariants, n), spawns=True
        )
        for n in (300, 3_000)
    ),
    Contest(
        "`repro check`",
        "10,000 files",
        partial(ours, 10_000, "repro check", one_file=False),
        "numeraire",
        partial(numeraire, 10_000),
        ratio=0.8,
        spawns=True,
    ),
    Contest(
        "`repro gate`",
        "10,000 cases",
        partial(ours, 10_000, "repro gate"),
        "`repro check`",
        partial(ours, 10_000, "repro check"),
        ratio=0.84,
        spawns=True,
    ),
    _contest("`repro accept`", 10_000, "repro accept"),
    _contest(
        "`repro check` with all reports", 10_000, "repro check --json j --markdown m --html h"
    ),
    _contest("`repro check --in-process`", 10_000, "repro check --in-process", "numeraire"),
    _contest("`repro list`", 10_000, "repro list"),
    *(
        Contest(feature, f"{count:,} replicates", partial(random_case, count, words), spawns=True)
        for feature, count, words in [
            ("`repro check`", 10_000, "repro check"),
            ("`repro calibrate`", 200, "repro calibrate a"),
        ]
    ),
    _contest("`pytest`", 1, PYTEST, "numeraire"),
    _contest("`pytest`", 1_000, PYTEST, "numeraire"),
    _contest("`pytest`", 10_000, PYTEST, "numeraire"),
    _contest("`pytest`", 10_000, PYTEST, "pytest-regressions", ratio=4, max_mb=500),
    _contest("`pytest --repro-gate`", 10_000, f"{PYTEST} --repro-gate"),
    Contest(
        "`pytest` with the plugin",
        "1 unrelated test",
        partial(unrelated_pytest, PYTEST),
        "without it",
        partial(unrelated_pytest, "pytest -q"),
        ratio=0.9,
        spawns=True,
    ),
    Contest("`pytest` alone", "10,000 empty items", partial(empty_items, 10_000), spawns=True),
    Contest("`repro check`", "a table of 10,000 rows", partial(pasted_table, 10_000), spawns=True),
    *(Contest("`read_french`", f"1,200 x {n}", partial(french_file, n)) for n in (25, 250)),
    *(
        Contest(
            "`ReferenceResult.check`",
            f"{count:,} numbers",
            partial(in_python, count),
            "numeraire",
            partial(numeraire_in_python, count),
            ratio=1,
        )
        for count in (300, 20_000)
    ),
    Contest(
        "`repro check`",
        "the blog post's case",
        partial(bundled, "check -k combination-of-rankings"),
        max_seconds=15,
        spawns=True,
    ),
    Contest(
        "`repro check`",
        "the bundled registry",
        partial(bundled, "check"),
        max_seconds=30,
        spawns=True,
    ),
]
