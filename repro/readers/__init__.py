"""Readers for files as people save them. Exports are lazy: tables load without pandas."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from repro.readers.french import read_french
    from repro.readers.preflib import read_preflib
    from repro.readers.trec import read_trec, write_trec

__all__ = ["read_french", "read_preflib", "read_trec", "write_trec"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    _, module = name.split("_")  # read_trec and write_trec are in trec.py.
    return getattr(import_module(f"{__name__}.{module}"), name)
