"""Turn the bytes of a text file into text."""

import math

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]


def decode(content: bytes) -> str:
    """Decode UTF-8, or UTF-16 with a byte-order mark, or else Windows-1252."""
    # Tables look like noise to the library, so it samples one byte: the first valid encoding wins.
    matches = from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    )
    return str(matches.best() or "")
