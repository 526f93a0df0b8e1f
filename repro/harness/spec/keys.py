"""The one table of a case's keys. The loader, the JSON Schema and the lock all read it."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from repro.harness import limits
from repro.harness.spec import located, matrix, numbers, package, paper, runs, values
from repro.harness.spec.bands import spell
from repro.harness.spec.case import Drift, Invariant
from repro.harness.spec.expressions import parse_expression
from repro.harness.spec.nodes import Invalid, Node
from repro.harness.spec.values import Source

TIERS = ("public", "restricted")
MODES = ("mean", "draw")
_OWN_MARKERS = ("skip", "skipif", "xfail", "parametrize", "usefixtures", "filterwarnings")

Reader = Callable[[Node, Source], Any]


class Key(NamedTuple):
    about: str
    read: Reader
    shape: str
    """The name of its JSON Schema in `schema.py`."""
    adds: bool = False
    """Whether a case adds to its file's value, so that none is dropped unseen, or replaces it."""
    locked: Callable[[Any], Any] | None = None
    """How the lock spells its value, if it is part of the setup."""
    is_stricter: Callable[[Any, Any], bool] = lambda old, new: False
    """Whether a change from one locked value to another needs no reason. None is no value."""


def _alone(read: Callable[[Node], Any]) -> Reader:
    return lambda node, source: read(node)


def _name(node: Node, source: Source) -> str:
    name = values.text(node)
    if not name.isprintable() or "::" in name or len(name) > 200:
        raise Invalid("a name is one line of up to 200 printable characters, without `::`")
    return name


def _tier(node: Node, source: Source) -> str:
    """Read a tier. Stored specs may call the restricted one `credentialed`."""
    return "restricted" if node.value == "credentialed" else values.choice(node, TIERS)


def _level(node: Node, source: Source) -> float:
    level = values.number(node)
    if not 0.5 <= level <= 0.99999:
        raise Invalid("a level is from 50% to 99.999%, such as 99%")
    return float(level)


def _tags(node: Node, source: Source) -> tuple[str, ...]:
    tags = values.texts(node)
    for tag in tags:
        if not re.fullmatch(r"[A-Za-z][\w-]*", tag) or tag in ("and", "or", "not"):
            raise Invalid(f"{tag!r} is no marker; use letters, digits, dashes and underscores")
        if tag in _OWN_MARKERS:
            raise Invalid(f"{tag!r} is one of pytest's own markers, and would change the verdict")
    return tags


def _tables(node: Node, source: Source) -> Any:
    from repro.harness.spec.tables import read_tables  # Only a spec with a table pays for this.

    return read_tables(node, source)


def _quotes(node: Node, source: Source) -> Any:
    from repro.harness.spec.quotes import read_quotes  # Only a spec with a quote pays for this.

    return read_quotes(node, source)


def _invariants(node: Node, source: Source) -> tuple[Invariant, ...]:
    read = (source.attempt("invariant", _invariant, item, source) for item in values.items(node))
    return tuple(invariant for invariant in read if invariant)


def _invariant(node: Node, source: Source) -> Invariant:
    text = values.text(node, "an expression")
    return Invariant(text, parse_expression(text), source.place(node.line))


def _same(value: Any) -> Any:
    return value


def _as_json(value: Any) -> Any:
    """Turn tuples into lists, as they are once the lock is read back."""
    return json.loads(json.dumps(value))


def _locked_outputs(outputs: Mapping[str, Any]) -> Any:
    return {
        name: {"file": output.file, **json.loads(output.table)}
        | ({"pattern": output.pattern} if output.pattern else {})
        for name, output in outputs.items()
    }


def _locked_drift(drift: Drift) -> Any:
    fields = drift._asdict().items()
    return {k: v if isinstance(v, str) else spell(v) for k, v in fields if v not in (None, "")}


def _has_more(old: Any, new: Any) -> bool:
    """Say whether the mapping `new` has every entry of `old`."""
    return bool(old and new) and all(name in new and new[name] == old[name] for name in old)


def _has_fewer(old: Any, new: Any) -> bool:
    return all(item in (old or ()) for item in new or ())


def _has_more_values(old: Any, new: Any) -> bool:
    same_names = bool(old and new) and old.keys() == new.keys()
    return same_names and all(_has_more(old[name], new[name]) for name in old)


KEYS = {
    "name": Key("Unique in the registry. Defaults to the file's stem.", _name, "text"),
    "source": Key(
        "Where the numbers were published.",
        lambda node, source: values.text(node, "where the numbers were published"),
        "text",
    ),
    "notes": Key("Free text, such as where the bands come from.", _alone(values.text), "text"),
    "run": Key("module:function", _alone(runs.read_function), "function", locked=_same),
    "command": Key("A program and its arguments.", _alone(runs.read_command), "texts", locked=list),
    "test": Key(
        "The node id of a pytest test that calls reference.check(results).",
        _alone(runs.read_test),
        "text",
        locked=_same,
    ),
    "steps": Key(
        "Scripts, notebooks, documents or commands, to run in order.",
        package.read_steps,
        "steps",
        locked=_as_json,
    ),
    "software": Key(
        "The software to build and to run in.",
        package.read_software,
        "software",
        locked=lambda software: _as_json({k: v for k, v in software._asdict().items() if v}),
    ),
    "paths": Key(
        "A path that the code asks for, to the place in the package that serves it.",
        package.read_paths,
        "mapping",
        adds=True,
        locked=_same,
    ),
    "offline": Key(
        "Run with no network and no secrets, and write nothing outside the private folder.",
        _alone(values.boolean),
        "boolean",
        locked=_same,
        is_stricter=lambda old, new: bool(new),
    ),
    "in_place": Key(
        "Run in the project's own folder, and not in a private view of it.",
        _alone(values.boolean),
        "boolean",
        locked=_same,
        is_stricter=lambda old, new: not new,
    ),
    "cwd": Key(
        "The folder to run in, relative to this file.", _alone(values.text), "text", locked=_same
    ),
    "outputs": Key(
        "Files that the run writes, by name.",
        runs.read_outputs,
        "outputs",
        adds=True,
        locked=_locked_outputs,
        is_stricter=_has_more,
    ),
    "params": Key(
        "Keyword arguments of the function.",
        _alone(runs.read_params),
        "mapping",
        adds=True,
        locked=_same,
    ),
    "matrix": Key(
        "Lists of values of parameters. Every combination is run.",
        matrix.read_matrix,
        "mapping",
        adds=True,
        locked=_same,
        is_stricter=_has_more_values,
    ),
    "except": Key(
        "Combinations of the matrix to leave out, each with `why`.",
        matrix.read_except,
        "mappings",
        adds=True,
        locked=lambda entries: [entry.labels for entry in entries],
        is_stricter=_has_fewer,
    ),
    "data": Key(
        "Files that the function gets as paths.",
        runs.read_data,
        "data",
        adds=True,
        locked=lambda data: {name: entry.path for name, entry in data.items()},
    ),
    "tier": Key(
        "Missing data is an error only in a public case.",
        _tier,
        "tier",
        locked=_same,
    ),
    "env": Key(
        "Environment variables that the run needs.",
        _alone(values.texts),
        "texts",
        adds=True,
        locked=lambda names: sorted(set(names)),
        is_stricter=_has_fewer,
    ),
    "code": Key(
        "Globs of the files that the run may read unseen, in place of the whole project.",
        runs.read_code,
        "texts",
        locked=sorted,
        is_stricter=lambda old, new: new is None or (old is not None and _has_fewer(new, old)),
    ),
    "protocol": Key(
        "The results must carry this protocol, and no other.",
        _alone(values.text),
        "text",
        locked=_same,
        is_stricter=lambda old, new: old is None,
    ),
    "paper": Key(
        "A paper, or a list of its files. The case answers for all their tables.",
        paper.read_paper,
        "files",
        locked=lambda files: sorted(file.name for file in files),
        is_stricter=lambda old, new: _has_fewer(new, old),
    ),
    "located": Key(
        "Where in the outputs the paper's numbers are, one line for each block.",
        located.read_located,
        "mappings",
        adds=True,
        locked=located.locked_links,
    ),
    "waive": Key(
        "Tables, rows, columns or cells of the paper that are not checked, each with `why`.",
        paper.read_waive,
        "mappings",
        adds=True,
        locked=paper.locked_waivers,
        is_stricter=_has_fewer,
    ),
    "expect": Key("Published numbers by name.", numbers.read_expect, "expect", adds=True),
    "tables": Key("Published tables, pasted or in files.", _tables, "tables", adds=True),
    "quotes": Key(
        "Passages of a manuscript, with {name} where a number stands.", _quotes, "quotes", adds=True
    ),
    "invariants": Key(
        "Comparisons that must hold among the results.", _invariants, "texts", adds=True
    ),
    "replicates": Key(
        "How often to run a random function.",
        lambda node, source: values.whole_number(node, 1, limits.REPLICATES),
        "count",
        locked=_same,
        is_stricter=lambda old, new: isinstance(old, int) and (new or 0) > old,
    ),
    "published_as": Key(
        "Whether the source printed an expected value or one run.",
        lambda node, source: values.choice(node, MODES),
        "mode",
        locked=_same,
    ),
    "level": Key("The confidence level of a random case.", _level, "number", locked=_same),
    "seed": Key(
        "Fixes the generators of the replicates.",
        lambda node, source: values.whole_number(node, 0, 2**63 - 1),
        "count",
        locked=_same,
    ),
    "timeout": Key(
        f"Seconds for one run. Default {limits.DEFAULT_TIMEOUT:g}.",
        _alone(runs.read_timeout),
        "number",
    ),
    "tags": Key("pytest markers, also for `repro check -m`.", _tags, "texts", adds=True),
    "drift": Key(
        "How far a result may move from its accepted value: off, or a band.",
        numbers.read_drift,
        "drift",
        locked=_locked_drift,
        is_stricter=lambda old, new: True,  # The lock compares the allowances number by number.
    ),
}
PINS = "sha256"
"""The setup's entry for the `sha256` of each data file, which is no key of a case."""


def read_keys(nodes: Mapping[str, Node], source: Source) -> dict[str, Any]:
    """Read each key's value. It is None where a fault has been reported."""
    return {key: source.attempt(key, KEYS[key].read, node, source) for key, node in nodes.items()}


def setup_of(keys: Mapping[str, Any]) -> dict[str, Any]:
    """Spell for the lock the keys that decide what is computed and how it is judged."""
    setup = {}
    for name, value in keys.items():
        locked = KEYS[name].locked
        if locked and (value or name in ("seed", "code")):
            setup[name] = locked(value)
    if pins := {name: e.sha256 for name, e in keys.get("data", {}).items() if e.sha256}:
        setup[PINS] = pins
    return setup


def is_stricter(key: str, old: Any, new: Any) -> bool:
    """Say whether this change to the setup needs no reason."""
    if key == PINS:
        return old is None or _has_more(old, new)
    return key in KEYS and KEYS[key].is_stricter(old, new)
