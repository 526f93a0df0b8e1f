"""Turn the bytes of a text file into text."""

import codecs
import re

_UTF_8 = re.compile(rb"((?:[\xc2\xc3\xce\xcf][\x80-\xbf]|[\xe2\xef][\x80-\xbf]{2})+)")
"""Latin and Greek letters, dashes and signs in UTF-8. As Windows-1252 these bytes are nonsense."""


def decode(content: bytes) -> str:
    """Decode UTF-8, or UTF-16 with a byte-order mark, or else Windows-1252.

    A file that two programs wrote may mix UTF-8 with Windows-1252. Each part is then decoded as it
    was written, since either may have a minus sign.
    """
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", "replace")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        parts = enumerate(_UTF_8.split(content.removeprefix(codecs.BOM_UTF8)))
        return "".join(part.decode("utf-8" if n % 2 else "cp1252", "replace") for n, part in parts)
