"""Call the functions of Linux that Python's own library lacks."""

import ctypes
import os

libc = ctypes.CDLL(None, use_errno=True)
"""Import this module on Linux only."""


def call(function: str, *arguments: object) -> int:
    """Call a function of the C library and return its result. Raises OSError if it fails."""
    wide = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result: int = getattr(libc, function)(*wide)
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{function}: {os.strerror(number)}")
    return result
