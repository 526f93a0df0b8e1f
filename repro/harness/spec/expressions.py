"""Parse an invariant into a tree that holds only what the evaluator knows. Nothing is executed."""

import ast
import math
import re
import warnings

from repro.harness import limits
from repro.harness.errors import nearest
from repro.harness.results.names import extend

NUMBER, TRUTH = "a number", "a comparison"
_ANY = 1_000
FUNCTIONS = {
    # name: (fewest arguments, most, what they may be, what it gives)
    "abs": (1, 1, (NUMBER,), NUMBER),
    "log": (1, 1, (NUMBER,), NUMBER),
    "log10": (1, 1, (NUMBER,), NUMBER),
    "exp": (1, 1, (NUMBER,), NUMBER),
    "sqrt": (1, 1, (NUMBER,), NUMBER),
    "min": (1, _ANY, (NUMBER,), NUMBER),
    "max": (1, _ANY, (NUMBER,), NUMBER),
    "sum": (1, _ANY, (NUMBER, TRUTH), NUMBER),
    "mean": (1, _ANY, (NUMBER, TRUTH), NUMBER),
    "all": (1, _ANY, (TRUTH,), TRUTH),
    "any": (1, _ANY, (TRUTH,), TRUTH),
    "increasing": (1, _ANY, (NUMBER,), TRUTH),
    "decreasing": (1, _ANY, (NUMBER,), TRUTH),
    "close": (3, 3, (NUMBER,), TRUTH),
}
_ARITHMETIC = ast.Add | ast.Sub | ast.Mult | ast.Div | ast.Pow
_ORDER = ast.Lt | ast.LtE | ast.Gt | ast.GtE | ast.Eq | ast.NotEq
_QUOTED = re.compile(r"""("[^"]*"|'[^']*')|`([^`]+)`|(#)""")


def parse_expression(text: str) -> ast.expr:
    """Return an invariant's tree. Raise ValueError unless it is a comparison with a result."""
    if len(text) > limits.EXPRESSION_LENGTH:
        raise ValueError(f"longer than the limit of {limits.EXPRESSION_LENGTH:,} characters")
    tree = _parse(text)
    if _kind(tree, 1) != TRUTH:
        raise ValueError("this is a number, not a comparison, so it cannot fail")
    if not references(tree):
        raise ValueError("it names no result, so it checks nothing")
    return tree


def _parse(text: str) -> ast.expr:
    """Parse a Python expression in which a name in backticks may hold any character."""
    names: dict[str, str] = {}

    def stand_in(found: re.Match[str]) -> str:
        if found[3]:
            raise ValueError("`#` would hide the rest of the invariant; put comments in the YAML")
        if found[2]:
            names[identifier := f"_quoted_name_{len(names)}_"] = found[2]
            return f" {identifier} "
        return found[0]

    try:
        with warnings.catch_warnings(action="ignore"):
            source = _QUOTED.sub(stand_in, text).replace("\n", " ").strip()
            tree = ast.parse(source, mode="eval").body
    except SyntaxError as error:
        hint = 'quote a label, as in grs["HML RMW"], and put an odd name in backticks'
        raise ValueError(f"cannot be read ({error.msg}); {hint}") from None
    except (RecursionError, MemoryError):
        raise _too_deep() from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
    return tree


def _too_deep() -> ValueError:
    return ValueError(f"nested deeper than the limit of {limits.EXPRESSION_DEPTH} levels")


def _kind(node: ast.expr, depth: int) -> str:
    if depth > limits.EXPRESSION_DEPTH:
        raise _too_deep()
    match node:
        case ast.Constant(value=int() | float() as value) if type(value) is not bool:
            if isinstance(value, float) and not math.isfinite(value):
                raise ValueError("a number in it is infinite")
            return NUMBER
        case ast.Name() | ast.Subscript():
            result_name(node)
            return NUMBER
        case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
            return _takes([node.operand], (NUMBER,), NUMBER, depth)
        case ast.UnaryOp(op=ast.Not()):
            return _takes([node.operand], (TRUTH,), TRUTH, depth)
        case ast.BinOp() if isinstance(node.op, _ARITHMETIC):
            return _takes([node.left, node.right], (NUMBER,), NUMBER, depth)
        case ast.BoolOp():
            return _takes(node.values, (TRUTH,), TRUTH, depth)
        case ast.Compare() if all(isinstance(op, _ORDER) for op in node.ops):
            _takes([node.left, *node.comparators], (NUMBER,), TRUTH, depth)
            return _distinct(node.left, node.comparators[0])
        case ast.Call(func=ast.Name(id=name), keywords=[]):
            return _call(name, node.args, depth)
    raise ValueError(
        f"{type(node).__name__} is not allowed here; use numbers, results, comparisons, "
        f"+ - * / **, and, or, not, and {', '.join(FUNCTIONS)} without keywords"
    )


def _call(name: str, arguments: list[ast.expr], depth: int) -> str:
    if name not in FUNCTIONS:
        raise ValueError(f"unknown function {name!r}{nearest(name, FUNCTIONS)}")
    fewest, most, allowed, gives = FUNCTIONS[name]
    if not fewest <= len(arguments) <= most:
        raise ValueError(f"{name} takes {fewest}{'' if most == fewest else ' or more'} argument(s)")
    _takes(arguments, allowed, gives, depth)
    return _distinct(*arguments[:2]) if name == "close" else gives


def _takes(operands: list[ast.expr], allowed: tuple[str, ...], gives: str, depth: int) -> str:
    for operand in operands:
        if (kind := _kind(operand, depth + 1)) not in allowed:
            raise ValueError(f"{ast.unparse(operand)} is {kind} where {allowed[0]} is needed")
    return gives


def _distinct(left: ast.expr, right: ast.expr) -> str:
    if ast.dump(left) == ast.dump(right) and references(left):
        raise ValueError(f"it compares {ast.unparse(left)} with itself")
    return TRUTH


def result_name(node: ast.expr) -> str:
    """`grs["HML"]` and `grs[HML]` both name the result `grs[HML]`."""
    labels: list[str] = []
    while isinstance(node, ast.Subscript):
        labels, node = [_label(node.slice), *labels], node.value
    if not isinstance(node, ast.Name):
        raise ValueError("only a result's name can have a label in brackets")
    return extend(node.id, labels)


def _label(node: ast.expr) -> str:
    match node:
        case ast.Name(id=label) | ast.Constant(value=str(label)):
            return label
        case ast.Constant(value=int(value) | float(value)):
            return str(value)
    raise ValueError('put a label in quotes, as in mean["Mkt-RF"]')


def references(node: ast.AST) -> list[str]:
    """The results that an expression names, in order."""
    if isinstance(node, ast.Name | ast.Subscript):
        return [result_name(node)]
    children = node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node)
    return list(dict.fromkeys(name for child in children for name in references(child)))
