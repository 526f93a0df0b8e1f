"""Consent, the cache, and real builds from a folder of wheels."""

import io
import sys
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import repro
from repro.harness.errors import SpecError, UsageError
from repro.harness.spec.package import Software
from repro.package.environments import prepare
from repro.package.software.requirements import obtainable


@pytest.fixture
def wheels(package, monkeypatch):
    """Let uv see one library, `homemade` 1.0, and no registry."""
    folder = package.top / "wheels"
    folder.mkdir()
    with zipfile.ZipFile(folder / "homemade-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("homemade.py", "__version__ = '1.0'")
        wheel.writestr(
            "homemade-1.0.dist-info/METADATA",
            "Metadata-Version: 2.1\nName: homemade\nVersion: 1.0\n",
        )
        wheel.writestr(
            "homemade-1.0.dist-info/WHEEL",
            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        )
        wheel.writestr("homemade-1.0.dist-info/RECORD", "")
    (package.top / "uv.toml").write_text(
        f"no-index = true\nfind-links = ['{folder}']\ncache-dir = '{package.top}/uv'"
    )
    monkeypatch.setenv("UV_CONFIG_FILE", str(package.top / "uv.toml"))
    monkeypatch.setenv("REPRO_CACHE", str(package.top / "cache"))


def test_nothing_is_installed_without_consent(package, wheels):
    with pytest.raises(UsageError, match=r"(?s)from PyPI: homemade.*--install"):
        prepare(Software(pip=("homemade",)), package.folder, install=False)
    assert not (package.top / "cache").exists()


def test_a_terminal_is_shown_the_list_and_may_refuse(package, wheels, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stdin", Terminal("\ny\n"))
    monkeypatch.setattr(sys, "stderr", Terminal())
    with pytest.raises(UsageError, match="nothing was installed"):
        prepare(Software(pip=("homemade",)), package.folder, install=False)
    assert "from PyPI: homemade" in sys.stderr.getvalue()
    assert prepare(Software(pip=("homemade",)), package.folder, install=False).notes == ()


def test_what_can_be_had_is_built_once_and_the_rest_is_named(package, wheels):
    package.write(
        {
            "requirements.txt": "homemade==0.9\nabsent\n-e .",
            "a.py": "import homemade\nimport pytest",
        }
    )
    software = Software(python="{}.{}".format(*sys.version_info), pip="requirements.txt")
    package.software = prepare(software, package.folder, install=True)
    run = package.run("a.py")
    assert run.software["homemade"] == "1.0" and "No module named 'pytest'" in run.steps[0].error
    assert [note.split(" could")[0].split(" was")[0] for note in run.notes] == [
        "homemade==0.9",
        "absent",
        "-e .",
    ]
    assert prepare(software, package.folder, install=False) == package.software
    package.write({"requirements.txt": "homemade"})
    with pytest.raises(UsageError, match="--install"):
        prepare(software, package.folder, install=False)


@settings(derandomize=True, max_examples=50)
@given(
    st.lists(st.sampled_from("abcdefg"), unique=True),
    st.sets(st.frozensets(st.sampled_from("abcdefg"), min_size=1, max_size=2)),
)
def test_halving_keeps_what_trying_one_by_one_would(wanted, conflicts):
    def resolves(some):
        return not any(conflict <= set(some) for conflict in conflicts)

    kept = []
    for name in wanted:
        kept += [name] * resolves([*kept, name])
    assert obtainable(wanted, resolves) == (kept, [], [name for name in wanted if name not in kept])


@pytest.mark.parametrize(
    ("version", "as_of", "pandas"), [("", "2021-06-01", "1.2.4"), ("2.7", "", "0.24.2")]
)
def test_old_software_comes_with_its_python(may_install, package, version, as_of, pandas):
    package.software = prepare(
        Software(version, ("pandas",), as_of=as_of), package.folder, install=True
    )
    run = package.write({"a.py": "import pandas\nprint(pandas.__version__)"}).run("a.py")
    assert package.printed == f"{pandas}\n" and run.software["Python"].startswith(version or "3.8")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("steps: []", "the list is empty"),
        ("steps: [a.py]\nsoftware: {pip: [--index-url=x]}", "expected a library"),
        (
            "steps: [a.py]\nsoftware: {conda: ['other::r-base']}",
            "expected a package of conda-forge",
        ),
        ("steps: [a.py]\nsoftware: {python: three}", "expected a version of Python"),
        ("steps: [a.py]\nsoftware: {pip: [six], as_of: last year}", "expected a date"),
        ("steps: [a.py]\nsoftware: {as_of: 2021-01-01}", "nothing to install"),
    ],
)
def test_bad_keys_are_refused(project, keys, message):
    with pytest.raises(SpecError, match=message):
        repro.load(project.case(f"{keys}\nchecks: {{x: 1}}", run=None))
