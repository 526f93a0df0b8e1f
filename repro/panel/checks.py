"""Checks of a column's values."""

_EXACT = 2**53


def check_exact(name: object, low: int, high: int) -> None:
    """Refuse integers too large for floats to tell apart, which would count as ties."""
    if low < -_EXACT or high > _EXACT:
        raise ValueError(
            f"column {name!r} has integers beyond 2**53, which floats cannot tell apart; "
            "rank them first, or cast them to float"
        )


def not_numeric(name: object, kind: object) -> ValueError:
    """Build the error for a column that holds something other than numbers."""
    return ValueError(f"column {name!r} must hold numbers, but holds {kind}; convert it first")
