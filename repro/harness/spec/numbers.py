"""Published numbers and their bands, as `expect` writes them."""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from repro.harness.errors import Place
from repro.harness.results.flatten import BARE
from repro.harness.results.names import extend
from repro.harness.results.values import NAN, Other
from repro.harness.spec import values
from repro.harness.spec.bands import EXACT, INFINITY, Band, around, last_unit
from repro.harness.spec.case import Drift, Number
from repro.harness.spec.nodes import PYTHON_FLOAT, Invalid, Node
from repro.harness.spec.values import Source

WIDTHS = ("abs", "rel", "digits", "last_digit")
WIDTH_KEYS = (*WIDTHS, "better", "why")
"""The keys that make a band around a value, as a table's `band` has them."""
BAND_KEYS = ("value", "min", "max", *WIDTH_KEYS)
NUMBER_KEYS = (*BAND_KEYS, "is", "disputed", "ours")
DRIFT_KEYS = ("abs", "rel", "better")
BETTER = ("higher", "lower")
_ROUNDING = Decimal("1e-12")
_HALF = Decimal("0.5")
_ANYTHING = Band(None, -INFINITY, INFINITY)

Keys = Mapping[str, Node]


def read_expect(node: Node, source: Source) -> dict[str, Number]:
    """Read published numbers by name. Lists and nested mappings give further labels."""
    is_named = isinstance(node.value, dict) or node.value is None
    numbers: dict[str, Number] = {}
    for head, entry in values.mapping(node).items() if is_named else [(BARE, node)]:
        for name, leaf in _leaves(head, entry):
            number = source.attempt(name, _read_number, leaf, name, source)
            if number and numbers.setdefault(name, number) is not number:
                source.report(leaf.line, f"{name} is also given at {numbers[name].place}")
    return numbers


def _leaves(name: str, node: Node) -> Iterator[tuple[str, Node]]:
    """Yield the name and node of each number under a name.

    A mapping that has any key of a band is one number, or several if its `value` is a list.
    """
    content = node.value
    if isinstance(content, list) and content:
        children = [(str(position), item) for position, item in enumerate(content)]
    elif isinstance(content, dict) and content and content.keys().isdisjoint(NUMBER_KEYS):
        children = list(content.items())
    elif isinstance(content, dict) and isinstance(content.get("value", node).value, list):
        for inner, leaf in _leaves(name, content["value"]):
            yield inner, Node(content | {"value": leaf}, leaf.line)
        return
    else:
        yield name, node
        return
    for label, child in children:
        yield from _leaves(extend(name, [label]), child)


def _read_number(node: Node, name: str, source: Source) -> Number:
    place = source.place(node.line)
    if not isinstance(node.value, dict):
        return make_number(name, {"value": node}, place)
    keys = source.keys(node, NUMBER_KEYS)
    if "is" in keys:
        if keys.keys() - {"is", "why"}:
            raise Invalid("`is` stands alone, with no band")
        return exact_check(name, _read_is(keys["is"]), place)
    return with_dispute(make_number(name, keys, place), keys, source)


def with_dispute(number: Number, keys: Keys, source: Source) -> Number:
    """Add to a number what `disputed` and `ours` say, if they are among its keys."""
    if "disputed" not in keys and "ours" not in keys:
        return number
    if "disputed" not in keys or "ours" not in keys:
        raise Invalid("`disputed` (the reason) and `ours` (the band of our result) go together")
    ours = keys["ours"]
    our_keys = source.keys(ours, BAND_KEYS) if isinstance(ours.value, dict) else {"value": ours}
    our_band = make_number(number.name, our_keys, number.place).band
    if number.band.covers(our_band):
        raise Invalid("`ours` lies inside the published band, so nothing is disputed", ours.line)
    return number._replace(disputed=values.text(keys["disputed"], "a reason"), ours=our_band)


def exact_check(name: str, wanted: Other, place: Place) -> Number:
    """Make the check that a result is exactly this NaN, bool or text."""
    return Number(name, _ANYTHING, place, exactly=wanted)


def _read_is(node: Node) -> Other:
    if node.value is None:
        raise Invalid("give nan, true, false or a text", node.line)
    text = values.text(node, "nan, true, false or a text")
    if node.style in ("", PYTHON_FLOAT):
        if text.lower() in ("nan", ".nan"):
            return NAN
        if text.lower() in ("true", "false"):
            return Other("bool", text.capitalize())
        if not isinstance(values.plain_data(node), str):
            raise Invalid("`is` takes no number; give it as the `value`, or in quotes as text")
    return Other("text", text)


def make_number(name: str, keys: Keys, place: Place, *, pasted: bool = False) -> Number:
    """Make a number from the keys of its band.

    A whole number is exact under `expect`, where it is a count. In a table (`pasted`) it is
    rounded like any other cell.
    """
    widths = [key for key in WIDTHS if key in keys]
    better = values.choice(keys["better"], BETTER) if "better" in keys else ""
    is_range = "min" in keys or "max" in keys
    if is_range and (widths or better):
        raise Invalid(f"give one kind of band, not both {[*widths, 'better'][0]} and min/max")
    if not is_range and "value" not in keys:
        raise Invalid("give the published `value`, or `min` or `max`")
    printed = _printed(keys["value"], pasted) if "value" in keys else None
    if is_range:
        band = _range(keys)
    else:
        assert printed
        band = _opened(_widened(printed, keys) if widths else printed, better)
    if band.is_weak() and not ("why" in keys and values.text(keys["why"], "a reason")):
        raise Invalid(
            f"the band {band} reaches both zero and double the value, so it can hardly fail; "
            "narrow it, or say `why:`"
        )
    if "why" in keys:
        values.text(keys["why"], "a reason")
    hint = _hint(keys["value"]) if keys.keys() == {"value"} else ""
    digits = _digits(keys["digits"]) if "digits" in keys else 0
    return Number(name, band, place, printed, "", None, pasted, hint, better, digits)


def check_widths(keys: Keys) -> None:
    """Raise Invalid unless these keys would make a band around any value."""
    if keys.keys().isdisjoint((*WIDTHS, "better")):
        raise Invalid(f"a table's band has {', '.join(WIDTHS)} or better")
    make_number("", {**keys, "value": Node("1"), "why": Node("a trial")}, Place(None))


def _widened(printed: Band, keys: Keys) -> Band:
    """Take the widest of the widths. `rel` around a zero falls back on the printed digits."""
    value = printed.value
    assert value is not None
    size, widths = value.copy_abs(), []
    if "abs" in keys:
        widths.append(read_width(keys["abs"]))
    if "rel" in keys:
        share = read_width(keys["rel"])
        falls_back = not value and len(keys.keys() & WIDTHS) == 1
        widths.append(printed.high if falls_back else EXACT.multiply(size, share))
    if "digits" in keys:
        widths.append((size or Decimal(1)).scaleb(-_digits(keys["digits"]), EXACT))
    if "last_digit" in keys:
        units = values.whole_number(keys["last_digit"], 0, 99) + _HALF
        widths.append(EXACT.multiply(last_unit(value), units))
    return around(value, max(widths))


def _digits(node: Node) -> int:
    return values.whole_number(node, 1, 30)


def _opened(band: Band, better: str) -> Band:
    if better == "higher":
        return band._replace(high=INFINITY)
    return band._replace(low=-INFINITY) if better else band


def read_width(node: Node) -> Decimal:
    width = values.number(node)
    if width < 0:
        raise Invalid(f"a band cannot be negative, and this is {node.value}", node.line)
    return width


def _range(keys: Keys) -> Band:
    value = values.number(keys["value"]) if "value" in keys else None
    low = values.number(keys["min"]) if "min" in keys else -INFINITY
    high = values.number(keys["max"]) if "max" in keys else INFINITY
    if low > high:
        raise Invalid(f"min {low} is above max {high}")
    if value is not None and not low <= value <= high:
        raise Invalid(f"the value {value} is outside its own min and max")
    return Band(value, low, high)


def _printed(node: Node, pasted: bool) -> Band:
    """Return the band of the results that round to the published digits.

    A Python float does not keep its digits, since 0.50 is 0.5, so it must match almost exactly.
    """
    text = values.text(node, "the published number")
    value = values.number(node)
    if node.style == PYTHON_FLOAT:
        return around(value, EXACT.multiply(value.copy_abs(), _ROUNDING))
    if not pasted and text.lstrip("+-−").isdecimal():
        return Band(value, value, value)
    return around(value, last_unit(value) * _HALF)


def _hint(node: Node) -> str:
    if node.style == PYTHON_FLOAT:
        return f'a float has no printed precision: write it as text, "{node.value}", or give a band'
    return ""


def read_drift(node: Node, source: Source) -> Drift:
    """Read `off`, or the keys of an allowance."""
    if not isinstance(node.value, dict):
        if values.text(node, "`off`, or a band").lower() not in ("off", "false"):
            raise Invalid("give `off`, or a band such as {abs: 0.02}")
        return Drift(abs=INFINITY)
    keys = source.keys(node, DRIFT_KEYS)
    if not node.value:
        raise Invalid("give `abs`, `rel` or `better`")
    absolute, relative = (read_width(keys[key]) if key in keys else None for key in ("abs", "rel"))
    return Drift(
        absolute, relative, values.choice(keys["better"], BETTER) if "better" in keys else ""
    )
