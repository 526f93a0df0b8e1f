from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from repro.documents.pairing import Basis, Units, pair_tables
from repro.documents.reading import parse_grids
from repro.documents.tables.cells import to_table


def table(*rows):
    (grid,) = parse_grids("\n".join(row.replace("|", "\t") for row in rows))
    return to_table(grid)


def pair(published, **outputs):
    (pairing,) = pair_tables([published], outputs)
    return pairing


def compared(pairing):
    return {a.name: (a.printed, b.printed) for each in pairing.pairs for a, b in each.cells}


PAPER = table("|Mean|SD", "Age|41.5|9.25", "Wage|17.3|4.75", "Hours|38.2|6.15")
PANELS = table("|Mean|SD", "Panel A: Men", "Age|41.5|9.25", "Wage|17.3|4.75", "Panel B: Women",
               "Age|39.5|8.25", "Wage|16.3|3.75")  # fmt: skip
MEN, WOMEN = ("Age|41.5|9.25", "Wage|17.3|4.75"), ("Age|39.5|8.25", "Wage|16.3|3.75")


def test_numbers_choose_between_outputs_with_the_same_labels():
    other = table("|Mean|SD", "Age|1.5|2.5", "Wage|3.5|4.5", "Hours|5.5|6.5")
    assert [each.output for each in pair(PAPER, a=other, b=PAPER, c=other).pairs] == ["b"]


def test_exchanged_rows_are_compared_by_label_and_not_by_value():
    swapped = table("|Mean|SD", "Wage|41.5|9.25", "Age|17.3|4.75", "Hours|38.2|6.15")
    assert compared(pair(PAPER, out=swapped))["Mean[Age]"] == ("41.5", "17.3")


def test_a_table_whose_every_number_is_wrong_still_pairs():
    wrong = table("|Mean|SD", "Age|1.5|2.5", "Wage|3.5|4.5", "Hours|5.5|6.5")
    pairing = pair(PAPER, out=wrong)
    assert (pairing.unpaired, pairing.pairs[0].agreeing) == ([], 0)


def test_an_unrelated_table_of_the_same_shape_does_not_pair():
    other = table("|Min|Max", "Cars|1.5|2.5", "Vans|3.5|4.5", "Bikes|5.5|6.5")
    pairing = pair(PAPER, out=other)
    assert (pairing.pairs, len(pairing.unpaired)) == ((), 6)


@pytest.mark.parametrize(
    ("printed", "written", "basis"),
    [
        ("k absorb", "k_absorb", Basis.SAME),
        ("β1", "beta_1", Basis.SAME),
        ("Miles per gallon", "mpg", Basis.SIMILAR),
        ("Weight (pounds)", "weight", Basis.SIMILAR),
        ("Education", "educ", Basis.SIMILAR),
        ("Schooling", "x1", Basis.POSITION),
        ("k = 5", "k = 10", None),
        ("Male", "female", None),
        ("Employed", "unemployed", None),
        ("Educaton", "education", Basis.SIMILAR),
        ("Lag -1", "Lag 1", None),
    ],
)
def test_labels_that_differ_are_mapped(printed, written, basis):
    ours, theirs = (table("|Mean|SD", *MEN, f"{label}|1.5|2.5") for label in (printed, written))
    assert pair(ours, out=theirs).pairs[0].rows.get(printed) == (basis and (written, basis))


def test_agreeing_numbers_only_suggest_a_row():
    written = table("|Mean|SD", *MEN, "x1|1.5|2.5", "x2|38.2|6.15")
    pairing = pair(PAPER, out=written)
    assert [cell.name for cell in pairing.unpaired] == ["Mean[Hours]", "SD[Hours]"]
    assert pairing.pairs[0].suggested_rows == {"Hours": "x2"}


def test_two_files_may_be_the_panels_of_one_table():
    pairing = pair(PANELS, women=table("|Mean|SD", *WOMEN), men=table("|Mean|SD", *MEN))
    assert {each.output: list(each.rows) for each in pairing.pairs} == {
        "men": ["Panel A: Men / Age", "Panel A: Men / Wage"],
        "women": ["Panel B: Women / Age", "Panel B: Women / Wage"],
    }


def test_a_file_that_names_its_panel_is_held_to_that_panel():
    men = table("|Mean|SD", "Panel A: Men", *WOMEN)
    women = table("|Mean|SD", "Panel B: Women", *MEN)
    found = compared(pair(PANELS, men=men, women=women))
    assert found["Mean[Panel A: Men / Age]"] == ("41.5", "39.5")


def test_two_files_may_stand_side_by_side():
    left = table("|Mean", "Age|41.5", "Wage|17.3", "Hours|38.2")
    right = table("|SD", "Age|9.25", "Wage|4.75", "Hours|6.15")
    assert pair(PAPER, left=left, right=right).unpaired == []


def test_one_file_may_serve_two_tables():
    pairings = pair_tables([table("|Mean|SD", *MEN), table("|Mean|SD", *WOMEN)], {"all": PANELS})
    assert [each.pairs[0].agreeing for each in pairings] == [4, 4]


def test_a_transposed_output_of_fractions_pairs():
    written = table("|Age|Wage|Hours", "Mean|0.4151|0.1729|0.382", "SD|0.0925|0.0475|0.0615")
    (found,) = pair(PAPER, out=written).pairs
    assert (found.transposed, found.units, found.agreeing) == (True, Units.HUNDREDFOLD, 6)


@given(st.sets(st.integers(0, 17), max_size=6), st.permutations(range(3)))
def test_with_a_third_of_the_numbers_changed_just_those_differ(changed, order):
    def made(number, wrong):
        values = [f"{100 * number + n + (0.75 if n in wrong else 0.25)}" for n in range(18)]
        rows = [f"{label}|" + "|".join(values[n::6]) for n, label in enumerate("uvwxyz")]
        return table("|(1)|(2)|(3)", *rows)

    published = [made(number, ()) for number in range(3)]
    outputs = {f"f{number}": made(number, changed) for number in order}
    for number, pairing in enumerate(pair_tables(published, outputs)):
        assert [each.output for each in pairing.pairs] == [f"f{number}"]
        differing = [a for a, b in compared(pairing).values() if a != b]
        assert sorted(int(float(a)) % 100 for a in differing) == sorted(changed)
        assert not pairing.unpaired


def test_a_table_s_own_file_goes_before_one_that_gathers_tables():
    published = replace(PAPER, grid=replace(PAPER.grid, number="1"))
    pairing = pair(published, **{"all.tex, table 1": PAPER, "summary.tex": PAPER})
    assert [each.output for each in pairing.pairs] == ["summary.tex"]
