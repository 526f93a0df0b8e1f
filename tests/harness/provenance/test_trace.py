"""What a run was seen to use."""

from repro.harness.provenance.trace import Trace, merge


def test_the_traces_of_replicates_add_up():
    first = Trace({"a": "1", "b": "1"}, {"p": ""}, {"l": 1}, ["w"], libraries={"x": ("1", "")})
    second = Trace({"b": "2", "c": "1"}, has_children=True, unobserved="why", asks_server=True)
    merged = merge([first, second])
    assert merged.read == {"a": "1", "b": "changed", "c": "1"}
    assert (merged[1:4], merged.libraries) == (first[1:4], first.libraries)
    assert (merged.has_children, merged.unobserved, merged.asks_server) == (True, "why", True)
