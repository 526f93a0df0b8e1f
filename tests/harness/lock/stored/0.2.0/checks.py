import study


def test_table(reference):
    reference.check(study.table())
