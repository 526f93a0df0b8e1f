"""A project in a real git repository."""

LOCK = "references/repro.lock"


def band(project, name, width, keys=""):
    project.case(f"{keys}params: {{x: 1.0}}\nexpect: {{x: {{value: 1.0, rel: {width}}}}}", name)


def commit(project, *options):
    """Accept, and commit everything."""
    outcome = project.repro("accept", *options)
    assert outcome.code == 0, outcome.text
    project.git("add", "-A")
    project.git("commit", "-m", "A change")


def merge(project, ours, theirs, style="merge"):
    """Make each change on a branch of its own, merge them, and say whether git could."""
    for branch, change in (("theirs", theirs), ("ours", ours)):
        assert project.git("checkout", "-b", branch, "main") == 0
        change()
    return project.git("-c", f"merge.conflictStyle={style}", "merge", "--no-edit", "theirs") == 0


def library(project, keys=""):
    """Commit a case `lib` whose numbers x and y come from a module each."""
    project.git("init", "-b", "main")
    project.write("part_x.py", "X = 1.0\n")
    project.write("part_y.py", "Y = 2.0\n")
    project.write(
        "lib.py", "import part_x, part_y\ndef f(**_): return {'x': part_x.X, 'y': part_y.Y}"
    )
    expect = "expect:\n  x: {value: 1.0, abs: 0.1}\n  # Apart, so that git merges the spec.\n  y: {value: 2.0, abs: 0.1}\n"
    project.case(keys + expect, "lib", "lib:f")
    commit(project)
