"""A shipped table that a paper's run only touches or adds to does not vouch for the paper."""

import os

import pytest

from tests.modes import modes
from tests.paper.packages import PLOTS, PLOTS_CSV, add_to_spec, computes, judged, verify_program

HONEST = computes("table1.csv", PLOTS_CSV)
IDLE = [
    "import os; os.utime('table1.csv')",
    "open('table1.csv', 'a').close()",
    computes("table1.csv", "Wind,7.771,1.552\n", "a"),
]


@pytest.mark.skipif(os.name != "posix", reason="a touch leaves no sign elsewhere")
@modes("overlay", "unobserved-overlay", "unobserved-copy")
@pytest.mark.parametrize("keys", ["", "in_place: true"])
def test_only_a_table_that_is_written_anew_counts(project, keys, mode):
    # An overlay does not show that the old table went unread, so it must not have the numbers.
    replaced = "term,a,b\n" if mode == "unobserved-overlay" else PLOTS_CSV
    project.write("table1.csv", replaced)
    assert verify_program(project, PLOTS, HONEST).verdict == "reproduced"
    add_to_spec(project, keys)
    codes = []
    for program in (HONEST, *IDLE):
        shipped = replaced if program == HONEST else PLOTS_CSV
        os.utime(project.write("table1.csv", shipped), (1e9, 1e9))
        project.write("a.py", program)
        codes.append(judged(project, "check").code)
    assert codes == [0, 1, 1, 1]
