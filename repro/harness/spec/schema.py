"""The JSON Schema of a reference file, for editors. The loader has the last word."""

from collections.abc import Iterable
from typing import Any

from repro.documents.tables.table import BRACKETS
from repro.harness.data.finding import DataFile
from repro.harness.spec.keys import KEYS, MODES, TIERS
from repro.harness.spec.numbers import BAND_KEYS, BETTER, DRIFT_KEYS, NUMBER_KEYS, WIDTH_KEYS
from repro.harness.spec.package import Software
from repro.harness.spec.quotes import OWN_BAND_KEYS, QUOTE_KEYS
from repro.harness.spec.runs import RUN
from repro.harness.spec.table_keys import CHOICES, READING_KEYS, TABLE_KEYS

Schema = dict[str, Any]
_TEXT = {"type": ["string", "number"]}
_NUMBER = {"type": ["number", "string"], "pattern": r"^[-+−]?[0-9.]+([eE][-+]?[0-9]+)? ?%?$"}


def _object(keys: Iterable[str]) -> Schema:
    properties = {key: {"$ref": f"#/$defs/{key}"} for key in keys}
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _named(entry: Schema) -> Schema:
    return {"type": "object", "additionalProperties": entry}


_TEXT_OR_LIST = {"anyOf": [_TEXT, _list(_TEXT)]}
_EXPECTED = {"$ref": "#/$defs/expected"}
_QUOTE: Schema = _object(QUOTE_KEYS) | {"required": ["file", "text"]}
_QUOTE["properties"] |= {
    "file": {"description": "The manuscript, beside this file.", **_TEXT},
    "text": {"description": "A passage, with {name} where a number stands.", **_TEXT},
    "bands": {"description": "A band for each placeholder.", **_named(_object(OWN_BAND_KEYS))},
}
_SHAPES: dict[str, Schema] = {
    "text": _TEXT,
    "texts": _list(_TEXT),
    "files": _TEXT_OR_LIST,
    "steps": _list(_TEXT_OR_LIST),
    "software": _named(_TEXT_OR_LIST) | {"propertyNames": {"enum": list(Software._fields)}},
    "boolean": {"type": "boolean"},
    "number": _NUMBER,
    "count": {"type": "integer", "minimum": 0},
    "mapping": {"type": "object"},
    "mappings": _list({"type": "object"}),
    "function": {"type": "string", "pattern": f"^{RUN.pattern}$"},
    "tier": {"enum": list(TIERS)},
    "mode": {"enum": list(MODES)},
    "data": _named({"anyOf": [_TEXT, _object(DataFile._fields) | {"required": ["path"]}]}),
    "outputs": _named({"anyOf": [_TEXT, _object(["file", "pattern", *READING_KEYS])]}),
    "expect": {"anyOf": [_NUMBER, _list(_EXPECTED), _named(_EXPECTED)]},
    "tables": _list(_object(TABLE_KEYS)),
    "quotes": _list(_QUOTE),
    "drift": {"anyOf": [{"enum": ["off", False]}, _object(DRIFT_KEYS)]},
}
"""The schemas that the keys of a case name as their `shape`."""
_NESTED = _named(_EXPECTED) | {"propertyNames": {"not": {"enum": list(NUMBER_KEYS)}}}
_INNER_KEYS: dict[str, tuple[str, Schema]] = {
    "cases": ("Cases that inherit the file's other keys.", _list(_object(KEYS))),
    "expected": (
        "A number, a band, or a list or mapping of those.",
        {"anyOf": [_NUMBER, _object(NUMBER_KEYS), _list(_EXPECTED), _NESTED]},
    ),
    "pattern": ("A regular expression that matches once in a log.", _TEXT),
    "digits": ("Accept this many correct significant digits.", _SHAPES["count"]),
    "last_digit": ("Accept this many more units of the last printed digit.", _SHAPES["count"]),
    "better": ("The side on which the band is open.", {"enum": list(BETTER)}),
    "is": ("Exactly this: nan, true, false or a text.", {"type": ["string", "boolean", "number"]}),
    "path": ("Relative to a data folder or to this file.", _TEXT),
    "url": ("Where `repro fetch` downloads it.", _TEXT),
    "sha256": ("Any other content is an error.", _TEXT),
    "obtain": ("Tells a person how to get it.", _TEXT),
    "value": ("The number as published.", {"anyOf": [_NUMBER, {"type": "array"}]}),
    "abs": ("Accept this much either way.", _NUMBER),
    "rel": ("Accept this share of the value either way, such as 3%.", _NUMBER),
    "min": ("The lowest accepted result.", _NUMBER),
    "max": ("The highest accepted result.", _NUMBER),
    "why": ("The reason for a band that can hardly fail.", _TEXT),
    "disputed": ("Why the number is known not to reproduce.", _TEXT),
    "ours": ("The band of our own result.", {"anyOf": [_NUMBER, _object(BAND_KEYS)]}),
    "text": ("The pasted table, after `text: |`.", _TEXT),
    "file": ("A table beside this file.", _TEXT),
    "header_rows": ("How many rows the table's header has, titles aside.", _SHAPES["count"]),
    "band": ("One band for all cells.", _object(WIDTH_KEYS)),
    "bands": ("A band for each column.", _named(_object(WIDTH_KEYS))),
    "prefix": ("Cells are named prefix[column][row].", _TEXT),
    "table": ("Which table of the file: its number, its label, or words of its caption.", _TEXT),
    "ignore": ("Columns or cells that are not checked.", _list(_TEXT)),
    "ignore_rows": ("Rows or panels that are not checked.", _list(_TEXT)),
    "only": ("The columns or cells to check, if not all.", _list(_TEXT)),
    "only_rows": ("The rows or panels to check, if not all.", _list(_TEXT)),
    "rows": ("A row's printed label to the result's label.", _named(_TEXT)),
    "columns": ("A column's printed label to the result's label.", _named(_TEXT)),
    "scale": ("The table prints the result times this.", _NUMBER),
    "parentheses": (
        "What a number in brackets means.",
        {"anyOf": [{"enum": list(BRACKETS)}, _object(["round", "square", "curly"])]},
    ),
    "round": ("What a number in round brackets means.", {"enum": list(BRACKETS)}),
    "square": ("What a number in square brackets means.", {"enum": list(BRACKETS)}),
    "curly": ("What a number in braces means.", {"enum": list(BRACKETS)}),
    "plus_minus": ("What follows ±.", {"enum": list(CHOICES["plus_minus"])}),
    "stars": (
        "The levels of one star, two stars and so on.",
        {"anyOf": [_list(_NUMBER), {"enum": ["ignore"]}]},
    ),
    "decimal": ("The decimal mark, where 1,234 is ambiguous.", {"enum": list(CHOICES["decimal"])}),
    "percent": ("Whether 5% is 0.05 or 5.", {"enum": list(CHOICES["percent"])}),
    "transpose": ("Cells are named row[column].", {"type": "boolean"}),
}


def json_schema() -> Schema:
    """Build the schema from the table of keys."""
    keys = {name: (key.about, _SHAPES[key.shape]) for name, key in KEYS.items()} | _INNER_KEYS
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A repro reference file",
        **_object([*KEYS, "cases"]),
        "$defs": {key: {"description": text, **schema} for key, (text, schema) in keys.items()},
    }
