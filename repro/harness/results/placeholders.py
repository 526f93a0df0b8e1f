"""`{name}` in a command, a path or a parameter."""

import json
import re
from collections.abc import Mapping
from typing import Any

OUT = "{out}"
"""Stands for a fresh folder."""


def fill(text: str, inputs: Mapping[str, Any]) -> str:
    """Put each input in the place of its `{name}`. Other braces stay as they are."""

    def spelt(found: re.Match[str]) -> str:
        value = inputs.get(found[1], found[0])
        return value if isinstance(value, str) else json.dumps(value)

    return re.sub(r"\{([^{}]+)\}", spelt, text) if "{" in text else text


def with_out(value: Any, folder: str) -> Any:
    """Put the fresh folder in the place of `{out}`, anywhere in a parameter."""
    if isinstance(value, dict):
        return {key: with_out(item, folder) for key, item in value.items()}
    if isinstance(value, list):
        return [with_out(item, folder) for item in value]
    return value.replace(OUT, folder) if isinstance(value, str) else value
