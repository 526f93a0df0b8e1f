"""Number the distinct dates or text ids of a long column, by way of 64-bit integers.

On shuffled rows this is most of a metric's time, since duplicates must be refused.
"""

from typing import Any

import numpy as np
import pandas as pd

from repro.stats.arrays import Ints, row_blocks
from repro.stats.ranks import opens_run

_SAMPLE = 2**14
_PRIME = 1_000_003  # A stride for the sample that no period of the rows is likely to share.
_SLOTS_A_VALUE = 32
_WORD = 8  # Bytes in an integer.
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio: Knuth's multiplier.


def factorize_integers(values: np.ndarray) -> tuple[Ints, np.ndarray]:
    """Number the distinct 64-bit integers from 0, in no set order.

    Returns each row's number, and the integer of each number. A panel repeats few values many
    times. So those in a sample go into a plain table, in which numpy looks up all rows at once,
    nearly twice as fast as pandas hashes them. pandas then gets only the rows whose value the
    sample missed, or whose slot another value took.
    """
    opens = opens_run(values)
    if np.count_nonzero(opens) < len(values) // 8:  # Long runs, as in rows sorted by this column.
        starts = np.flatnonzero(opens)
        codes, distinct = pd.factorize(values[starts])
        return codes.repeat(np.diff(starts, append=len(values))), distinct
    seen = pd.unique(values[np.arange(min(_SAMPLE, len(values))) * _PRIME % len(values)])
    bits = (len(seen) * _SLOTS_A_VALUE).bit_length()
    slots, firsts = np.unique(_slots(seen, bits), return_index=True)
    seen = seen[firsts]
    table = np.zeros(2**bits, dtype=np.int64)
    table[slots] = np.arange(len(seen))
    codes, is_missed = np.empty(len(values), dtype=np.int64), np.empty_like(opens)
    for rows in row_blocks(len(values)):
        table.take(_slots(values[rows], bits), mode="clip", out=codes[rows])
        np.not_equal(seen.take(codes[rows], mode="clip"), values[rows], out=is_missed[rows])
    missed = np.flatnonzero(is_missed)
    more_codes, more = pd.factorize(values[missed])
    codes[missed] = more_codes + len(seen)
    return codes, np.concatenate([seen, more])


def _slots(values: np.ndarray, bits: int) -> Ints:
    slots = values.view(np.uint64) * _SCRAMBLE
    slots >>= np.uint64(64 - bits)
    return slots.view(np.int64)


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
