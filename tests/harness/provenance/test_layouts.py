"""Files that another process or native code reads, in the layouts that projects have."""

import json
import os
import shutil

import pytest

from tests.modes import OBSERVED
from tests.project import NEEDS_SHELL, PYTHON

pytestmark = [NEEDS_SHELL, OBSERVED]

NATIVE = """
import ctypes, glob

def f(model):
    libc, found = ctypes.CDLL(None), ctypes.create_string_buffer(8)
    libc.read(libc.open((model if "." in model else model + "/w.bin").encode(), 0), found, 8)
    return int(found.value)
"""
LAYOUTS = {
    "ignored-package": ("cwd: ../vendor/p\ncommand: [sh, main.sh]", "vendor/p/k.sh"),
    "ignored-script": ("command: [sh, ../vendor/p/main.sh]", "vendor/p/k.sh"),
    "package-beside": ("cwd: ../../p\ncommand: [sh, main.sh]", "../p/k.sh"),
    "hidden-script": ("command: [sh, ../.ci/main.sh]", ".ci/k.sh"),
    "named-log": ("command: [sh, train.log]", "references/train.log"),
    "named-in-a-line": ("command: [sh, -c, 'sh train.log | cat']", "references/train.log"),
    "named-beyond-code": ("command: [sh, k.sh]\ncode: []", "references/k.sh"),
    "named-like-data": ("command: [sh, ../conf/data/main.sh]\ndata: {d: data}", "conf/data/k.sh"),
}


def lay_out(project, keys, file):
    script = project.write(file, "echo 1")
    script.with_name("main.sh").write_text('sh "$(dirname "$0")/k.sh"')
    project.write("references/data/x", "")
    project.case(f"tier: restricted\nenv: [TOKEN]\n{keys}\nexpect: 1", run="")
    return script


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_edit_ends_reuse_saved_records_and_evidence(inner, monkeypatch, layout):
    script = lay_out(inner, *LAYOUTS[layout])
    monkeypatch.setenv("TOKEN", "1")
    assert inner.codes("check --save r.jsonl", "accept --from r.jsonl") == [0, 0]
    assert inner.cases("check", "--changed")["a"]["reused"]
    script.write_text("echo 2")
    assert inner.codes("check --changed", "gate --from r.jsonl") == [1, 1]
    monkeypatch.delenv("TOKEN")
    assert inner.codes("gate") == [1]
    script.write_text("echo 1")
    assert inner.codes("gate") == [0]


@pytest.mark.parametrize(("folder", "code"), [("vendor", 0), ("analysis", 1)])
def test_only_a_package_that_git_ignores_may_be_absent(inner, monkeypatch, folder, code):
    lay_out(inner, f"cwd: ../{folder}\ncommand: [sh, main.sh]", f"{folder}/k.sh")
    monkeypatch.setenv("TOKEN", "1")
    inner.repro("accept")
    shutil.rmtree(inner.root / folder)
    assert inner.codes("check --changed") == [1]
    monkeypatch.delenv("TOKEN")
    assert inner.codes("gate") == [code]


@pytest.mark.parametrize("model", ["vendor/w.bin", "vendor"])
def test_a_checkpoint_that_a_parameter_names_ends_reuse(inner, model):
    inner.write("study.py", NATIVE)
    inner.write("vendor/w.bin", "1")
    inner.case(f"params: {{model: {model}}}\nexpect: 1", run="study:f")
    assert inner.codes("check") == [0]
    inner.write("vendor/w.bin", "2")
    assert inner.codes("check --changed") == [1]


@pytest.mark.parametrize("how", ["cwd: ..\ncommand: [sh, main.sh]", "run: study:g"])
def test_ignored_data_that_the_code_spells_out_ends_reuse(inner, how):
    inner.write("study.py", NATIVE + "def g(): return f('vendor' + '/' + 'k.csv')")
    inner.write("main.sh", "sh code/read.sh")
    inner.write("code/read.sh", "folder=vendor; echo $$ > $folder/made.csv; cat $folder/k.csv")
    inner.write("vendor/k.csv", "1")
    inner.case(f"{how}\nexpect: 1", run="")
    inner.repro("check")
    inner.write("vendor/other.csv", "1")
    inner.write("vendor/k.csv", "1")
    assert inner.cases("check", "--changed")["a"]["reused"]
    inner.write("vendor/k.csv", "2")
    assert inner.codes("check --changed") == [1]


def test_what_a_command_names_and_writes_is_no_input(inner):
    inner.write("references/s.sh", 'echo $$ > "$1"; echo $$ > "$2/x"; echo 1')
    inner.write("references/run.log", "old")
    inner.write("vendor/x", "old")
    inner.case("command: [sh, s.sh, run.log, ../vendor]\nexpect: 1", run="")
    assert inner.codes("check --save r.jsonl", "accept --from r.jsonl") == [0, 0]
    assert inner.cases("check", "--changed")["a"]["reused"]


def test_a_pdf_that_is_only_read_ends_reuse(project):
    platypus = pytest.importorskip("reportlab.platypus")

    def write(value):
        table = platypus.Table([["", "b", "c"], ["x", value, "1.00"], ["y", "2.00", "3.00"]])
        story = [platypus.Paragraph("Table 1: Results"), table]
        platypus.SimpleDocTemplate(str(project.root / "references/out.pdf")).build(story)

    project.case("outputs: {t: out.pdf}\nexpect: {'b[x]': 0.52}", run="")
    write("0.52")
    assert project.codes("check") == [0]
    write("0.99")
    assert project.codes("check --changed") == [1]


def test_a_project_that_is_reached_through_a_link(inner, monkeypatch):
    inner.write("lib/k.py", "K = 1")
    inner.write("study.py", "import runpy\ndef f(): return runpy.run_path('lib/k.py')['K']")
    inner.case("tier: restricted\nenv: [TOKEN]\nexpect: 1", run="study:f")
    (link := inner.root.with_name("link")).symlink_to(inner.root)
    monkeypatch.setenv("TOKEN", "1")
    assert inner.repro("accept", link / "references").code == 0
    monkeypatch.delenv("TOKEN")
    inner.write("lib/k.py", "K = 2")
    assert inner.codes("gate") == [1]


def test_a_virtual_environment_at_any_depth_is_no_input(inner):
    inner.write("code/env/pyvenv.cfg", "")
    inner.write("code/env/bin/tool", "echo 1")
    inner.case("command: [sh, ../code/env/bin/tool]\nexpect: 1", run="")
    inner.repro("check", "--save", "r.jsonl")
    inner.write("code/env/bin/tool", "echo 1 # of another machine")
    assert inner.codes("check --from r.jsonl") == [0]


def test_figures_and_logs_do_not_void_the_records_of_shards(inner):
    files = "$1.png $1.txt kept$1.svg both.eps s.Rout page_files/widget.js"
    inner.write(
        "references/s.sh", f"mkdir -p page_files; for f in {files}; do echo $$ > $f; done; echo 1"
    )
    inner.case("command: [sh, s.sh, '{n}']\nmatrix: {n: [1, 2]}\nexpect: 1", run="")
    inner.write("references/kept1.svg", "committed")
    shards = [f"check --shard {n}/2 --save {n}.jsonl" for n in (1, 2)]
    assert inner.codes(*shards, "check --from 1.jsonl 2.jsonl") == [0, 0, 0]
    inner.write("references/kept1.svg", "drawn again")
    inner.write("references/1.png", "drawn by hand")
    assert inner.codes("check --from 1.jsonl 2.jsonl") == [0]


def test_a_committed_file_that_each_run_rewrites_does_not_end_its_evidence(inner, monkeypatch):
    inner.write("references/s.sh", "echo $$ > clean.dta; cat clean.dta; echo 1 > r.json")
    inner.write("references/clean.dta", "committed")
    keys = "tier: restricted\nenv: [TOKEN]\ncommand: [sh, s.sh]\noutputs: {r: r.json}"
    inner.case(f"{keys}\nexpect: {{r: 1}}", run="")
    monkeypatch.setenv("TOKEN", "1")
    inner.repro("accept")
    monkeypatch.delenv("TOKEN")
    assert inner.codes("gate") == [0]


def test_a_file_that_starts_like_a_report_is_an_input_and_is_kept(project):
    project.write("references/schema.json", '{"tables": [1]}')
    code = "import json; print(json.load(open('schema' + '.json'))['tables'][0])"
    project.case(f"command: [{PYTHON}, -S, -c, {json.dumps(code)}]\nexpect: 1", run="")
    assert project.codes("check", "check --json references/schema.json") == [0, 2]
    project.write("references/schema.json", '{"tables": [2]}')
    assert project.codes("check --changed") == [1]


@pytest.mark.parametrize("name", ["TZ", "DECLARED"])
def test_a_variable_that_native_code_may_read_ends_reuse(project, monkeypatch, name):
    monkeypatch.setenv("DECLARED", "1")
    project.case("env: [DECLARED]\nparams: {x: 1}\nexpect: {x: 1}")
    project.repro("check")
    monkeypatch.setenv(name, "EST5")
    assert not project.cases("check", "--changed")["a"]["reused"]


def test_a_link_that_was_only_followed_counts_by_where_it_leads(inner):
    for name in "12":
        inner.write(name, "")
        os.utime(inner.root / name, (0, 0))
    (link := inner.root / "latest").symlink_to("1")
    inner.case("command: [readlink, ../latest]\nexpect: 1", run="")
    assert inner.repro("check", "--changed").code == 0
    link.unlink()
    link.symlink_to("2")
    assert inner.repro("check", "--changed").code == 1
