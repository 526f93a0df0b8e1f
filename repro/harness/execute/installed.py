"""Choose between a project's checkout and its installed copy, module by module."""

import os
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec, PathFinder

from repro.harness.files import is_below
from repro.harness.provenance.imports import module_file


def installed_copies(modules: Iterable[str], import_path: Sequence[str]) -> dict[str, str]:
    """Return, for each of the project's modules that is also installed, the folder that has it."""
    own = set(map(os.path.realpath, import_path))
    elsewhere = [entry for entry in sys.path if os.path.realpath(entry) not in own]
    copies: dict[str, str] = {}
    for name in sorted(set(modules) - sys.stdlib_module_names - {"tests", "conftest", "setup"}):
        if found := [folder for folder in elsewhere if module_file(name, [folder])]:
            copies[name] = os.path.abspath(found[0])
    return copies


def built_modules(copies: Mapping[str, str], import_path: Sequence[str]) -> dict[str, str]:
    """Return the modules that a build added to the installed copy, each with its folder.

    They are compiled modules, and private ones such as `_version.py`. One that git knows as source
    is not among them: it was deleted, and the installed one must not hide that.
    """
    built = {}
    for package, site in copies.items():
        source = os.path.dirname(module_file(package, import_path) or "")
        installed = os.path.join(site, package)
        for path in _possibly_built(installed):
            folder, name = os.path.split(path)
            stem = name.partition(".")[0]
            twin = os.path.normpath(os.path.join(source, os.path.relpath(folder, installed), stem))
            if any(os.path.exists(twin + end) for end in (".py", *EXTENSION_SUFFIXES)):
                continue
            if not _git_has_known(f"{twin}.py", source):
                built[".".join([*os.path.relpath(folder, site).split(os.sep), stem])] = folder
    return built


def _possibly_built(package: str) -> Iterator[str]:
    for folder, _, names in os.walk(package):
        for name in names:
            is_generated = name == "version.py" or (name[0] == "_" and name.endswith(".py"))
            if name.endswith(tuple(EXTENSION_SUFFIXES)) or (is_generated and name != "__init__.py"):
                yield os.path.join(folder, name)


def _git_has_known(path: str, folder: str) -> bool:
    import subprocess

    command = ["git", "log", "-1", "--format=%h", "--", path]
    try:
        return bool(subprocess.run(command, cwd=folder, capture_output=True).stdout)
    except OSError:
        return False


class InstalledFinder:
    """Finds some modules in the installed copy, ahead of the checkout's.

    `of_checkout` are modules that only the checkout has. The installed copy may not import them,
    since its users will not have them.
    """

    def __init__(self, folders: Mapping[str, str], of_checkout: Collection[str]) -> None:
        self._folders, self._of_checkout = folders, of_checkout

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name in self._folders:
            return PathFinder.find_spec(name, [self._folders[name]])
        if name in self._of_checkout and is_below(_importer(), self._folders.values()):
            message = f"No module named {name!r}: the checkout has it, and the installed copy not"
            raise ModuleNotFoundError(message, name=name)
        return None


def _importer() -> str:
    """Return the file whose `import` is being carried out, unless that is pytest's or ours."""
    frame = sys._getframe(2)
    while frame.f_back and "importlib" in frame.f_code.co_filename:
        frame = frame.f_back
    is_pytest = str(frame.f_globals.get("__name__")).startswith(("_pytest", "repro."))
    return "" if is_pytest else frame.f_code.co_filename
