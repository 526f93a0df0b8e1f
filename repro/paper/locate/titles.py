"""Say whether the name of a file, or the caption of a block, names a table of the paper."""

import re
from functools import lru_cache
from pathlib import PurePosixPath

from repro.paper.locate.blocks import Block, PaperTable
from repro.paper.locate.labels import are_opposites, words

_TABLE = re.compile(
    r"(?<![a-z])(?:table|tabla|tabelle|tab|tbl)[ _.-]*"
    r"((?:[a-z]{1,2}[ _.-]?)?\d+(?:\.\d+)?|[ivx]+(?![a-z]))"
)
_APPENDIX = re.compile(r"appendix|supplement|online")
_LEAST_WORDS, _SHARED = 3, 0.85


def names(block: Block, table: PaperTable) -> bool:
    """Say whether a block has the table's number in its file or its title, or has its caption."""
    number = _plain(table.id)
    numbers = _numbers(block.title) or _numbers(block.file)
    if number in numbers:
        return bool(_APPENDIX.search(block.file.lower())) <= bool(
            not number.isdecimal() or _APPENDIX.search(table.paper.lower())
        )
    ours, theirs = set(words(table.table.grid.caption)), set(words(block.title))
    return len(ours) >= _LEAST_WORDS and len(ours & theirs) >= _SHARED * len(ours | theirs)


def excludes(block: Block, text: str) -> bool:
    """Say whether a file's name plainly disagrees with a caption or label, as men and women do."""
    return _excludes(block.file, text)


@lru_cache(maxsize=4096)
def _excludes(file: str, text: str) -> bool:
    return are_opposites(PurePosixPath(file).stem, text)


@lru_cache(maxsize=4096)
def _numbers(text: str) -> frozenset[str]:
    return frozenset(map(_plain, _TABLE.findall(text.lower())))


def _plain(number: str) -> str:
    return re.sub(r"(?<!\d)0+(?=\d)|[\W_]", "", number.lower())
