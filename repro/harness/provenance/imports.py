"""Which modules a project's Python source imports, read from its text without running it."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from importlib.util import find_spec

_IMPORT = re.compile(
    r"^([ \t]*)(?:from[ \t]+([\w.]+)[ \t]+import[ \t]+(\([^)]*\)|.*)|import[ \t]+(.*))",
    re.MULTILINE,
)


def read_source(path: str) -> str:
    """Return a file's text, or nothing if it cannot be read."""
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


def imported_names(source: str, package: str = "", *, nested: bool = True) -> Iterator[str]:
    """Yield each name that may be a module which the source imports.

    `package` is what a relative import starts from. Without `nested`, indented imports are
    passed over.
    """
    for indent, origin, members, modules in _IMPORT.findall(source):
        if indent and not nested:
            continue
        words = re.findall(r"(?:^|[,(])\s*([\w.]+)", re.sub("#.*", "", members or modules))
        if not origin:
            yield from words
            continue
        if dots := len(origin) - len(origin.lstrip(".")):
            origin = f"{package.rsplit('.', dots - 1)[0]}.{origin[dots:]}".strip(".")
        yield origin
        yield from (f"{origin}.{word}" for word in words)


def standard_imports(path: str) -> set[str]:
    """Name the standard modules that a source file imports. A new file could take their place."""
    source = read_source(path)
    tops = {name.partition(".")[0] for name in imported_names(source)}
    if "import_module" in source or "__import__" in source:  # Any string may then name one.
        tops.update(re.findall(r"""["'](\w+)[."']""", source))
    return tops & sys.stdlib_module_names


def module_file(name: str, folders: Iterable[str]) -> str | None:
    """Return the source file that importing `name` from these folders would load."""
    for folder in folders:
        stem = os.path.join(folder, *name.split("."))
        for path in (os.path.join(stem, "__init__.py"), f"{stem}.py"):
            if os.path.isfile(path):
                return path
    return None


def installed_package(name: str, import_path: Iterable[str]) -> str | None:
    """Return the folder or the file of a top-level module that the project itself lacks."""
    if not name or module_file(name, import_path):
        return None
    if any(os.path.isdir(os.path.join(folder, name)) for folder in import_path):
        return None
    try:
        spec = find_spec(name)
    except (ImportError, ValueError):
        return None
    if spec is None or not spec.has_location or not spec.origin:
        return None
    return os.path.dirname(spec.origin) if spec.submodule_search_locations else spec.origin
