"""Invent the examples' data, and typeset their paper from statsmodels' estimates."""

from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Spacer, Table

HERE = Path(__file__).parent
LABELS = {"harvest": "Harvest", "compost": "Compost", "rainfall": "Rainfall", "slope": "Slope"}
MODELS = ["compost", "compost + rainfall", "compost + rainfall + slope"]
STYLES = getSampleStyleSheet()


def invent_plots(count=160):
    rng = np.random.default_rng(7)
    plots = pd.DataFrame({"plot": range(1, count + 1), "compost": rng.integers(0, 2, count)})
    plots["rainfall"] = rng.normal(62, 9, count).round(1)
    plots["slope"] = rng.gamma(3, 1.4, count).round(1)
    signal = 12 + 3.1 * plots.compost + 0.35 * plots.rainfall - 0.6 * plots.slope
    plots["harvest"] = (signal + rng.normal(0, 4, count)).round(1).mask(rng.random(count) < 0.05)
    return plots


def summary_rows(plots):
    rows = [["", "Mean", "SD", "Min", "Max"]]
    for name, label in LABELS.items():
        mean, sd, least, most = plots[name].agg(["mean", "std", "min", "max"])
        rows.append([label, f"{mean:.2f}", f"{sd:.2f}", f"{least:.1f}", f"{most:.1f}"])
    return rows


def regression_rows(fits):
    rows = [["", "(1)", "(2)", "(3)"]]
    for name, label in [*list(LABELS.items())[1:], ("Intercept", "Constant")]:
        rows.append([label, *(f"{f.params[name]:.3f}" if name in f.params else "" for f in fits)])
        rows.append(["", *(f"({f.bse[name]:.3f})" if name in f.params else "" for f in fits)])
    return [*rows, ["Observations", *(f"{fit.nobs:.0f}" for fit in fits)]]


def text(words, style="BodyText"):
    return Paragraph(words, STYLES[style])


def table(caption, rows):
    rules = [("LINEABOVE", (0, row), (-1, row), 0.5, "black") for row in (0, 1)]
    style = [*rules, ("LINEBELOW", (0, -1), (-1, -1), 0.5, "black")]
    style.append(("ALIGN", (1, 0), (-1, -1), "RIGHT"))
    widths = [100] + [65] * (len(rows[0]) - 1)
    return [Spacer(0, 14), text(caption), Spacer(0, 6), Table(rows, widths, style=style)]


def typeset(plots, path):
    fits = [smf.ols(f"harvest ~ {model}", plots).fit(cov_type="HC1") for model in MODELS]
    story = [
        text("Compost and the Harvest of Hillside Plots", "Title"),
        text(
            "This paper and its data are invented, as an example. Farmers were given compost by "
            "lot, and we weighed what each plot bore. Plots with no recorded harvest are left out. "
            f"With rainfall and slope held fixed, compost adds {fits[-1].params['compost']:.2f} "
            "kilograms to the harvest of a plot."
        ),
        *table("Table 1: Summary statistics", summary_rows(plots)),
        *table("Table 2: The effect of compost on the harvest", regression_rows(fits)),
        text("Notes: Least squares, with robust standard errors in parentheses."),
    ]
    SimpleDocTemplate(str(path), invariant=True).build(story)


if __name__ == "__main__":
    invented = invent_plots()
    for package in ("python", "r", "notebook"):
        invented.to_csv(HERE / package / "data/plots.csv", index=False, lineterminator="\n")
        typeset(invented.dropna(), HERE / package / "paper.pdf")
