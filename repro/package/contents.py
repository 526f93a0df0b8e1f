"""List a package's files, and work out which file of code runs or imports which."""

import os
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from repro.harness import limits
from repro.harness.errors import UsageError
from repro.package.languages import python
from repro.package.sources import CodeFile, is_source, read_source

_NOT_THE_PACKAGE = {"renv", "packrat", "node_modules", "site-packages", "__pycache__", "__MACOSX"}


class PackageFiles:
    """The files of a package. Nothing is run, and nothing is written."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files: list[Path] = []
        for parent, folders, names in os.walk(folder):
            if "pyvenv.cfg" in names or "conda-meta" in folders:
                folders.clear()
                continue
            folders[:] = [
                name for name in folders if name[0] != "." and name not in _NOT_THE_PACKAGE
            ]
            self.files += [Path(parent, name) for name in names if name[0] != "."]
            if len(self.files) > limits.PROJECT_FILES:
                raise UsageError(
                    f"{folder} has over {limits.PROJECT_FILES:,} files. "
                    "Run this in the package's own folder, or say what to run with --command."
                )
        self.files.sort(key=lambda path: natural_order(self.name(path)))
        code = (path for path in self.files if is_source(path.name) and path.is_file())
        self.sources = {path: read_source(path) for path in code}

    def name(self, path: Path) -> str:
        """Spell a path from the package's folder."""
        return Path(os.path.relpath(path, self.folder)).as_posix()

    def named_in(self, text: str, folder: Path) -> list[Path]:
        """Return the files of code that a text in `folder` names, in the order of the text.

        Among files of one name, those count whose folders the text names too, or else the nearest.
        """
        text = re.sub(r"\\+", "/", text).lower()
        found: dict[Path, int] = {}
        for name, paths in self._namesakes.items():
            if name in text and (match := re.search(rf"(?<![\w.-]){re.escape(name)}(?!\w)", text)):
                exact = [path for path in paths if f"{path.parent.name.lower()}/{name}" in text]
                beside = [path for path in paths if path.parent == folder]
                found |= dict.fromkeys(exact or beside or paths, match.start())
        return sorted(found, key=found.__getitem__)

    @cached_property
    def runs(self) -> dict[Path, list[Path]]:
        """For each file of code, the others that it runs by name, as R's `source` does."""
        return {path: [p for p in self._run_by(s) if p != path] for path, s in self.sources.items()}

    @cached_property
    def imports(self) -> dict[Path, list[Path]]:
        """For each file of code, the package's own modules that it imports."""
        found = {}
        for path, source in self.sources.items():
            dotted = python.imports(source) if source.language == "python" else ()
            names = {f"{name.lower()}.py" for each in dotted for name in each.split(".")}
            folders = {name for each in dotted for name in each.split(".")}
            modules = [p for name in sorted(names) for p in self._namesakes.get(name, ())]
            modules += [
                p for p in self._namesakes.get("__init__.py", ()) if p.parent.name in folders
            ]
            found[path] = [module for module in modules if module != path]
        return found

    def reached(self, starts: Iterable[Path]) -> list[CodeFile]:
        """Return these files of code, and all that they run or import."""
        found = list(dict.fromkeys(starts))
        for path in found:
            found += [
                p for p in dict.fromkeys(self.runs[path] + self.imports[path]) if p not in found
            ]
        return [self.sources[path] for path in found]

    @cached_property
    def _namesakes(self) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        for path in self.sources:
            found.setdefault(path.name.lower(), []).append(path)
        return found

    def _run_by(self, source: CodeFile) -> list[Path]:
        code = source.active_code
        if source.language == "python":  # A docstring or a message may name a script too.
            if not re.search(
                r"subprocess|os\.system|runpy|\bexec(file)?\(|^\s*[%!]|papermill", code, re.M
            ):
                return []
            code = re.sub(r'(?s)""".*?"""', "", code)
        if source.language == "stata":  # `do NAME` may leave out the suffix.
            code = re.sub(r'(?m)\b(do|run|include) +"?([^"\n;,]*[\w])', r"\2.do \2", code)
        messages = r"(?m)^\s*(echo|print|cat|message|stop|warning|display|raise)\b.*"
        return self.named_in(re.sub(messages, "", code), source.path.parent)


def natural_order(name: str) -> list[tuple[int, str]]:
    """Return a key that sorts `2_fit` before `10_plot`, and numbered names before the others."""
    parts = re.findall(r"\d{1,18}|\D", name.lower())
    return [(int(part), "") if part.isdecimal() else (10**18, part) for part in parts]
