import pytest

from repro.documents.tables.legends import bracket_meanings, star_levels


@pytest.mark.parametrize(
    ("note", "wanted"),
    [
        ("Robust standard errors in parentheses.", {"round": "standard_error"}),
        ("Numbers in parentheses are t-statistics.", {"round": "t_statistic"}),
        ("t-statistics based on robust standard errors in parentheses", {"round": "t_statistic"}),
        (
            "Standard errors in parentheses, p-values in brackets.",
            {"round": "standard_error", "square": "p_value"},
        ),
        ("Standard errors (p-values) are in parentheses (brackets).", {}),
        ("Standard errors are clustered. Sample sizes are in parentheses.", {}),
    ],
)
def test_a_note_says_what_brackets_mean_unless_in_doubt(note, wanted):
    found = bracket_meanings(note)
    assert {role.removeprefix("unknown_"): found[role] for role in found} == wanted


@pytest.mark.parametrize(
    ("note", "levels"),
    [
        ("*** p<0.01, ** p<0.05, * p<0.1", (0.1, 0.05, 0.01)),
        ("A */**/*** indicates significance at the 10/5/1% levels.", (0.1, 0.05, 0.01)),
        ("***, ** and * denote significance at 1%, 5% and 10%.", (0.1, 0.05, 0.01)),
        ("* significant at 10%; ** significant at 5%", (0.1, 0.05)),
        ("Signif. codes: 0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1", (0.05, 0.01, 0.001)),
        ("** p<0.05", ()),
    ],
)
def test_a_note_gives_the_levels_of_stars(note, levels):
    assert star_levels(note) == levels
