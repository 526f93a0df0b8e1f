"""A case that runs a program."""

import json
import sys

import pytest


def command(project, script, body="expect: {x: 1}", arguments=()):
    project.write("references/script.py", script)
    project.case(
        f"command: {json.dumps([sys.executable, 'script.py', *arguments])}\n{body}", run=""
    )
    return project.repro("check")


def test_a_command_gets_its_inputs_and_no_shell(project):
    project.write("references/x.txt", "3")
    script = """
        import json, os, sys
        given = json.loads(os.environ["REPRO_INPUT"])
        assert sys.argv[1:] == ["--n=2", given["file"], "$HOME; {other}"]
        print("a note", file=sys.stderr)
        print(json.dumps({"x": {"a": given["n"] * int(open(given["file"]).read())}}))
    """
    body = "params: {n: 2}\ndata: {file: x.txt}\nexpect:\n  x[a]: 6"
    assert command(project, script, body, ["--n={n}", "{file}", "$HOME; {other}"]).code == 0


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("print('{\"x\": 1}'); exit(3)", "exited with code 3"),
        ("pass", "it printed nothing"),
        ("print('loading'); print('{\"x\": 1}')", "one JSON object and nothing else"),
        ("print('[1]')", "no result with this name"),
        ('print(\'{"x": 2, "x": 1}\')', "two results have the name 'x'"),
        ("print('{\"x\": NaN}')", "the result is NaN"),
        ("print('{\"x\": true}')", "the bool True"),
    ],
)
def test_a_command_s_faults(project, script, cause):
    outcome = command(project, script)
    assert outcome.code == 1
    assert cause in outcome.text


def test_a_command_that_hangs_or_is_missing(project):
    assert (
        "timed out"
        in command(project, "import time; time.sleep(100)", "expect: {x: 1}\ntimeout: 0.3").text
    )
    project.case("command: [no-such-program]\nexpect: {x: 1}", run="")
    assert "cannot start 'no-such-program'" in project.repro("check").text


def test_a_command_that_prints_without_end_is_stopped(project):
    outcome = command(project, "while True: print('x' * 10**6)")
    assert "the command printed over the limit of 100,000,000 bytes" in outcome.text
