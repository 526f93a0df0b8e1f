"""Find the paths in a package's code: which folder it runs from, and which paths need serving."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from repro.package.contents import PackageFiles
from repro.package.runtime import repro_paths
from repro.package.sources import STRING, CodeFile

_FOREIGN = re.compile(r"~[/\\]|[A-Za-z]:[/\\]|/(Users|home|Volumes|mnt|media|content|kaggle)/")
_FILE = re.compile(r"[^*?{}%$<>|:\n]*\w\.[A-Za-z][A-Za-z0-9]{0,7}")
_FOLDER = re.compile(r"[\w./ -]*/[\w./ -]*|\.\.")
_WRITING = re.compile(
    r"write|save|export|dump|download|retrieve|^to_|^(sink|pdf|png|cat|print|stargazer|texreg|modelsummary)$",
    re.I,
)
_READING = re.compile(r"read|load|import|source|open|genfromtxt", re.IGNORECASE)
_WRITE_MODE = re.compile(r""" *, *(mode *= *)?["'][wax]""")
_TOKEN = re.compile(
    rf"(?P<text>{STRING})|(?<!\w)(?P<function>(?:(?:read|write|save|download)\.)?\w*)\(|[()]"
)
_JOINED = re.compile(rf"(?:file\.path|path\.join|here)\(((?:\s*(?:{STRING})\s*,?)+)\)")


class PathLiteral(NamedTuple):
    """A quoted text in code that may be a path."""

    text: str
    is_written: bool
    is_read: bool

    @property
    def name(self) -> str:
        return re.split(r"[/\\]", self.text)[-1].lower()


def literals(sources: Iterable[CodeFile]) -> list[PathLiteral]:
    """Return the quoted texts that look like paths, with what the call around each does to it."""
    found = []
    for source in sources:
        code = _JOINED.sub(_joined, source.active_code)
        uses = [""]  # For each open bracket, what the innermost call that reads or writes does.
        for token in _TOKEN.finditer(code):
            if token[0] == ")":
                uses[1:] = uses[1:-1]
            elif not token["text"]:
                name = token["function"] or ""
                use = "write" if _WRITING.search(name) else "read" if _READING.search(name) else ""
                uses.append(use or uses[-1])
            elif _is_path(text := token[0][1:-1].replace("\\\\", "\\")):
                use = "write" if _WRITE_MODE.match(code, token.end()) else uses[-1]
                found.append(PathLiteral(text, use == "write", use == "read"))
    return found


def _is_path(text: str) -> bool:
    if len(text) > 250 or "\0" in text:
        return False
    return bool(_FOREIGN.match(text) or _FILE.fullmatch(text) or _FOLDER.fullmatch(text))


def _joined(call: re.Match[str]) -> str:
    return '("{}")'.format("/".join(each[1:-1] for each in re.findall(STRING, call[1])))


def working_folder(scripts: Sequence[Path], contents: PackageFiles) -> Path:
    """Return the folder from which the most of a step's relative paths lead somewhere.

    With nothing to go by, R scripts run from the top, as in an RStudio project, and everything
    else from its own folder.
    """
    source = contents.sources[scripts[-1]]
    folders = [folder for folder in source.path.parents if folder.is_relative_to(contents.folder)]
    if source.language != "python" and not source.is_document:
        projects = {path.parent for path in contents.files if path.suffix == ".Rproj"}
        folders.sort(key=lambda folder: (folder not in projects, len(folder.parts)))
    texts = {each.text for each in literals(contents.reached(scripts))}
    relative = [t for t in texts if not _FOREIGN.match(t) and not t.startswith("/")]

    def score(folder: Path) -> int:
        total = 0
        for text in relative:
            place = _follow(folder, text)
            if place.is_relative_to(contents.folder):
                has_folder = place.parent != folder and place.parent.is_dir()
                total += 2 if place.exists() else has_folder
        return total

    return max(folders, key=score)


def _follow(folder: Path, text: str) -> Path:
    with suppress(repro_paths.Ambiguous):
        return Path(os.path.normpath(repro_paths.follow(str(folder), repro_paths.split(text))))
    return folder / text


def served_paths(
    folders: dict[Path, Path], contents: PackageFiles
) -> tuple[dict[str, str], list[str]]:
    """Draft the `paths` key.

    Args:
        folders: The working folder of each file that is a step.
        contents: The package.

    Returns:
        The key's value, and a note on each path that could mean several places.
    """
    written = {each.name for each in literals(contents.sources.values()) if each.is_written}
    places: dict[str, set[str]] = {}
    for script, folder in folders.items():
        sources = contents.reached([script])
        moves = any(re.search(r"setwd|chdir|%cd", source.active_code) for source in sources)
        for literal in literals(sources):
            try:
                place = _place(literal, folder, contents.folder, written, moves)
                found = [place] if place else []
            except repro_paths.Ambiguous as error:
                found = error.args[0]
            places.setdefault(literal.text, set()).update(contents.name(Path(p)) for p in found)
    paths = {text: min(found) for text, found in places.items() if len(found) == 1}
    notes = [
        f"{text} could mean {' or '.join(sorted(found))}. Say which in `paths`."
        for text, found in places.items()
        if len(found) > 1
    ]
    return paths, notes


def _place(
    literal: PathLiteral, folder: Path, top: Path, written: set[str], moves: bool
) -> str | None:
    """Return the place that serves a path, or None if it needs none or there is none."""
    names, is_file = repro_paths.split(literal.text), bool(re.search(r"\.\w{1,8}$", literal.text))
    if _FOREIGN.match(literal.text):
        if re.search(r"[{%*]", literal.text) or (is_file and literal.name in written):
            return None  # It is served when the step runs.
        purpose = repro_paths.READ if is_file else repro_paths.ENTER
        return repro_paths.foreign_place(str(top), str(folder), names, purpose)
    if not (is_file and literal.is_read) or literal.name in written or literal.text[0] == "/":
        return None
    if (folder / literal.text).exists():
        return None
    place = _follow(folder, literal.text)
    if place.exists():
        return str(place) if place.is_relative_to(top) else None
    return None if moves and len(names) == 1 else repro_paths.best_match(str(top), names, False)
