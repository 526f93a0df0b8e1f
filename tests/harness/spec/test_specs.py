from decimal import Decimal

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import repro
from repro.harness.errors import SpecError
from tests.project import INTERFACES


def load(project, body, **options):
    return repro.load(project.case(body, **options))


def bands(case):
    return {number.name: (str(number.band.low), str(number.band.high)) for number in case.numbers}


def test_yaml_s_own_guesses_are_not_taken(project):
    (case,) = load(
        project,
        """
        params: {tiny: 1e-3, country: no, ten: 010, flag: true, quoted: "1",
                 day: 2020-01-31, time: 1:30, none: ~}
        expect: {no: 0.50, 010: 1e-3, null: 010}
        """,
    )
    wanted = {"tiny": 0.001, "country": "no", "ten": 10, "flag": True, "quoted": "1"}
    assert case.params == wanted | {"day": "2020-01-31", "time": "1:30", "none": None}
    assert bands(case) == {
        "no": ("0.495", "0.505"),
        "010": ("0.0005", "0.0015"),
        "null": ("10", "10"),
    }


def test_a_case_adds_to_the_file_s_checks_and_inputs(project):
    first, second = load(
        project,
        """
        params: {a: 1, b: 2}
        expect: {x: 1, y: 1}
        invariants: [x > 0]
        cases:
          - name: first
          - {name: second, source: Another, command: [Rscript], params: {b: 3},
             expect: {y: 2}, invariants: [y > 0]}
        """,
    )
    assert (first.source, first.run.function, first.params) == (
        "A paper",
        "study:echo",
        {"a": 1, "b": 2},
    )
    assert (second.source, second.run.function, second.params) == ("Another", "", {"a": 1, "b": 3})
    assert bands(second) == {"x": ("1", "1"), "y": ("2", "2")}
    assert [invariant.text for invariant in second.invariants] == ["x > 0", "y > 0"]


def test_anchors_and_merges(project):
    (case,) = load(project, "expect:\n  x: &band {value: 1, abs: 0.1}\n  y: {<<: *band, value: 2}")
    assert bands(case) == {"x": ("0.9", "1.1"), "y": ("1.9", "2.1")}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: f"---\n{text}\n...\n".encode(),
        lambda text: f"{text}\n---\n".encode(),
    ],
)
def test_a_spec_as_editors_save_it(project, save):
    path = project.case("tables:\n- text: |\n    é,v\n    a,−0.50\n")
    path.write_bytes(save(path.read_text(encoding="utf-8")))
    assert bands(repro.load(path)[0]) == {"v[a]": ("-0.505", "-0.495")}


TABLE = "tables:\n- text: |\n    x, V, w\n    a, 1.0, 10%\n    b, 2.0,\n"


@pytest.mark.parametrize(
    ("more", "wanted"),
    [
        ("", {"V[a]": ("0.95", "1.05"), "w[a]": ("0.095", "0.105")}),
        (
            "  band: {rel: 10%}\n  bands: {v: {abs: 0.5}}",
            {"V[a]": ("0.5", "1.5"), "w[a]": ("0.0900", "0.1100")},
        ),
        ("  percent: points", {"w[a]": ("9.5", "10.5")}),
        ("  prefix: t\n  transpose: true", {"t[a][V]": ("0.95", "1.05")}),
        ("expect:\n  V[a]: {value: 1.0, abs: 0.2}", {"V[a]": ("0.8", "1.2")}),
    ],
)
def test_table_options(project, more, wanted):
    (case,) = load(project, TABLE + more)
    assert len(case.numbers) == 3
    assert wanted.items() <= bands(case).items()


def test_a_table_s_labels_match_in_any_case_unless_two_results_fit(project):
    (case,) = load(project, "tables:\n- text: |\n    x, GRS\n    hml  rmw, 1.0\n")
    case.check({"grs": {" HML RMW ": 1}})
    with pytest.raises(AssertionError, match="fits both"):
        case.check({"grs": {"HML RMW": 1, "Hml Rmw": 1}})


def test_a_table_file_s_faults_point_into_that_file(project):
    project.write("references/t.csv", "x,v\na,1\nb,2.5O\n")
    with pytest.raises(SpecError, match=r"t\.csv:3: row 'b', column 'v'"):
        load(project, "tables: [{file: t.csv}]")
    project.edit("references/t.csv", "2.5O", "2.50")
    assert load(project, "tables: [{file: t.csv}]")[0].numbers[1].band.value == Decimal("2.50")


BOMB = "params:\n  a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1, 1]\n" + "".join(
    f"  a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12)
)
FAULTS = [
    ("expect: {x: 1}\n  indented: 1", "4: not YAML"),
    ("expect: {x: 1}\n---\nsource: b", "5: a second YAML document"),
    ("expect: {x: !!python/name:os.system a}", "3: the YAML tag"),
    ("expect:", "3: expect: expected a mapping"),
    ("expect:\n  x: 0,5", "4: x: '0,5' is not a finite number; write a decimal point"),
    ("expect: {x: {value: 1, abs: 0.1, min: 0}}", "3: x: give one kind of band"),
    ("expect: {x: {abs: 0.1}}", "3: x: give the published `value`"),
    ("expect: {x: {value: 5, min: 0, max: 1}}", "3: x: the value 5 is outside"),
    ("expect: {x: {value: 1, min: 0}}", "3: x: the band at least 0 reaches both"),
    ("expect: {x: {value: 1, abs: 2, why: ''}}", "3: x: expected a reason"),
    ("expect: {x: {value: 1, disputed: No.}}", "3: x: `disputed`"),
    ("expect: {x: {value: 1.0, disputed: No., ours: 1.01}}", "3: x: `ours` lies inside"),
    (
        "expect: {x: {value: 1.0, disputed: No., ours: {value: 2, rel: 3}}}",
        "3: x: the band -4 to 8",
    ),
    (TABLE.replace("2.0", "2.O"), "7: row 'b', column 'V'"),
    (
        TABLE + "  bands: {vv: {abs: 0.1}}",
        "8: table: `bands` names no column 'vv'; did you mean 'V'",
    ),
    (TABLE + "  band: {abs: 0.5}", "6: w[a]: the band -0.4 to 0.6 reaches both"),
    (TABLE + "expect:\n  V[a]: 1.5", "6: V[a] is also given at"),
    (TABLE.replace("|", ">"), "4: table: write `text: |`"),
    ("tables: [{file: gone.csv}]", "3: table: there is no file gone.csv"),
    ("expect: {x: 1}\ntier: private", "4: tier: 'private' is not one of"),
    ("expect: {x: 1}\ntimeout: 0", "4: timeout: give a number of seconds"),
    ("expect: {x: 1}\ncommand: [ls]", "4: give `run` or `command`, not both"),
    ("expect: {x: 1}\ncommand: Rscript a.R", "4: command: give a list"),
    ("expect: {x: 1}\ndata: {f: {path: a, sha256: abc}}", "4: f: a sha256 has 64"),
    ("expect: {x: 1}\ndata: {f: {path: a, url: 'file:///a'}}", "4: f: a url starts with"),
    ("expect: {x: 1}\ndata: {f: a}\nparams: {f: 1}", "4: 'f' is both"),
    ("expect: {x: 1}\nseed: 1", "4: `seed` has no effect without"),
    (
        "expect: {x: 1}\nreplicates: 2",
        "4: 2 replicates are too few: a mean at the 99% level needs 3",
    ),
    (
        "expect: {x: 1}\nreplicates: 98\npublished_as: draw",
        "4: 98 replicates are too few: a draw at the 99% level needs 99",
    ),
    (
        "expect: {x: 1}\nreplicates: 200\npublished_as: draw\nlevel: 99.9%",
        "4: 200 replicates are too few: a draw at the 99.9% level needs 999",
    ),
    ("expect: {x: {min: 1}}\nreplicates: 99\npublished_as: draw", "5: x: a draw needs a `value`"),
    ("cases: []", "3: `cases` is empty"),
    (BOMB, "10: over the limit of 3,000,000 values"),
    ("params: &a {x: *a}", "3: no finished anchor"),
    ("params: " + "[" * 50 + "]" * 50, "3: nested deeper than the limit"),
    ("notes: " + "x" * 20_000_000, "1: larger than the limit"),
]


@pytest.mark.parametrize(("body", "fault"), FAULTS, ids=[fault for _, fault in FAULTS])
def test_a_fault_has_its_file_line_and_cause(project, body, fault):
    with pytest.raises(SpecError) as caught:
        load(project, body)
    assert f"a.yaml:{fault}" in str(caught.value)


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("expect:\n\tx: 1", "spaces, not tabs"),
        ("tables:\n- text: |\n    \tv\n    a\t1", "to paste a table"),
        ("tables:\n- text: |\n       v\n    a  1", "to paste a table"),
    ],
)
def test_a_common_syntax_error_gets_advice(project, body, advice):
    with pytest.raises(SpecError, match=advice):
        load(project, body)


def test_required_keys(project):
    with pytest.raises(SpecError, match=r"(?s)`source` is required.*give `run"):
        repro.load(project.write("a.yaml", "expect: {x: 1}"))


def test_python_takes_the_same_keys_and_lists_every_miss():
    reference = repro.ReferenceResult(
        name="n", source="s", expect={"x": "1.0"}, tables=[{"text": "r,v\na,2.0"}]
    )
    reference.check({"x": 1.04, "v": {"a": 2}})
    with pytest.raises(
        AssertionError, match=r"(?s)x: published 1.0, computed 2.*v\[a\]: published"
    ):
        reference.check({"x": 2, "v": {"a": 3}})
    with pytest.raises(AssertionError, match="empty dict"):
        reference.check({})
    with pytest.raises(ValueError, match="did you mean 'expect'"):
        repro.ReferenceResult(source="s", expected={"x": 1})


KEYS = """name source run command params data path expect value abs min ours disputed
tables text file band bands invariants cases replicates env x <<"""
TREES = st.recursive(
    st.sampled_from(["1", "0.5", "a:b", "x > 0", "~", "''", "-1", "5%", "99", '"r,v\\na,1"']),
    lambda inner: (
        st.lists(inner, max_size=2).map(lambda items: f"[{', '.join(items)}]")
        | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4).map(
            lambda keys: "{" + ", ".join(f"{key}: {value}" for key, value in keys.items()) + "}"
        )
    ),
)


@settings(max_examples=max(300, settings().max_examples), suppress_health_check=list(HealthCheck))
@given(TREES)
def test_any_tree_gives_cases_or_located_errors(project, text):
    try:
        assert repro.load(project.write("a.yaml", text))
    except SpecError as error:
        assert all(line.startswith("a.yaml:1: ") for line in str(error).splitlines())


MANY = "{" + ", ".join(f"x{n}: 1" for n in range(10_000)) + "}"


@pytest.mark.parametrize(
    ("shared", "limit"),
    [
        (f"expect: {MANY}", "1,000,000 checks"),
        (f"expect: {{x: 1}}\nparams: {MANY}", "5,000,000 inputs"),
        ("expect: {x: 1}\nreplicates: 100000", "2,000,000 runs"),
    ],
    ids=["checks", "inputs", "runs"],
)
def test_what_cases_inherit_counts_towards_the_limits(project, shared, limit):
    project.case(f"{shared}\ncases:\n" + "".join(f"- name: c{n}\n" for n in range(600)))
    outcome = project.repro("check")
    assert outcome.code == 2
    assert f"over the limit of {limit}" in outcome.text


@INTERFACES
def test_a_dangling_link_in_a_registry_is_an_error(project, interface):
    project.case("params: {x: 1}\nexpect: {x: 1}")
    (project.root / "references/paper-v2.1").symlink_to("../moved")
    outcome = project.through(interface)
    assert (outcome.code > 1, "is a link to ../moved" in outcome.text) == (True, True)
