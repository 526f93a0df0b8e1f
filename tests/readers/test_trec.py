import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repro.readers import read_trec, write_trec
from repro.readers.text import ReadError

RUN = '007 Q0 NA 1 2.5 bm25\n007 Q0 "d#2 2 1e-3 bm25\n7 Q0 010 1 -4 bm25\n'
ROWS = [["007", "NA", 1, 2.5], ["007", '"d#2', 2, 0.001], ["7", "010", 1, -4]]
IDS = st.sampled_from(["1", "01", "null", "é", "a,b"])
LINES = st.tuples(IDS, IDS, st.integers(0, 3), st.sampled_from([0.1 + 0.2, 0.3, -1e-300, 7.0]))


def read(folder, content):
    path = folder / "run.txt"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_trec(path)


@pytest.mark.parametrize(
    "text",
    [
        RUN,
        RUN.rstrip(),
        RUN.replace(" ", "\t"),
        RUN.replace(" ", "   ").replace("\n", " \r\n\r\n "),
        "\ufeff" + RUN,
    ],
)
def test_ids_stay_text_however_the_file_is_spaced(tmp_path, text):
    assert read(tmp_path, text).to_numpy().tolist() == ROWS


@settings(max_examples=settings().max_examples // 2)
@given(st.lists(LINES, min_size=1, max_size=8))
def test_rows_are_sorted_by_query_then_score_then_rank(tmp_path_factory, lines):
    text = "".join(f"{q} Q0 {d} {rank} {score!r} tag\n" for q, d, rank, score in lines)
    expected = []
    for query in dict.fromkeys(line[0] for line in lines):
        own = sorted((line for line in lines if line[0] == query), key=lambda x: (-x[3], x[2]))
        expected += [[query, line[1], rank, line[3]] for rank, line in enumerate(own, 1)]
    assert read(tmp_path_factory.mktemp("run"), text).to_numpy().tolist() == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no run"),
        (RUN + "\n8 Q0 d 1 0.5\n", r"run.txt:5: expected 'query Q0"),
        (RUN + "8 Q0 two words 1 0.5 bm25\n", "run.txt:4: too many fields"),
        ("8 Q0 d 1 1 0.5 bm25\n", "run.txt:1: too many fields"),
        (RUN.replace("2.5", "2,5"), "run.txt:1: expected .* not '007 Q0 NA 1 2,5 bm25'"),
        (RUN.replace("1e-3", "nan"), "run.txt:2: expected"),
        ("qid Q0 docno rank score tag\n" + RUN, "run.txt:1: expected"),
        ("1 0 d 1\n", "run.txt:1: expected"),
        (RUN.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_fault_names_its_line(tmp_path, content, message):
    with pytest.raises(ReadError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize("name", ["fused.txt", "fused.gz"])
def test_a_written_run_reads_back_the_same(tmp_path, name):
    run = read(tmp_path, RUN).assign(score=[0.1 + 0.2, 0.3, 1 / 3])
    write_trec(run, tmp_path / name)
    pd.testing.assert_frame_equal(read_trec(tmp_path / name), run, check_exact=True)


def test_an_id_with_white_space_is_refused_and_the_old_file_kept(tmp_path):
    run = read(tmp_path, RUN).assign(document=["a", "b\n1 Q0 c", "d"])
    with pytest.raises(ValueError, match="holds white space"):
        write_trec(run, tmp_path / "run.txt")
    assert (tmp_path / "run.txt").read_text() == RUN


def test_scores_keep_their_last_digit(tmp_path):
    scores = sorted((0.1 + step * 2**-56 for step in range(200)), reverse=True)
    lines = (f"q Q0 d{n} {200 - n} {score!r} t\n" for n, score in enumerate(scores))
    (tmp_path / "run.txt").write_text("".join(lines))
    assert read_trec(tmp_path / "run.txt")["score"].tolist() == scores
