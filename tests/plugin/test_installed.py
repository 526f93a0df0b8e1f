"""A library with a compiled extension, built as a wheel and installed beside its checkout."""

import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from tests.project import INTERFACES

pytestmark = pytest.mark.skipif(
    not (shutil.which("cc") and Path(sysconfig.get_path("include"), "Python.h").exists()),
    reason="needs a C compiler and Python's headers",
)
SOURCES = {
    "setup.py": """
from setuptools import Extension, setup
setup(name="my-lib", version="1.0", packages=["mylib"], ext_modules=[Extension("mylib._fast", ["fast.c"])])
""",
    "fast.c": """
#include <Python.h>
static struct PyModuleDef fast = {PyModuleDef_HEAD_INIT, "_fast"};
PyMODINIT_FUNC PyInit__fast(void) {
    PyObject *module = PyModule_Create(&fast);
    PyModule_AddIntConstant(module, "THREE", 3);
    return module;
}
""",
    "mylib/__init__.py": "from mylib._fast import THREE\ndef f(): return {'x': THREE / 2}\n",
}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("build")
    (folder / "mylib").mkdir()
    for name, text in SOURCES.items():
        (folder / name).write_text(text)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=folder, check=True, capture_output=True)
    return next(folder.glob("dist/*.whl"))


@pytest.fixture
def installed(project, wheel, tmp_path_factory, monkeypatch):
    """Writes the checkout with a `run` case and a `test` case, and returns the installed package."""
    site = tmp_path_factory.mktemp("env") / "site-packages"
    for name, text in SOURCES.items():
        project.write(name, text)
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", str(site))
    project.write("pytest.ini", "[pytest]\npythonpath = .")
    project.write(
        "tests/test_f.py", "import mylib\ndef test_f(reference): reference.check(mylib.f())"
    )
    project.case("expect: {x: 1.50}", "function", "mylib:f")
    project.case("test: tests/test_f.py::test_f\nexpect: {x: 1.50}", "test", "")
    return site / "mylib"


def test_by_default_the_checkout_runs_with_the_installed_extension(project, installed):
    assert project.repro("accept").code == 0
    project.edit("mylib/__init__.py", "/ 2", "/ 4")
    outcome = project.repro("gate")
    assert (outcome.code, outcome.text.count("computed 0.75")) == (1, 2)
    assert "ran the checkout's mylib" in outcome.text
    outcome = project.repro("gate", "--installed")
    assert (outcome.code, "ran the installed mylib" in outcome.text) == (0, True)


@pytest.mark.parametrize("disabled", ["", "overlay,observer"])
@pytest.mark.parametrize("where", ["installed", "in the checkout"])
def test_an_extension_that_is_older_than_its_source_is_an_error(
    project, installed, monkeypatch, where, disabled
):
    monkeypatch.setenv("REPRO_DISABLE", disabled)
    (extension,) = installed.glob("_fast.*")
    if where == "in the checkout":
        extension = Path(shutil.move(extension, project.root / "mylib"))
        shutil.rmtree(installed)
    assert project.repro("check", "--changed").code == 0
    project.edit("fast.c", "3);", "4);")
    outcome = project.repro("check", "--changed")
    assert (outcome.code, outcome.text.count("fast.c has changed since _fast.")) == (1, 2)
    extension.write_bytes(extension.read_bytes())  # As a new build does.
    assert project.repro("check", "-k", "function").code == 0


@INTERFACES
def test_a_broken_installed_copy_fails_the_gate(project, installed, interface):
    assert project.repro("accept").code == 0
    (installed / "__init__.py").write_text("def f(): return {'x': 99.5}")
    if interface == "cli":
        outcome = project.repro("gate", "--installed")
    else:
        outcome = project.pytest("--repro-gate", "--repro-installed", "references")
    assert (outcome.code, ": 0 reproduced, 0 disputed, 2 failed" in outcome.text) == (1, True)
    assert "ran the installed mylib" in outcome.text


def test_a_module_that_the_wheel_left_out_is_not_taken_from_the_checkout(project, installed):
    project.write("mylib/extra.py", "def f(): return {'x': 1.5}")
    project.case("expect: {x: 1.50}", "function", "mylib.extra:f")
    assert project.statuses("check", "--installed") == {"function": "error", "test": "passed"}


def test_the_installed_copy_cannot_pass_if_there_is_none(project, installed):
    shutil.rmtree(installed.parent)
    project.write("mylib/__init__.py", "def f(): return {'x': 1.5}")
    assert project.repro("check").code == 0
    assert project.repro("check", "--installed").code != 0
    assert project.repro("check", "--installed", "-k", "test").code != 0
