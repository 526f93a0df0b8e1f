"""Find the R packages whose source a package holds, and which its code loads as libraries."""

import re
from pathlib import Path
from typing import NamedTuple

from repro.package.contents import PackageFiles
from repro.package.sources import CodeFile


class OwnPackage(NamedTuple):
    """An R package whose source is among a package's files."""

    name: str
    folder: Path

    def holds(self, path: Path) -> bool:
        """Say whether a file is part of what gets installed."""
        return path.parent == self.folder / "R"

    def is_loaded_by(self, source: CodeFile) -> bool:
        """Say whether code names this package as a library, or in quotes as in a list of them."""
        name = re.escape(self.name)
        loads = rf"\b(library|require|p_load)\s*\([^()]*?(?<![\w.]){name}(?![\w.])"
        pattern = rf"""{loads}|(?<![\w.]){name}::|["']{name}["']"""
        return source.language == "r" and bool(re.search(pattern, source.active_code))


def own_packages(contents: PackageFiles) -> list[OwnPackage]:
    """Return the R packages that have their source here, each before those that depend on it."""
    texts = {}
    for path in contents.files:
        if path.name == "DESCRIPTION" and path.is_file():
            text = path.read_text(encoding="utf-8", errors="replace")
            if name := re.search(r"(?m)^Package:\s*(\S+)", text):
                texts[OwnPackage(name[1], path.parent)] = text
    return sorted(texts, key=lambda own: -sum(own.name in text for text in texts.values()))
