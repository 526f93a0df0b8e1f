"""What a digest is blind to, against Python's own parser."""

import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from repro.harness.digests import _without_comments

LINES = st.sampled_from(
    [
        "x = 1",
        "x = 2  # it's two",
        "x = 2",
        "# a 'comment",
        "",
        "   ",
        "x = '# a'",
        "x = '# b'",
        'x = "\\"# a"',
        'x = "\\"# b"',
        "x = '''\n# a\n'''",
        "x = '''\n\n# a\n'''",
        "x = f'{x}# a'",
        "if x:\n    # why\n    y = 1",
        "if x:\n    y = 1",
    ]
)
SOURCES = st.lists(LINES, max_size=3).map("\n".join)


@given(SOURCES)
def test_dropping_comments_keeps_the_program(source):
    stripped = _without_comments(source.encode())
    assert ast.dump(ast.parse(stripped)) == ast.dump(ast.parse(source))
    assert _without_comments(f"# Top.\n\n{source}\n\n# End.".encode()) == stripped


@pytest.mark.parametrize("prefix", ["f", "rf", "FR"])
def test_a_hash_inside_nested_quotes_is_kept(prefix):
    first, second = (f'x = {prefix}"{{d["#{key}"]}}"'.encode() for key in "ab")
    assert _without_comments(first) != _without_comments(second)
