"""TREC run files: a line of `query Q0 document rank score tag` for each retrieved document."""

import csv
import gzip
import os
import re
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from repro.readers.text import ReadError

_FIELDS = ["query", "iteration", "document", "rank", "score", "tag"]
_LAYOUT = "'query Q0 document rank score tag', separated by spaces or tabs"


def read_trec(path: str | PathLike[str]) -> pd.DataFrame:
    """Read a run, plain or compressed, as a frame of `query`, `document`, `rank` and `score`.

    Ids stay text, so `007` is not `7`. Rows are sorted by query, in order of first appearance, and
    then best first. As in trec_eval the score decides; the file's rank only breaks ties.

    Args:
        path: The run file.

    Returns:
        The run, with ranks counted anew from 1.
    """
    try:
        types = {"rank": np.float64, "score": object, "tag": "category", "iteration": "category"}
        # Python converts the scores, since the parser of pandas 2 can get the last digit wrong.
        run = _columns(path, types).astype({"score": np.float64})
    except ValueError:
        raise _first_fault(path) from None
    if run.empty or run["score"].isna().any() or run["tag"].isna().any():
        raise _first_fault(path)
    queries, scores = pd.factorize(run["query"])[0], run["score"].to_numpy()
    ranks, next_query = run["rank"].to_numpy(), np.diff(queries)
    falls = (scores[1:] <= scores[:-1]) & (ranks[1:] >= ranks[:-1])
    run = run[["query", "document", "rank", "score"]]
    if not np.where(next_query == 0, falls, next_query > 0).all():
        run = run.take(np.lexsort((ranks, -scores, queries))).reset_index(drop=True)
    sizes = np.bincount(queries)
    return run.assign(rank=np.arange(1, len(run) + 1) - np.repeat(sizes.cumsum() - sizes, sizes))


def _columns(path: str | PathLike[str], types: dict[str, Any], **options: Any) -> pd.DataFrame:
    run = pd.read_csv(
        Path(path).absolute(),  # A plain string could be taken for a URL.
        sep=r"\s+",
        header=None,
        names=_FIELDS,
        dtype=dict.fromkeys(_FIELDS, str) | types,
        quoting=csv.QUOTE_NONE,
        keep_default_na=False,
        na_values=[""],
        **options,
    )
    if not isinstance(run.index, pd.RangeIndex):  # pandas makes surplus fields the index.
        raise ValueError("line 1 has more than 6 fields")
    return run


def _first_fault(path: str | PathLike[str]) -> ReadError:
    """Read the file again as text, to find the line that is at fault."""
    try:
        lines = _columns(path, {}, skip_blank_lines=False).dropna(how="all")
    except UnicodeDecodeError:
        return ReadError(f"{path}: this is not UTF-8 text; save the file as UTF-8")
    except ValueError as error:
        line = int(found[1]) if (found := re.search(r"line (\d+)", str(error))) else 0
        return ReadError(f"{path}:{line}: too many fields; expected {_LAYOUT}", line)
    numbers = lines[["rank", "score"]].apply(pd.to_numeric, errors="coerce")
    bad = lines[numbers.isna().any(axis=1) | lines["tag"].isna()]
    if bad.empty:
        return ReadError(f"{path}: the file holds no run")
    line, text = int(bad.index[0]) + 1, " ".join(bad.iloc[0].dropna())
    return ReadError(f"{path}:{line}: expected {_LAYOUT}, not {text[:80]!r}", line)


def write_trec(run: pd.DataFrame, path: str | PathLike[str], tag: str = "fused") -> None:
    """Write a frame of `query`, `document`, `rank` and `score` as a run file.

    Scores keep all their digits, and a `.gz` file is compressed.
    The file is replaced only once it is whole.

    Args:
        run: The frame.
        path: The file to write.
        tag: The run's name, for the last field of each line.
    """
    queries, documents = (
        [str(id_) for id_ in run[name].tolist()] for name in ("query", "document")
    )
    for words in (queries, documents, [tag]):
        if " ".join(words).split() != words:
            bad = next(word for word in words if word.split() != [word])
            raise ValueError(f"{bad!r} is empty or holds white space, which a run file cannot hold")
    rows = zip(queries, documents, run["rank"].tolist(), run["score"].tolist(), strict=True)
    target = Path(path).resolve()
    with TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder, target.name)
        opener = gzip.open if target.suffix == ".gz" else open
        with opener(draft, "wt", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{q} Q0 {d} {rank} {score!r} {tag}\n" for q, d, rank, score in rows)
        os.replace(draft, target)
