"""Write docs/reference/libraries/api.md from the docstrings of the public names."""

import inspect
import re
from importlib import import_module
from pathlib import Path

PAGE = Path(__file__).parent / "reference/libraries/api.md"
MODULES = ["repro", "repro.stats", "repro.panel", "repro.pricing", "repro.ranking", "repro.readers"]
HEAD = """\
# API reference

This page is generated from the docstrings. The manual's pages have the examples: for
[`repro`](../commands.md#python), [`stats`](stats.md), [`panel`](panel.md), [`pricing`](pricing.md),
[`ranking`](ranking.md) and [`readers`](data.md).
"""


def _call(name: str, thing: object) -> str:
    """Spell a call without its annotations, whose text differs between Python's versions."""
    if not callable(thing) or getattr(thing, "_is_protocol", False):
        return name
    bare = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(thing).parameters.values()
        if parameter.name != "self" and not parameter.name.startswith("_")
    ]
    return name + re.sub(r"<[^>]*>", "...", str(inspect.Signature(bare)))


def _text(thing: object) -> str:
    """Return a docstring as Markdown in which nothing but code spans is marked up."""
    text, _, result = inspect.cleandoc(thing.__doc__ or "").partition("\n\nReturns:")
    text, _, arguments = text.partition("\nArgs:")
    arguments = re.sub(r"\n {4}(\w+):", r"\n- `\1`:", arguments)
    text += arguments.replace("\n" + 8 * " ", "\n  ")
    if result:
        text += "\n\nReturns: " + inspect.cleandoc(result)
    pieces = re.split(r"(`[^`]*`|\n\n(?: {4}.*\n?)+)", text)
    pieces[::2] = [re.sub(r"([*<\[\]])", r"\\\1", piece) for piece in pieces[::2]]
    return "".join(pieces)


def _members(kind: type) -> list[str]:
    lines = []
    owners = [base for base in kind.__mro__ if base.__module__.startswith("repro.")]
    for owner in owners[:1] if kind.__module__.startswith("repro.harness") else owners:
        for name, member in vars(owner).items():
            is_method = inspect.isfunction(member)
            is_shown = is_method or type(member).__name__.endswith("property")
            if (
                is_shown
                and name[0] != "_"
                and member.__doc__
                and member is inspect.getattr_static(kind, name)
            ):
                text = _text(member).replace("\n", "\n  ").replace("\n  \n", "\n\n")
                lines.append(f"- `{_call(name, member) if is_method else name}`: {text}")
    return lines


def _entry(name: str, thing: object) -> str:
    if inspect.ismodule(thing):
        return f"### `{name}`\n\n{_text(thing)}"
    if not callable(thing):
        return f"### `{name}`\n\n`{tuple(thing) if isinstance(thing, dict) else thing!r}`"
    members = _members(thing) if inspect.isclass(thing) else []
    parts = [f"### `{name}`", f"`{_call(name, thing)}`", _text(thing), "\n".join(members)]
    return "\n\n".join(filter(None, parts))


def render() -> str:
    parts = [HEAD.rstrip()]
    for module in map(import_module, MODULES):
        parts += [f"## `{module.__name__}`", _text(module).partition("\n\n")[0]]
        parts += [_entry(name, getattr(module, name)) for name in module.__all__]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
