import pytest
from hypothesis import given
from hypothesis import strategies as st

from repro.documents.decoding import decode
from tests.documents.reading_helpers import named, saved
from tests.documents.writers import tabular


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@given(st.text("0.5,|*\n é±–†’²", max_size=40))
def test_text_comes_back_from_each_encoding(encoding, text):
    assert decode(f"{text} é ".encode(encoding)) == f"{text} é "


@given(st.text(st.characters(codec="utf-8", exclude_characters="\ufeff"), max_size=20))
def test_valid_utf_8_is_never_taken_for_another_encoding(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize("name", ["t.csv", "t.tex"])
def test_a_table_in_windows_1252(tmp_path, name):
    text = ",v\nCafé,–1.5" if name == "t.csv" else tabular("Café & –1.5")
    assert named(saved(tmp_path, name, text.encode("cp1252"))[0]) == {"v[Café]": "-1.5"}


@given(
    st.lists(
        st.tuples(
            st.text("0.5 ±–†’²", max_size=6).map("é {} é".format),
            st.sampled_from(["utf-8", "cp1252"]),
        )
    )
)
def test_each_part_of_a_mixed_file_comes_back(parts):
    content = b" ".join(text.encode(encoding) for text, encoding in parts)
    assert decode(content) == " ".join(text for text, _ in parts)


def test_a_mixed_file_keeps_the_minus_signs_of_both_encodings(tmp_path):
    content = "\ufeff,v\n“β”,−0.5\n".encode() + "Café,–1.5\n".encode("cp1252")
    assert list(named(saved(tmp_path, "t.csv", content)[0]).values()) == ["-0.5", "-1.5"]
