"""Carry out a task in private: choose its workspace, and keep what it wrote there."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Protocol

from repro.harness.execute.task import Reply, Task
from repro.harness.execute.workspace.bounds import Bounds, Breach
from repro.harness.execute.workspace.containment import NOT_CONTAINED, confine_files
from repro.harness.execute.workspace.leftovers import is_left_in_place, is_only_touched, old_files
from repro.harness.execute.workspace.system import can_cut_off_network
from repro.harness.files import is_below, remove_folder
from repro.harness.project.home import walk
from repro.harness.provenance import survey
from repro.harness.provenance.trace import Trace
from repro.harness.results.placeholders import OUT, fill

if TYPE_CHECKING:
    from repro.harness.execute.workspace.namespace import Mounts

_MOST_STARTS = 20
_NO_WORKSPACE = (
    "cannot make or keep a private copy of the project: {}. "
    "Point TMPDIR at a folder with room for it, or set `in_place: true`"
)
_IN_PLACE = "it ran in the project's own folder, so it may have used what an earlier run left there"


class Workspace(Protocol):
    """An `Overlay` or a `Copy`."""

    bounds: Bounds

    def inside(self, path: str) -> str: ...
    def outside(self, reply: Reply) -> Reply: ...
    def is_untouched(self) -> bool: ...
    def watch_reads(self) -> Callable[[], list[str]] | None: ...
    def written(self) -> Iterator[tuple[str, str]]: ...
    def close(self) -> None: ...


class PrivateRuns:
    """Carries out tasks one at a time. Runs that write nothing share one workspace.

    Without an overlay, a function starts with no workspace at all. It is stopped before its first
    write to the project, and starts again in a copy. Workspaces are made in `folder`.
    """

    def __init__(self, folder: str, mounts: "Mounts | None", *, is_observed: bool) -> None:
        self._folder = folder
        self._mounts, self._is_observed = mounts, is_observed
        self._workspace: Workspace | None = None
        self._made_for: tuple[str, ...] = ()
        self._home = ""
        """The temporary folder of the workspace."""
        self._has_mounted = False
        self._needs_copy: set[str] = set()
        """The projects, and the functions, that were found to need a copy."""
        self._folders: dict[object, tuple[str, ...]] = {}
        self._own_folders_in = cache(survey.own_folders_in)

    def run(self, task: Task, carry_out: Callable[[Task], Reply]) -> Reply:
        """Call `carry_out` with the task as it is in its workspace, and return the reply."""
        folders = self._folders_of(task)
        for _ in range(_MOST_STARTS):
            try:
                reply = self._start(task, folders, carry_out)
            except OSError as error:
                self.close()
                return Reply(error=_NO_WORKSPACE.format(error))
            if reply.breach is None or reply.breach.is_original:
                break
            if reply.breach.use == "rename":
                self._needs_copy.add(task.setting.root)
            if not self._mounts or task.setting.root in self._needs_copy:
                self._needs_copy.add(task.function or task.test)
            if reply.breach.use == "write":
                folders = _with(folders, reply.breach.path)
        return Reply(error=_explain(reply.breach)) if reply.breach else reply

    def close(self) -> None:
        """Undo the workspace, and remove its files."""
        self._unmount()
        if self._workspace:
            self._workspace.close()
        if self._home:
            remove_folder(self._home)
        self._workspace, self._home = None, ""

    def _start(
        self, task: Task, folders: tuple[str, ...], carry_out: Callable[[Task], Reply]
    ) -> Reply:
        """Carry out a task once. A reply with a breach leaves nothing behind."""
        self._prepare(task, folders)
        workspace, task = self._workspace, self._placed(task, folders)
        has_overlay = workspace and not task.bounds.is_copy
        is_unguarded = task.runs_code and not (self._is_observed or task.in_place or has_overlay)
        is_surveyed = is_unguarded or (task.in_place and task.kept)
        before = survey.signatures(folders) if is_surveyed else {}
        old = old_files(before) if task.in_place and not self._is_observed else {}

        opened = (
            workspace.watch_reads() if workspace and task.kept and not self._is_observed else None
        )

        if workspace and task.bounds.is_copy:
            reply = workspace.outside(carry_out(_moved(task, workspace.inside)))
        else:
            reply = carry_out(task)
        if reply.breach:
            self.close()
            return reply

        reply = _with_notes(task, reply)
        if task.scratch or task.bounds.is_copy:
            reply = reply._replace(trace=_without(reply.trace, self._folder))
        left = {path for path in old if is_left_in_place(path, old[path])}  # Before any is read.
        changed = survey.changed_since(before, folders) if is_surveyed else []
        if changed and is_unguarded:
            reply = Reply(error=_explain_change(changed[0]))
        if task.kept:
            self._unmount()
            if workspace:
                read = opened() if opened else None  # Before any is read here.
                written = self._made_in(workspace, task)
                if not self._is_observed:
                    reply = reply._replace(maybe_read=_maybe_read(task, read, written))
            else:
                written = [(path, path) for path in changed if path not in left]
            reply = reply._replace(written=_keep(task, written))
        if task.kept or task.offline or not (workspace and workspace.is_untouched()):
            self.close()
        return reply

    def _made_in(self, workspace: Workspace, task: Task) -> list[tuple[str, str]]:
        """List what a run wrote. The observer would have noted a touched file as one it read."""
        outputs = set(_relative_outputs(task))  # They were absent when it started.
        return [
            (path, source)
            for path, source in workspace.written()
            if self._is_observed or path in outputs or not is_only_touched(path, source)
        ]

    def _placed(self, task: Task, folders: tuple[str, ...]) -> Task:
        """Give a task its bounds and its scratch folder, and contain it if it asks for that."""
        workspace = self._workspace
        bounds = workspace.bounds if workspace else Bounds(() if task.in_place else folders)
        bounds = bounds._replace(free=(self._folder, *self._own_folders_in(folders)))
        scratch = self._scratch() if not task.function or task.outputs else ""
        is_contained = task.offline and self._confine([*(bounds.private or folders), scratch])
        return task._replace(bounds=bounds, scratch=scratch, is_contained=is_contained)

    def _prepare(self, task: Task, folders: tuple[str, ...]) -> None:
        """Leave in `_workspace` a clean workspace for these folders, if the task needs one."""
        current = self._workspace
        if current and (task.in_place or task.offline or self._made_for != folders):
            self.close()
        if task.in_place or self._workspace:
            return
        self._made_for = folders
        if self._mounts and task.setting.root not in self._needs_copy:
            from repro.harness.execute.workspace.overlay import Overlay

            home = self._new_folder("layers")
            covered = _outermost(f if os.path.isdir(f) else os.path.dirname(f) for f in folders)
            try:
                self._mount()
                self._workspace = Overlay(covered, home, self._mounts)
                return
            except OSError:
                self._needs_copy.add(task.setting.root)
                self.close()
        may_write = task.command or task.steps or task.outputs or task.offline or task.setting.stale
        if task.runs_code and (may_write or (task.function or task.test) in self._needs_copy):
            from repro.harness.execute.workspace.copy import Copy

            self._workspace = Copy(folders, self._new_folder("copy"))

    def _confine(self, writable: list[str]) -> bool:
        """Make the rest of the machine read-only, and say whether the run can be contained."""
        if not self._mounts or not can_cut_off_network():
            return False
        with suppress(OSError):
            home = self._new_folder("outside")
            self._mount()
            folders = (f if os.path.isdir(f) else os.path.dirname(f) for f in writable if f)
            confine_files(list(folders), home, self._mounts)
            return True
        return False

    def _mount(self) -> None:
        if self._mounts and not self._has_mounted:
            self._mounts.begin()
            self._has_mounted = True

    def _unmount(self) -> None:
        if self._mounts and self._has_mounted:
            self._mounts.end()
            self._has_mounted = False

    def _scratch(self) -> str:
        if self._home:
            remove_folder(os.path.join(self._home, "scratch"))
        return self._new_folder("scratch")

    def _new_folder(self, name: str) -> str:
        self._home = self._home or os.path.join(self._folder, os.urandom(2).hex())
        os.makedirs(path := os.path.join(self._home, name))
        return path

    def _folders_of(self, task: Task) -> tuple[str, ...]:
        """Return the user's folders: the project's, the working one, and those of the outputs."""
        key = task.setting.root, task.folder
        if key not in self._folders:
            found = [os.path.realpath(each) for each in key if os.path.isdir(each)]
            if self._mounts and not self._is_observed:  # A write through a link would go unseen.
                found += _linked_folders(task.setting.root)
            self._folders[key] = _outermost(found)
        folders = self._folders[key]
        for path in _relative_outputs(task) if task.outputs and task.runs_code else ():
            if not is_below(path, folders):
                folders = _with(folders, path)
        return folders


def _relative_outputs(task: Task) -> Iterator[str]:
    """Yield the real path of each output that is named from the working folder."""
    for output in task.outputs:
        path = fill(output.file, task.params)
        if path and OUT not in path and not os.path.isabs(path):
            folder, name = os.path.split(os.path.join(task.folder, path))
            yield os.path.join(os.path.realpath(folder), name)


def _maybe_read(
    task: Task, opened: list[str] | None, written: Iterable[tuple[str, str]]
) -> list[str]:
    """List the files that were opened or, if that is unknown, the old ones that were rewritten."""
    if opened is None:
        opened = [path for path, _ in written if os.path.isfile(path)]
    return sorted(set(opened) - set(_relative_outputs(task)))


def _linked_folders(root: str) -> list[str]:
    return [os.path.realpath(folder) for folder, _ in walk(root) if os.path.islink(folder)]


def _outermost(folders: Iterable[str]) -> tuple[str, ...]:
    found: list[str] = []
    for folder in sorted(set(folders)):
        if not is_below(folder, found):
            found.append(folder)
    return tuple(found)


def _with(folders: tuple[str, ...], path: str) -> tuple[str, ...]:
    """Add the nearest folder above a path that is there.

    If that holds the project too, it may be too large to copy, so add only the entry in it.
    """
    while not os.path.isdir(folder := os.path.dirname(path)):
        path = folder
    is_above = any(each != folder and is_below(each, [folder]) for each in folders)
    return tuple(sorted({*folders, path if is_above and not is_below(path, folders) else folder}))


def _with_notes(task: Task, reply: Reply) -> Reply:
    notes = [_IN_PLACE] * task.in_place + [NOT_CONTAINED] * (task.offline and not task.is_contained)
    return reply._replace(notes=[*notes, *reply.notes]) if notes else reply


def _moved(task: Task, inside: Callable[[str], str]) -> Task:
    """Spell a task in the paths of a copy."""
    setting = task.setting
    return task._replace(
        folder=inside(task.folder),
        data={name: inside(path) for name, path in task.data.items()},
        setting=setting._replace(
            root=inside(setting.root),
            import_path=tuple(map(inside, setting.import_path)),
            exported=tuple(map(inside, (*setting.exported, *setting.editable))),
            coverage=setting.coverage and setting.coverage.moved(inside),
        ),
    )


def _without(trace: Trace, home: str) -> Trace:
    """Leave out of a trace what is only part of its workspace."""

    def kept(found: Mapping[str, str]) -> dict[str, str]:
        return {path: value for path, value in found.items() if not is_below(path, [home])}

    return trace._replace(
        read=kept(trace.read),
        looked_up=kept(trace.looked_up),
        listed={path: n for path, n in trace.listed.items() if not is_below(path, [home])},
        written=[path for path in trace.written if not is_below(path, [home])],
    )


def _keep(task: Task, written: Iterable[tuple[str, str]]) -> list[str]:
    """Put the files that a run wrote into the task's `kept` folder, and return their names."""
    import shutil

    from repro.harness.results.record import RunFiles

    root, out = os.path.realpath(task.setting.root), os.path.join(task.scratch, "out")
    sources = {survey.relative(path, root): source for path, source in written}
    for path in survey.signatures([out] if task.scratch else []):
        sources[f"{OUT}/{survey.relative(path, out)}"] = path
    names = []
    for name, source in sorted(sources.items()):
        if os.path.lexists(source) and stat.S_ISREG(os.lstat(source).st_mode):
            target = RunFiles(task.kept).path(name)
            target.parent.mkdir(parents=True, exist_ok=True)
            (shutil.copy2 if task.in_place else shutil.move)(source, target)
            names.append(name)
    return names


def _explain(breach: Breach) -> str:
    if not breach.is_original:
        return (
            f"it wrote to {_MOST_STARTS} or more places outside the project, last to "
            f"{breach.path}. Move them into the project, or set `in_place: true`"
        )
    verb = "read" if breach.use == "read" else "change"
    return (
        f"it ran in a private copy of the project, and tried to {verb} the original {breach.path} "
        "by an absolute path. Use a relative path, or set `in_place: true`"
    )


def _explain_change(path: str) -> str:
    return (
        f"{path} changed during the run, in the project's own folder. If the run did that, by an "
        "absolute path, a link or native code, use a relative path and list the file under "
        "`outputs`, or set `in_place: true`. If you did, run it again"
    )
