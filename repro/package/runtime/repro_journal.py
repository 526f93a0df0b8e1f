"""Tell `repro` what happened inside a step: a `version` used, a `note` on a repair, an `error`."""

import os

_open = open
_recorded = set()


def record(kind, text):
    """Append one line to the step's journal, once."""
    if (kind, text) not in _recorded and "REPRO_JOURNAL" in os.environ:
        _recorded.add((kind, text))
        with _open(os.environ["REPRO_JOURNAL"], "a", encoding="utf-8", errors="replace") as journal:
            journal.write(kind + "\t" + "\x1f".join(text.splitlines()) + "\n")
