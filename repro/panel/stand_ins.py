"""Integers that stand in for the text ids of a pandas column.

Every metric must compare or hash each row's id to find duplicates, and with text that is most of
its time. Integers hash about five times faster than Python strings, and twice as fast as Arrow's.
Both functions only read, and return None where they cannot help.
"""

from typing import Any

import numpy as np
import pandas as pd

_WORD = 8  # Bytes in an integer.


def object_ids(values: Any) -> np.ndarray | None:
    """Return the id() of each Python object. Equal ids mean equal values, but not the reverse.

    A panel's rows mostly share a few string objects. An object array's buffer holds the address of
    each, which is its id() in CPython, and calling id() on each row would cost more than it saves.
    The addresses are compared and never followed, and `values` keeps the objects alive.
    """
    if not isinstance(values, pd.arrays.NumpyExtensionArray):
        return None
    objects = np.ascontiguousarray(values)
    return np.frombuffer(objects.data, dtype=np.intp) if objects.dtype == object else None


def packed_text(values: Any) -> np.ndarray | None:
    """Pack each Arrow string into an integer, if none is null or longer than eight bytes.

    Two integers are equal exactly when the strings are. Arrow's format keeps the strings end to
    end in one buffer, and where each starts in another.
    """
    if not isinstance(values, pd.arrays.ArrowStringArray):
        return None
    chunks = values.__arrow_array__()
    array = chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()
    if array.null_count or not len(array) or array.type != "large_string":
        return None
    _, offsets, content = array.buffers()
    starts = np.frombuffer(offsets, np.int64)[array.offset : array.offset + len(array) + 1]
    lengths = np.diff(starts)
    shortest, longest = int(lengths.min()), int(lengths.max())
    if not 0 < shortest <= longest <= _WORD:
        return None
    text = np.frombuffer(content, np.uint8)[starts[0] : starts[-1]]
    if not text.min():  # A zero byte could not be told from padding.
        return None
    padded = np.concatenate([text, np.zeros(_WORD, np.uint8)])
    words = np.ndarray(len(text), "<u8", padded, strides=(1,))  # One starts at every byte.
    # Shifting a word drops the bytes that belong to the next string.
    if shortest == longest:
        return np.asarray(words[::longest] << np.uint64(8 * (_WORD - longest)))
    return np.asarray(words[starts[:-1] - starts[0]] << (8 * (_WORD - lengths)).view(np.uint64))
