"""Find cached bytecode that is older than its source.

Python trusts a `.pyc` if the source's size and its modification time, in whole seconds, are as
they were, so a quick edit can go unseen. A run's workspace leaves such a file out.
"""

import marshal
import os
import struct
from collections.abc import Iterator
from importlib.util import MAGIC_NUMBER

from repro.harness.project.home import walk

_HEADER = struct.Struct("<4s3I")
"""The version, flags, and the source's modification time and size. PEP 552 gives it."""


def stale_bytecode(root: str) -> Iterator[str]:
    """Yield each `.pyc` in the project that Python would trust, and that may not fit its source."""
    for folder, names in walk(root):
        for name in names if os.path.basename(folder) == "__pycache__" else ():
            cached = os.path.join(folder, name)
            source = os.path.join(os.path.dirname(folder), name.partition(".")[0] + ".py")
            if name.endswith(".pyc") and _is_stale(cached, source):
                yield cached


def _is_stale(cached: str, source: str) -> bool:
    try:
        facts = os.stat(source)
        if max(facts.st_ctime_ns, facts.st_mtime_ns) < os.stat(cached).st_mtime_ns:
            return False
        with open(cached, "rb") as file:
            version, flags, seconds, size = _HEADER.unpack(file.read(_HEADER.size))
            body = file.read()
        if not flags and (seconds, size) != (int(facts.st_mtime) & 0xFFFFFFFF, facts.st_size):
            return False  # Python will see that for itself.
        with open(source, "rb") as file:
            text = file.read()
    except (OSError, struct.error):
        return False
    try:
        is_ours = version == MAGIC_NUMBER
        return not is_ours or marshal.loads(body) != compile(
            text, source, "exec", dont_inherit=True
        )
    except (SyntaxError, ValueError, EOFError, TypeError):
        return True
