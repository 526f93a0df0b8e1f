"""Read text that Word sets in the Symbol font, whose codes are not those of Unicode."""

import re

_SIGNS = dict(zip("abcdefghijklmnopqrstuvwxyz", "αβχδεφγηιϕκλμνοπθρστυϖωξψζ", strict=True))
_SIGNS |= dict(zip("DFGLPQSW-±´£³»×·¢¥", "ΔΦΓΛΠΘΣΩ−±×≤≥≈·•′∞", strict=True))
_SIGNS |= {same: same for same in " \n\ufffc!#%&()*+,./0123456789:;<=>?[]_{|}"}
_PRIVATE = re.compile("[\uf020-\uf0ff]")
"""Where Word keeps the characters of symbol fonts."""


def from_symbol_font(text: str, is_symbol: bool) -> str:
    """Return text in Unicode. A character of a symbol font that is not known becomes U+FFFD.

    Args:
        text: As the document stores it.
        is_symbol: Whether its font is Symbol. In another font, only private characters change.
    """
    if not is_symbol:
        return text if text.isascii() else _PRIVATE.sub("\ufffd", text)
    codes = _PRIVATE.sub(lambda found: chr(ord(found[0]) - 0xF000), text)
    return "".join(_SIGNS.get(code, code if ord(code) > 0xFF else "\ufffd") for code in codes)
