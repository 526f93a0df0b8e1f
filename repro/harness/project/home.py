"""Where a spec's registry, project and modules are, whatever the working folder."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

LOCK_NAME = "repro.lock"
_REGISTRY = "references"
_MARKERS = ("pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini", ".git")
_INSTALLED = ("site-packages", "dist-packages")
_NOT_THE_PROJECT_S = (*_INSTALLED, "node_modules")


class Home(NamedTuple):
    """Where the specs of one folder run."""

    folder: str
    root: str
    import_path: tuple[str, ...]
    """Where modules are looked for, ahead of the installed packages."""


NO_HOME = Home("", "", ())
"""The home of a case that was made in Python, and is never run."""


def bundled_registry() -> Path:
    """Find the registry that ships with repro: in the package, or beside it in a checkout."""
    package = Path(__file__).parents[2]
    return package / _REGISTRY if (package / _REGISTRY).is_dir() else package.parent / _REGISTRY


def _upwards(folder: Path) -> list[Path]:
    """`folder` and its parents, as far as the first that looks like a project's root."""
    trail = []
    for step in (folder, *folder.parents):
        if step.name in _INSTALLED:
            break
        trail.append(step)
        if _is_root(step):
            break
    return trail


def _is_root(folder: Path) -> bool:
    return any((folder / marker).exists() for marker in _MARKERS)


def registry_folder(path: Path) -> Path:
    """The folder whose lock covers `path`: the nearest that has one or is named `references`."""
    folder = path if path.is_dir() else path.parent
    found = (s for s in _upwards(folder) if s.name == _REGISTRY or (s / LOCK_NAME).exists())
    return next(found, folder)


def project_root(folder: Path) -> Path:
    """The nearest folder with a pyproject.toml, a .git or the like; else the registry's parent."""
    top = _upwards(folder)[-1]
    if _is_root(top):
        return top
    registry = registry_folder(folder)
    if registry.name == _REGISTRY:
        return registry.parent
    return Path.cwd() if folder.is_relative_to(Path.cwd()) else registry


def home_of(folder: Path) -> Home:
    """Work out the project and the import path of the specs in `folder`.

    Modules are looked for beside the spec, beside its registry, in the root and in its `src`.
    """
    root, registry = project_root(folder), registry_folder(folder)
    places = [registry.parent] if registry.parent.is_relative_to(root) else []
    places += [root, root / "src"]
    kept = [place for place in places if place.is_dir() and not (place / "__init__.py").exists()]
    return Home(str(folder), str(root), tuple(dict.fromkeys(map(str, [folder, *kept]))))


def is_environment(folder: str) -> bool:
    """Say whether a folder holds installed packages, as a virtual environment does."""
    return os.path.basename(folder) in _NOT_THE_PROJECT_S or any(
        os.path.exists(os.path.join(folder, marker)) for marker in ("pyvenv.cfg", "conda-meta")
    )


def is_installed(path: str, root: str) -> bool:
    """Say whether a path is in an environment, other than one that holds the project itself."""
    folders = (f for f in (Path(path), *Path(path).parents) if not Path(root).is_relative_to(f))
    return any(is_environment(str(folder)) for folder in folders)


def walk(
    top: str, skipped: Callable[[str], bool] = lambda name: name[0] == "."
) -> Iterator[tuple[str, list[str]]]:
    """Yield each folder below `top` with its files, but for environments and `skipped` names."""
    seen = {os.path.realpath(top)}
    for folder, folders, names in os.walk(top, followlinks=True):
        entered = []
        for name in sorted(folders):
            path = os.path.join(folder, name)
            if skipped(name) or is_environment(path):
                continue
            if os.path.islink(path):
                target = os.path.realpath(path)
                if target in seen or Path(folder).resolve().is_relative_to(target):
                    continue  # A link that leads in a circle.
                seen.add(target)
            entered.append(name)
        folders[:] = entered
        yield folder, names
