"""Choose a package's steps: its build file, master script or README, or else an order."""

import os
import re
import shlex
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from repro.package.contents import PackageFiles
from repro.package.left_out import MODULE, reasons_to_leave_out
from repro.package.order import in_order, sessions
from repro.package.own import OwnPackage, own_packages
from repro.package.paths import working_folder
from repro.package.sources import CodeFile

_MASTER = re.compile(
    r"(^|[\W\d_])(master|main|make|driver|(run|do|make)[\W_]?(all|me)|reproduce|replicate|run)"
    r"([\W\d_]|$)|master",
    re.IGNORECASE,
)
_INSTALLED = "it is part of an R package"
_BUILD_FILES = {
    "makefile": "make --always-make --keep-going",
    "snakefile": "snakemake --forceall --keep-going --cores 1",
    "_targets.r": "Rscript -e 'targets::tar_destroy(ask = FALSE); targets::tar_make()'",
}
_README_COMMAND = re.compile(
    r"(?:^|`|&&)[ \t$>]*(?:cd +(?P<folder>[\w./-]+)"
    r"|(?:python3?|Rscript|bash|sh) +(?P<file>[\w./-]+\.\w+)(?P<options>[^`#&\n]*))",
    re.MULTILINE,
)


class PlannedStep(NamedTuple):
    """A step, before it is written into the spec."""

    files: tuple[Path, ...]
    """The files of code that it starts."""
    folder: Path
    command: str = ""
    """Empty if the step is its file, or its R scripts in one session."""

    def spelt(self, contents: PackageFiles) -> str:
        """Return the step as the `steps` key has it."""
        is_document = not self.command and contents.sources[self.files[0]].is_document
        if is_document and self.folder == self.files[0].parent:
            return contents.name(self.files[0])
        names = (Path(os.path.relpath(each, self.folder)).as_posix() for each in self.files)
        rest = self.command or " && ".join(names)
        if self.folder == contents.folder and not is_document:
            return rest
        return f"cd {shlex.quote(contents.name(self.folder))} && {rest}"


Choice = tuple[list[PlannedStep], str]
"""Steps, and a sentence on how they were chosen."""


def choose_steps(
    contents: PackageFiles, languages: Collection[str]
) -> tuple[list[PlannedStep], list[str]]:
    """Return the steps that run a package, and a sentence on each choice that was made.

    Args:
        contents: The package.
        languages: The languages whose files may be steps.
    """
    reasons = reasons_to_leave_out(contents, languages)
    libraries = _loaded(own_packages(contents), [p for p in reasons if not reasons[p]], contents)
    reasons |= {path: _INSTALLED for path in reasons if any(own.holds(path) for own in libraries)}
    scripts = [path for path, reason in reasons.items() if not reason]
    called = {p for path in scripts for p in contents.runs[path] + contents.imports[path]}
    starts = [path for path in scripts if path not in called] or scripts
    steps, how = (
        _build_file(contents, scripts)
        or _master(contents, scripts, starts)
        or _readme(contents, scripts)
        or _inferred(
            contents, starts, [p for p in reasons if reasons[p] == MODULE and p not in called]
        )
    )
    steps = [each for step in steps for each in _unfolded(step, contents)]
    steps += _as_steps(_forgotten(steps, starts, contents), contents)
    hows = [how]
    for own in reversed(libraries):
        if installing := _with_installation(own, steps, contents):
            steps = installing
            hows.append(f"The code loads its own R package {own.name}, so a step installs that.")
    used = called | {source.path for source in reached_by(steps, contents)}
    left: dict[str, list[str]] = {}
    for path, reason in reasons.items():
        if path not in used and reason != MODULE:
            left.setdefault(reason or "no step calls it", []).append(contents.name(path))
    return steps, hows + [f"Left out, as {why}: {_some(names)}." for why, names in left.items()]


def reached_by(steps: list[PlannedStep], contents: PackageFiles) -> list[CodeFile]:
    """Return all the files of code that these steps run or import."""
    return contents.reached(path for step in steps for path in step.files)


def _loaded(
    packages: list[OwnPackage], scripts: list[Path], contents: PackageFiles
) -> list[OwnPackage]:
    """Return the package's own R packages that its scripts load, or that one of those loads."""
    found: list[OwnPackage] = []
    for own in reversed(packages):
        starts = [path for path in scripts if not own.holds(path)]
        starts += [path for path in contents.sources if any(each.holds(path) for each in found)]
        if any(map(own.is_loaded_by, contents.reached(starts))):
            found.insert(0, own)
    return found


def _with_installation(
    own: OwnPackage, steps: list[PlannedStep], contents: PackageFiles
) -> list[PlannedStep]:
    """Put a step that installs an R package before the first that loads it, if any does.

    It comes no earlier, because a step before it may make the package's data.
    """
    for index, step in enumerate(steps):
        if any(map(own.is_loaded_by, reached_by([step], contents))):
            files = tuple(filter(own.holds, contents.sources))
            installation = PlannedStep(files, own.folder, "R CMD INSTALL --no-docs --preclean .")
            return [*steps[:index], installation, *steps[index:]]
    return []


def _forgotten(steps: list[PlannedStep], starts: list[Path], contents: PackageFiles) -> list[Path]:
    """Return the scripts of tables and figures that no step runs, or even names in a comment."""
    known = set()
    for source in reached_by(steps, contents):
        known |= {source.path, *contents.named_in(source.code, source.path.parent)}
    return [path for path in starts if path not in known and re.search("(?i)tab|fig", path.stem)]


def _inferred(contents: PackageFiles, starts: list[Path], modules: list[Path]) -> Choice:
    groups = sessions(in_order(starts, contents), modules, contents)
    how = "There is no master script, so the scripts run in the order of their names and files."
    return [PlannedStep(files, working_folder(files, contents)) for files in groups], how


def _some(names: list[str]) -> str:
    return ", ".join(names[:8]) + f" and {len(names) - 8} more" * (len(names) > 8)


def _as_steps(paths: list[Path], contents: PackageFiles) -> list[PlannedStep]:
    return [PlannedStep((path,), working_folder([path], contents)) for path in paths]


def _covers(files: list[Path], scripts: list[Path], contents: PackageFiles) -> bool:
    """Say whether these files lead to at least half of the package's scripts."""
    reached = {source.path for source in contents.reached(files)}
    return bool(files) and 2 * len(reached.intersection(scripts)) >= len(scripts)


def _build_file(contents: PackageFiles, scripts: list[Path]) -> Choice | None:
    for path in sorted(contents.files, key=lambda path: len(path.parts)):
        if command := _BUILD_FILES.get(path.name.lower()):
            text = re.sub("#.*", "", path.read_text(encoding="utf-8", errors="replace"))
            files = contents.named_in(text, path.parent) + [path] * (path in contents.sources)
            for suffix in re.findall(r"[%*](\.\w+)", text):  # A pattern rule, or a wildcard.
                files += [
                    p for p in scripts if p.suffix == suffix and p.is_relative_to(path.parent)
                ]
            if _covers(files, scripts, contents):
                how = f"{contents.name(path)} runs the package, and is made to rebuild everything."
                return [PlannedStep(tuple(files), path.parent, command)], how
    return None


def _master(contents: PackageFiles, scripts: list[Path], starts: list[Path]) -> Choice | None:
    masters = [
        path
        for path in starts
        if (_MASTER.search(path.stem) or len(set(contents.runs[path]).intersection(scripts)) > 1)
        and len(contents.reached([path])) > 1
        and _covers([path], scripts, contents)
    ]
    sizes = [len(contents.reached([path])) for path in masters]
    if not masters or sizes.count(max(sizes)) > 1:
        return None
    master = masters[sizes.index(max(sizes))]
    return _as_steps([master], contents), f"{contents.name(master)} is the master script."


def _readme(contents: PackageFiles, scripts: list[Path]) -> Choice | None:
    for path in contents.files:
        is_text = path.suffix.lower() in ("", ".md", ".txt", ".rst")
        if path.stem.lower() == "readme" and path.parent == contents.folder and is_text:
            text = path.read_text(encoding="utf-8", errors="replace").replace("\\\n", " ")
            steps = list(dict.fromkeys(_commands(text, contents, scripts)))
            if _covers([step.files[0] for step in steps], scripts, contents):
                return steps, f"The steps are the commands in {path.name}."
    return None


def _commands(text: str, contents: PackageFiles, scripts: list[Path]) -> Iterator[PlannedStep]:
    """Yield the commands of a README that run one of the package's scripts."""
    folder = contents.folder
    for match in _README_COMMAND.finditer(text):
        name = match["folder"] or match["file"]
        for start in (folder, contents.folder):
            path = Path(os.path.normpath(start / name))
            if match["folder"] and path.is_dir() and path.is_relative_to(contents.folder):
                folder = path
            elif path not in scripts:
                continue
            elif not match["options"].strip():
                yield PlannedStep((path,), start if name != path.name else path.parent)
            elif not re.search(r"[<\[{$]|--help|\.\.\.", match["options"]):  # Not a usage line.
                yield PlannedStep((path,), start, " ".join(match[0].lstrip("`&$> \t").split()))
            break


def _unfolded(step: PlannedStep, contents: PackageFiles) -> list[PlannedStep]:
    """Replace a shell script by the scripts that it names, if it could not start them itself.

    An archive often loses the permission that `./script.py` needs.
    """
    source = contents.sources[step.files[0]]
    called = contents.runs[source.path]
    direct = re.findall(r"(?m)^\s*\./(\S+)", source.code) if source.language == "shell" else []
    if step.command or all(os.access(step.folder / name, os.X_OK) for name in direct):
        return [step]
    return [PlannedStep((path,), step.folder) for path in called] or [step]
