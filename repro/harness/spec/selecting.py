"""Choose cases by name, as `-k` does, and by tags, as `-m` does."""

import ast
import re
from collections.abc import Callable, Sequence, Set

from repro.harness.errors import UsageError, nearest
from repro.harness.spec.case import Case


def select(cases: Sequence[Case], patterns: Sequence[str] = (), marks: str = "") -> list[Case]:
    """Keep the cases that have any of the patterns in their name, and whose tags fit `marks`."""
    for pattern in patterns:
        if not any(pattern.lower() in case.name.lower() for case in cases):
            hint = nearest(pattern, (case.name for case in cases))
            raise UsageError(f"no case found with {pattern!r} in its name{hint}")
    chosen = [
        c for c in cases if not patterns or any(p.lower() in c.name.lower() for p in patterns)
    ]
    if marks:
        fits = _parse(marks, {tag for case in cases for tag in case.tags})
        chosen = [case for case in chosen if fits({"repro", *case.tags})]
        if not chosen:
            raise UsageError(f"no case found whose tags fit {marks!r}")
    return chosen


def named(cases: Sequence[Case], name: str) -> Case:
    """Return the case of that very name."""
    by_name = {case.name: case for case in cases}
    if name not in by_name:
        raise UsageError(f"no case is named {name!r}{nearest(name, by_name)}")
    return by_name[name]


def _parse(marks: str, known: Set[str]) -> Callable[[Set[str]], bool]:
    """Parse tags joined by `and`, `or`, `not` and brackets. A tag may have a dash in it."""
    quoted = re.sub(
        r"[\w-]+", lambda w: w[0] if w[0] in ("and", "or", "not") else repr(w[0]), marks
    )
    refusal = UsageError(f"cannot read -m {marks!r}; join tags with and, or, not and brackets")

    def fits(node: ast.expr, tags: Set[str], is_negated: bool = False) -> bool:
        match node:
            case ast.Constant(value=str(tag)):
                if tag not in known and tag != "repro" and not is_negated:
                    raise UsageError(f"no case has the tag {tag!r}{nearest(tag, known)}")
                return tag in tags
            case ast.UnaryOp(op=ast.Not()):
                return not fits(node.operand, tags, not is_negated)
            case ast.BoolOp():
                truths = [fits(value, tags, is_negated) for value in node.values]
                return all(truths) if isinstance(node.op, ast.And) else any(truths)
        raise refusal

    try:
        tree = ast.parse(quoted.strip(), mode="eval").body
    except (SyntaxError, RecursionError, ValueError):
        raise refusal from None
    return lambda tags: fits(tree, tags)
