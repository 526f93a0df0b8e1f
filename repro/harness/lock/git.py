"""What the lock asks of git: old versions of a file, and the files changed since a commit."""

import os
import subprocess
from functools import cached_property
from pathlib import Path

from repro.harness.errors import UsageError, short_path


class GitError(Exception):
    """A git command failed, or git is not installed."""


class Repository:
    """The git repository around a folder. Methods raise GitError if there is none."""

    def __init__(self, folder: Path) -> None:
        self.folder = next(step for step in (folder, *folder.parents) if step.is_dir())

    def commit(self, revision: str) -> str:
        """Return the commit that a user's revision names, or raise UsageError."""
        try:
            return self._text("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        except GitError as error:
            advice = f"{error}. Check its spelling, and fetch it first"
            if self._is_shallow:
                advice = (
                    "this clone is shallow. Run `git fetch --unshallow`, or set `fetch-depth: 0` "
                    "in actions/checkout"
                )
            where = short_path(self.folder)
            raise UsageError(f"git knows no revision {revision!r} in {where}: {advice}") from None

    def files_at(self, commit: str) -> dict[Path, str]:
        """Return the id of each file in a commit, by its path in the working tree."""
        rows = self._list("ls-tree", "-r", "-z", "--full-tree", commit)
        pairs = (row.split("\t", 1) for row in rows)
        return {self.top / name: facts.split()[2] for facts, name in pairs}

    def blob(self, name: str) -> bytes:
        """Return the contents of a file, given its id or a name such as `:2:./repro.lock`."""
        return self._run("cat-file", "blob", name)

    def blame(self, path: Path) -> list[tuple[str, str]]:
        """Return each line of a file with the commit that wrote it.

        The commit is empty for a line that is not committed, or is older than a shallow clone.
        """
        lines, commit = [], None
        for row in self._text("blame", "--line-porcelain", "--", str(path)).split("\n"):
            if commit is None:
                commit = row.split()[0] if row.split()[0].strip("0") else ""
            elif row == "boundary" and self._is_shallow:
                commit = ""
            elif row.startswith("\t"):
                lines.append((row[1:], commit))
                commit = None
        return lines

    def newest(self, commits: set[str]) -> str:
        """Return the latest of some commits."""
        return self._text("rev-list", "--max-count=1", "--topo-order", *sorted(commits))

    def changed_since(self, commit: str) -> list[Path]:
        """List the files that differ from a commit or are untracked, the latest changes first."""
        names = "--name-only", "--no-renames", "--no-relative", "-z"
        changed = set(self._list("diff", *names, commit, "--"))
        untracked = self._list("ls-files", "-o", "--exclude-standard", "--full-name", "-z", ":/")
        recent = self._list("diff", *names, "HEAD", "--")
        recent += self._list("log", "--format=", *names, f"{commit}..HEAD", "--")
        ordered = [*filter(changed.__contains__, recent), *sorted(changed), *untracked]
        return [self.top / name for name in dict.fromkeys(ordered)]

    @cached_property
    def top(self) -> Path:
        """The root of the working tree, with links resolved."""
        return Path(self._text("rev-parse", "--show-toplevel")).resolve()

    @cached_property
    def _is_shallow(self) -> bool:
        try:
            return self._text("rev-parse", "--is-shallow-repository") == "true"
        except GitError:
            return False

    def _list(self, *arguments: str) -> list[str]:
        return [name for name in os.fsdecode(self._run(*arguments)).split("\0") if name]

    def _text(self, *arguments: str) -> str:
        return os.fsdecode(self._run(*arguments)).rstrip("\n")

    def _run(self, *arguments: str) -> bytes:
        command = ["git", "--no-optional-locks", *arguments]
        try:
            done = subprocess.run(command, cwd=self.folder, capture_output=True, check=False)
        except OSError as error:
            raise GitError(f"git cannot be started ({error.strerror})") from None
        if done.returncode:
            raise GitError(done.stderr.decode(errors="replace").strip())
        return done.stdout
