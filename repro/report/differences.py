"""What changed in a lock, as text and as a comment for a pull request."""

from collections import Counter
from collections.abc import Sequence

from repro.harness.lock.diff import CaseDiff, FieldDiff
from repro.report.text import code_block, code_span, inert, table_row

_MOST_LINES = 20
_MOST_ROWS = 200
_UNCHANGED = "nothing has changed in the lock"


def render_text(changes: Sequence[CaseDiff], in_full: bool = False) -> str:
    """List each case with its old and new values. Unless `in_full`, long lists are cut."""
    most = None if in_full else _MOST_LINES
    lines = []
    for change in _weightiest_first(changes)[:most]:
        lines.append(f"{change.state:<12} {change.name}")
        lines += [f"    {_sentence(difference)}" for difference in change.differences[:most]]
        if most and len(change.differences) > most:
            lines.append(f"    and {len(change.differences) - most} more; see `repro diff`")
        lines += [f"    reason: {given.reason}" for given in change.reasons]
    if most and len(changes) > most:
        lines.append(f"and {len(changes) - most} more cases; see `repro diff`")
    return "\n".join(map(inert, lines)) or _UNCHANGED


def render_markdown(changes: Sequence[CaseDiff], revision: str) -> str:
    """Write a table for each case, with the reasons that were given above it."""
    states = Counter(change.state for change in changes)
    counts = ", ".join(f"{count} {state}" for state, count in states.items())
    parts = [f"## repro diff since {code_span(revision)}"]
    parts.append(f"Cases: {counts}." if changes else f"{_UNCHANGED.capitalize()}.")
    for change in _weightiest_first(changes):
        parts.append(f"### {code_span(change.name)}: {change.state}")
        for given in change.reasons:
            parts.append(f"**Reason:** {code_span(given.reason)}")
            parts += [code_block(list(map(inert, given.excused)))] if given.excused else []
        if change.differences:
            rows = [table_row(list(map(code_span, row))) for row in change.differences[:_MOST_ROWS]]
            parts.append("\n".join(["| What | Old | New |", "|---|---|---|", *rows]))
        if len(change.differences) > _MOST_ROWS:
            parts.append(f"And {len(change.differences) - _MOST_ROWS} more.")
    return "\n\n".join(parts) + "\n"


def _weightiest_first(changes: Sequence[CaseDiff]) -> list[CaseDiff]:
    return sorted(changes, key=lambda change: (not change.reasons, change.state == "added"))


def _sentence(difference: FieldDiff) -> str:
    what, old, new = difference
    if old and new:
        return f"{what}: {old} -> {new}"
    return f"{what}: {new}" if new else f"{what}: {old} was removed"
