from pathlib import Path

import helper


def table(scale=1, solver="lm"):
    return {"coef": {"age": 0.52 * scale, "income": 1.25}, "n": 606, "grs": 3.1}


def scaled(file):
    return {"x": helper.FACTOR * float(file.read_text()), "protocol": "in_sample"}


def weighted():
    return {"x": float(Path("weights.txt").read_text())}


def noisy(rng):
    return {"x": rng.normal(1)}
