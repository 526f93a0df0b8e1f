"""Decide when two labels are the same. Every check loads this, so it imports little."""

import re
import unicodedata
from functools import lru_cache

_SIGNS = str.maketrans({"−": "-", "–": "-", "^": "", "†": "*", "‡": "*", "∗": "*"})
_GREEK = re.compile("[α-ω]")
_CLOSING_COLON = re.compile(r"(?<=\S) ?:(?=$| / )")


@lru_cache(maxsize=65_536)
def fold(label: str) -> str:
    """Drop a label's letter case, padding and typography: `R²` is `r2`, and `β` is `beta`.

    A closing colon goes too, as in `Observations:`.
    """
    label = unicodedata.normalize("NFKC", label).casefold().translate(_SIGNS).replace("--", "-")
    label = " ".join(_GREEK.sub(lambda letter: greek_name(letter[0]), label).split())
    return _CLOSING_COLON.sub("", label) if ":" in label else label


def greek_name(letter: str) -> str:
    """Spell a Greek letter as LaTeX does: `λ` is `lambda`."""
    return unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
