"""A lock whose merge conflict does not follow its entries."""


def test_a_conflict_whose_markers_cut_across_entries_loses_no_reason(project):
    def accept(name, width):
        project.case(f"params: {{x: 1}}\nexpect: {{x: {{value: 1, abs: {width}}}}}", name)
        project.repro("accept", "--reason", f"{name} needs {width}")
        project.git("add", "-A")
        project.git("commit", "-m", name)

    project.git("init", "-b", "main")
    accept("a", 0.1)
    project.git("checkout", "-b", "other")
    accept("a", 0.2)
    project.git("checkout", "main")
    accept("a", 0.3)
    assert project.git("merge", "other") == 1
    project.git("checkout", "--ours", "references/a.yaml")
    project.edit("references/repro.lock", "=======\n", "=======\n    },\n")
    assert project.repro("accept", "--reason", "merged").code == 0
    assert [why for why in (b"a needs 0.2", b"a needs 0.3") if why not in project.lock] == []
