"""Put scripts in order when the package does not, and find those that must share an R session."""

from pathlib import Path

from repro.package.contents import PackageFiles
from repro.package.languages import r
from repro.package.paths import literals


def in_order(scripts: list[Path], contents: PackageFiles) -> list[Path]:
    """Keep the order of the names, but put what makes a file or an object before what uses it.

    Notebooks and documents without a number come last.
    """
    makes, uses = {}, {}
    for path in scripts:
        found = literals(contents.reached([path]))
        defined, expected = _names(path, contents)
        makes[path] = {each.name for each in found if each.is_written} | defined - {"library"}
        uses[path] = ({each.name for each in found if each.is_read} | expected) - makes[path]
    ordered: list[Path] = []
    waiting = sorted(scripts, key=lambda p: contents.sources[p].is_document and p.name[0] > "9")
    while waiting:
        unmade = set().union(*(makes[path] for path in waiting))
        ready = next((path for path in waiting if not uses[path] & unmade), waiting[0])
        waiting.remove(ready)
        ordered.append(ready)
    return ordered


def sessions(
    scripts: list[Path], modules: list[Path], contents: PackageFiles
) -> list[tuple[Path, ...]]:
    """Group the scripts into steps. An R script joins the one that defines what it expects.

    Args:
        scripts: The files to run, in order.
        modules: The files that only define things, and that no script calls.
        contents: The package.
    """
    names = {path: _names(path, contents) for path in modules + scripts}
    groups: list[list[Path]] = []
    for path in scripts:
        expected, group = names[path][1], [path]
        for earlier in reversed(groups[:]):
            if given := expected.intersection(set().union(*(names[p][0] for p in earlier))):
                groups.remove(earlier)
                expected, group = expected - given, earlier + group
        needed = [each for each in modules if names[each][0] & expected]
        groups.append(list(dict.fromkeys(needed + group)))
    return list(map(tuple, groups))


def _names(path: Path, contents: PackageFiles) -> tuple[set[str], set[str]]:
    is_script = path.suffix.lower() == ".r"
    return r.session_names(contents.reached([path])) if is_script else (set(), set())
