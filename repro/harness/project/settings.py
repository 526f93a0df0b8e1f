"""The registries that a project names in pytest's configuration, for the CLI to use too."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

from repro.harness.errors import UsageError, short_path

_KEY = "repro_paths"
_SECTIONS = {
    "pytest.toml": ["pytest"],
    ".pytest.toml": ["pytest"],
    "pytest.ini": ["pytest"],
    ".pytest.ini": ["pytest"],
    "pyproject.toml": ["tool.pytest.ini_options", "tool.pytest"],
    "tox.ini": ["pytest"],
    "setup.cfg": ["tool:pytest"],
}
"""The files that pytest reads, in its order, and its sections in each."""


def _on_disk(file: Path) -> bytes | None:
    return file.read_bytes() if file.is_file() else None


def default_paths(read: Callable[[Path], bytes | None] = _on_disk) -> list[Path]:
    """Return `repro_paths` from the nearest pytest configuration, or else `references`.

    `read` gives a file's content, or None if there is no such file.
    """
    for folder in (Path.cwd(), *Path.cwd().parents):
        found = {folder / name: read(folder / name) for name in _SECTIONS}
        texts = {
            f: raw.decode("utf-8-sig", "replace") for f, raw in found.items() if raw is not None
        }
        for file, text in texts.items():
            if _KEY in text and (entries := _entries(file, text)):
                return [folder / entry for entry in entries]
        if any(_configures_pytest(file, text) for file, text in texts.items()):
            break
    return [Path("references")]


def _configures_pytest(file: Path, text: str) -> bool:
    return "pytest" in file.name or any(f"[{name}]" in text for name in _SECTIONS[file.name])


def _entries(file: Path, text: str) -> list[str]:
    import configparser
    import tomllib

    try:
        if file.suffix == ".toml":
            settings: Any = tomllib.loads(text)
        else:
            parser = configparser.ConfigParser(interpolation=None, strict=False)
            parser.read_string(text)
            settings = {name: dict(section) for name, section in parser.items()}
    except (tomllib.TOMLDecodeError, configparser.Error) as error:
        raise UsageError(f"cannot read {_KEY} in {short_path(file)}: {error}") from None
    for name in _SECTIONS[file.name]:
        section = settings
        for part in name.split("."):
            section = section.get(part, {})
        if value := section.get(_KEY):
            return shlex.split(value) if isinstance(value, str) else list(map(str, value))
    return []
