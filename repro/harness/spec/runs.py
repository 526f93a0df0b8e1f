"""Read the keys that say what to run, and on what."""

import re
from typing import Any

from repro.harness.data.finding import DataFile
from repro.harness.provenance import survey
from repro.harness.results.outputs import Output
from repro.harness.spec import values
from repro.harness.spec.nodes import Invalid, Node
from repro.harness.spec.values import Source

RUN = re.compile(r"[\w.-]+:[\w.]+")


def read_function(node: Node) -> str:
    run = values.text(node)
    if not RUN.fullmatch(run) or run.startswith(".") or ".py:" in run:
        raise Invalid(f"{run!r} is not `module:function`, such as `paper.tables:table5`")
    return run


def read_command(node: Node) -> tuple[str, ...]:
    if not isinstance(node.value, list) or not node.value:
        raise Invalid("give a list of arguments, such as [Rscript, table5.R]; no shell is used")
    return tuple(map(_argument, node.value))


def _argument(node: Node) -> str:
    if isinstance(node.value, dict):
        raise Invalid('put an argument with braces in quotes, as in "{out}"', node.line)
    return "" if node.value == "" else values.text(node)


def read_test(node: Node) -> str:
    test = values.text(node)
    if not re.fullmatch(r"[^-].*\.py::.+", test):
        raise Invalid(f"{test!r} is no pytest node id, such as `tests/test_model.py::test_scores`")
    return test.replace("\\", "/", test.partition("::")[0].count("\\"))


def read_params(node: Node) -> dict[str, Any]:
    return {name: values.plain_data(item) for name, item in values.mapping(node).items()}


def read_timeout(node: Node) -> float:
    seconds = values.number(node)
    if seconds <= 0:
        raise Invalid("give a number of seconds above zero")
    return float(seconds)


def read_code(node: Node, source: Source) -> tuple[str, ...]:
    """Read globs. One that names nothing is a slip, and would let any edit pass unseen."""
    globs = values.texts(node)
    for pattern in globs if source.file else ():
        if not survey.matching([pattern], (source.home.root, source.home.folder)):
            raise Invalid(f"{pattern!r} names no file, from the project's root or from the spec")
    return globs


def read_data(node: Node, source: Source) -> dict[str, DataFile]:
    entries = values.mapping(node).items()
    read = {name: source.attempt(name, _data_file, entry, source) for name, entry in entries}
    return {name: entry for name, entry in read.items() if entry}


def _data_file(node: Node, source: Source) -> DataFile:
    if not isinstance(node.value, dict):
        return DataFile(values.text(node, "a path"))
    keys = {key: values.text(item) for key, item in source.keys(node, DataFile._fields).items()}
    if "path" not in keys:
        raise Invalid("give the file's `path`")
    if "sha256" in keys and not re.fullmatch("[0-9a-fA-F]{64}", keys["sha256"]):
        raise Invalid("a sha256 has 64 hexadecimal digits", node.value["sha256"].line)
    if "url" in keys and not keys["url"].startswith(("https://", "http://")):
        raise Invalid("a url starts with https:// or http://", node.value["url"].line)
    return DataFile(**keys | {"sha256": keys.get("sha256", "").lower()})


def read_outputs(node: Node, source: Source) -> dict[str, Output]:
    entries = values.mapping(node).items()
    read = {name: source.attempt(name, _output, entry, name, source) for name, entry in entries}
    return {name: entry for name, entry in read.items() if entry}


def _output(node: Node, name: str, source: Source) -> Output:
    if not isinstance(node.value, dict):
        return Output(name, values.text(node, "a path"))
    from repro.harness.spec.table_keys import READING_KEYS, read_table_keys

    keys = dict(source.keys(node, ("file", "pattern", *READING_KEYS)))
    file = values.text(keys.pop("file"), "a path") if "file" in keys else ""
    pattern = _pattern(keys.pop("pattern")) if "pattern" in keys else ""
    if not file and not pattern:
        raise Invalid("give its `file`, or a `pattern` over what the command prints")
    if keys and not Output(name, file, pattern).is_table:
        raise Invalid(f"`{next(iter(keys))}` is a key of a table, and this output is none")
    return Output(name, file, pattern, read_table_keys(keys, source).as_json())


def _pattern(node: Node) -> str:
    values.text(node, "a regular expression")
    try:
        return re.compile(str(node.value).rstrip("\n")).pattern
    except (re.error, OverflowError) as error:
        raise Invalid(f"the pattern is no regular expression: {error}", node.line) from None
