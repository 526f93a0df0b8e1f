import pytest

from repro.ranking import combine
from repro.readers import read_preflib
from repro.readers.text import ReadError

FILE = """\
# TITLE: Lunch: a poll
# DATA TYPE: toi
# NUMBER ALTERNATIVES: 3
# NUMBER VOTERS: 6
# ALTERNATIVE NAME 1: Soup
# ALTERNATIVE NAME 2: Crêpe, sweet
# ALTERNATIVE NAME 10: Pie
3: 10,1,2
2: {1,2},10
1: 2
"""
RANKINGS = [["Pie", "Soup", "Crêpe, sweet"], [{"Soup", "Crêpe, sweet"}, "Pie"], ["Crêpe, sweet"]]


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        path = tmp_path / "lunch.toi"
        path.write_bytes(text.encode())
        return read_preflib(path, **options)

    return read


@pytest.mark.parametrize(
    "text",
    [
        FILE,
        "\ufeff" + FILE.replace("\n", "\r\n"),
        FILE.replace("\n", "\r"),
        FILE.replace("\n", " \n\n").replace("{1,2},", " { 1, 2 } , "),
        FILE.replace("1: 2\n", "1: {2},{}"),
    ],
)
def test_reads_orders_ties_counts_and_header(read, text):
    data = read(text)
    assert data.rankings == RANKINGS
    assert data.counts == [3, 2, 1]
    assert data.alternatives == {1: "Soup", 2: "Crêpe, sweet", 10: "Pie"}
    assert data.metadata["TITLE"] == "Lunch: a poll"


@pytest.mark.parametrize(
    ("kind", "order", "ranking"),
    [
        ("soc", "2,10,1", [2, 10, 1]),
        ("soi", "10", [10]),
        ("toc", "1,{10,2}", [1, {2, 10}]),
        ("toi", "{1,10}", [{1, 10}]),
    ],
)
def test_each_kind_by_number(read, kind, order, ranking):
    header = FILE[: FILE.index("3: 10")].replace("toi", kind)
    assert read(f"{header}6: {order}", names=False).rankings == [ranking]


def test_feeds_combine(read):
    data = read(FILE)
    assert combine(data.rankings, counts=data.counts).index[0] == "Pie"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1: 2\n", "", ": NUMBER VOTERS is 6, but the file holds 5"),
        ("ALTERNATIVES: 3", "ALTERNATIVES: 4", ": NUMBER ALTERNATIVES is 4"),
        ("10,1,2", "10,1,7", ":8: the header names no alternative 7"),
        ("10,1,2", "10,1,1", ":8: alternative 1 is ranked twice"),
        ("10,1,2", "10,1 2", ":8: expected 'count: order'"),
        ("{1,2}", "{1,2", ":9: expected 'count: order'"),
        ("3: 10", "-3: 10", ":8: expected 'count: order'"),
        ("toi", "soi", ":9: a soi order may not hold a tie"),
        ("toi", "toc", ":10: a toc order ranks all 3, not 1"),
        ("toi", "wmd", ": the data type is 'wmd'"),
        ("NAME 10", "NAME 2", ":7: alternative 2 is named twice"),
        ("Pie", "Soup", ": two alternatives share a name; pass names=False"),
        (FILE[FILE.index("3: 10") :], "", ": the file holds no order"),
        (FILE, "2\n1,Soup\n2,Pie\n1,1,1\n1,2,1\n", ": .*before September 2022"),
    ],
    ids=range(14),
)
def test_errors_name_the_file_the_line_and_the_cause(read, old, new, message):
    with pytest.raises(ReadError, match=rf"lunch\.toi{message}"):
        read(FILE.replace(old, new))


@pytest.mark.parametrize(
    ("name", "voters", "alternatives", "with_ties", "best"),
    [
        ("cities.soi", 392, 36, 0, "Zurich"),
        ("education_qualities.toi", 15, 20, 2, "Motivation"),
        ("skaters.toc", 9, 30, 3, "Alexei Yagudin"),
    ],
)
def test_real_files(outside_data, name, voters, alternatives, with_ties, best):
    data = read_preflib(outside_data / "as-saved" / "preflib" / name)
    assert (sum(data.counts), len(data.alternatives)) == (voters, alternatives)
    assert sum(frozenset in map(type, ranking) for ranking in data.rankings) == with_ties
    unranked = "last" if name.startswith("education") else None  # Each names a few favourites.
    assert combine(data.rankings, counts=data.counts, unranked=unranked).index[0] == best
