"""Evaluate an invariant over the results, in decimal, with columns aligned by label."""

import ast
import operator
from collections.abc import Callable, Mapping
from decimal import Context, Decimal, DecimalException, localcontext
from functools import reduce
from itertools import islice, pairwise
from typing import Any, NamedTuple

from repro.harness.errors import ResultError
from repro.harness.results.names import Finder
from repro.harness.results.values import Other, Value, point
from repro.harness.spec.bands import decimal
from repro.harness.spec.expressions import references, result_name

Operand = Any
"""A number, a truth, or a column: a dict from label to one of those."""
Bindings = Mapping[str, Mapping[str, str]]
"""For each name in an invariant, its results by their further labels, or by "" for just one."""


class Arithmetic(NamedTuple):
    """The operations that differ between decimals and arrays of resampled means."""

    constant: Callable[[float], Any]
    functions: Mapping[str, Callable[..., Any]]
    """log, log10, exp and sqrt, and the min and max of two."""


_SHOWN = 8
_DECIMAL = Arithmetic(
    decimal,
    {
        "log": Decimal.ln,
        "log10": Decimal.log10,
        "exp": Decimal.exp,
        "sqrt": Decimal.sqrt,
        "min": min,
        "max": max,
    },
)
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: lambda truth: truth ^ True,
    ast.And: operator.and_,
    ast.Or: operator.or_,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


def bind(tree: ast.expr, values: Mapping[str, Value], finder: Finder) -> Bindings:
    """Find the results that an invariant names. Each must be a number, even behind a true `or`."""
    bindings = {name: finder.column(name) for name in references(tree)}
    for column in bindings.values():
        for name in column.values():
            if isinstance(values[name], Other):
                raise ResultError(f"{name} is {values[name]}, not a finite number")
    return bindings


def operands(bindings: Bindings, value_of: Callable[[str], Any]) -> dict[str, Operand]:
    """Give each name in an invariant its number or its column."""
    columns = {
        name: {label: value_of(result) for label, result in column.items()}
        for name, column in bindings.items()
    }
    return {name: column.get("", column) for name, column in columns.items()}


def violation(tree: ast.expr, bindings: Bindings, values: Mapping[str, Any]) -> str:
    """Say why the invariant is false, with the values involved, or nothing if it holds.

    Raises ResultError if it is neither true nor false.
    """
    named = operands(bindings, lambda name: decimal(point(values[name])))
    try:
        with localcontext(Context(prec=60)):
            outcome = evaluate(tree, named, _DECIMAL)
    except DecimalException:
        raise ResultError(f"its arithmetic has no finite result: {_show(named, [])}") from None
    if not isinstance(outcome, dict):
        return "" if outcome else f"false with {_show(named, [])}"
    broken = [label for label, holds in outcome.items() if not holds]
    return (
        f"false in {len(broken)} of {len(outcome)} rows: {_show(named, broken)}" if broken else ""
    )


def evaluate(node: ast.expr, named: Mapping[str, Operand], arithmetic: Arithmetic) -> Operand:
    """Return an expression's value, given the operands that it names."""

    def of(*nodes: ast.expr) -> list[Operand]:
        return [evaluate(child, named, arithmetic) for child in nodes]

    match node:
        case ast.Constant(value=int(value) | float(value)):
            return arithmetic.constant(value)
        case ast.UnaryOp():
            return _each(_OPERATORS[type(node.op)], *of(node.operand))
        case ast.BinOp():
            return _each(_OPERATORS[type(node.op)], *of(node.left, node.right))
        case ast.BoolOp():
            return _join(type(node.op), of(*node.values))
        case ast.Compare():
            links = zip(node.ops, pairwise(of(node.left, *node.comparators)), strict=True)
            return _join(ast.And, [_each(_OPERATORS[type(op)], *pair) for op, pair in links])
        case ast.Call(func=ast.Name(id=name)):
            return _call(name, of(*node.args), arithmetic)
    return named[result_name(node)]


def _join(connective: type, truths: list[Operand]) -> Operand:
    return reduce(lambda left, right: _each(_OPERATORS[connective], left, right), truths)


def _call(name: str, arguments: list[Operand], arithmetic: Arithmetic) -> Operand:
    """Apply a function. `min` and the like reduce one column, or several arguments row by row."""
    if name == "close":
        return _each(lambda a, b, tolerance: abs(a - b) <= tolerance, *arguments)
    if name in ("abs", "log", "log10", "exp", "sqrt"):
        return _each(arithmetic.functions.get(name, abs), *arguments)
    if len(arguments) == 1 and isinstance(arguments[0], dict):
        return _across(name, list(arguments[0].values()), arithmetic)
    return _each(lambda *row: _across(name, list(row), arithmetic), *arguments)


def _across(name: str, items: list[Any], arithmetic: Arithmetic) -> Any:
    match name:
        case "sum" | "mean":
            total = sum(items, arithmetic.constant(0))
            return total / len(items) if name == "mean" else total
        case "all" | "any":
            return reduce(operator.and_ if name == "all" else operator.or_, items)
        case "increasing" | "decreasing":
            if len(items) < 2:
                raise ResultError("an order needs at least two values, and there is one")
            before = operator.lt if name == "increasing" else operator.gt
            return reduce(operator.and_, (before(*pair) for pair in pairwise(items)))
    return reduce(arithmetic.functions[name], items)


def _each(function: Callable[..., Any], *arguments: Operand) -> Operand:
    columns = [operand for operand in arguments if isinstance(operand, dict)]
    if not columns:
        return _finite(function(*arguments))
    for column in columns[1:]:
        if odd := column.keys() ^ columns[0].keys():
            raise ResultError(f"its columns have different labels: only one has {min(odd)}")
    return {
        label: _finite(function(*(o[label] if isinstance(o, dict) else o for o in arguments)))
        for label in columns[0]
    }


def _finite(value: Any) -> Any:
    if isinstance(value, Decimal) and not value.is_finite():
        raise DecimalException
    return value


def _show(named: Mapping[str, Operand], broken: list[str]) -> str:
    shown = []
    for name, operand in named.items():
        column = operand if isinstance(operand, dict) else {"": operand}
        labels = [label for label in broken if label in column] or list(column)
        most = _SHOWN if broken else 4 * _SHOWN
        shown += [f"{name}{label} = {column[label]}" for label in islice(labels, most)]
        shown += [f"{len(labels) - most} more of {name}"] if len(labels) > most else []
    return ", ".join(shown)
