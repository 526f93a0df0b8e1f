import numpy as np
import pandas as pd

plots = pd.read_csv("output/sample.csv").assign(Constant=1)

# Table 1
summary = plots[["harvest", "compost", "rainfall", "slope"]].agg(["mean", "std", "min", "max"]).T
summary.to_csv("output/table1.csv", header=["Mean", "SD", "Min", "Max"])

# Table 2
TERMS = ["compost", "rainfall", "slope", "Constant"]


def column(controls):
    """Fit by least squares, with robust (HC1) standard errors."""
    terms = [*controls, "Constant"]
    x, y = plots[terms].to_numpy(), plots["harvest"].to_numpy()
    weights = np.linalg.pinv(x)
    estimates = weights @ y
    variances = weights**2 @ (y - x @ estimates) ** 2 * len(y) / (len(y) - len(terms))
    cells = {
        term: [f"{estimate:.4f}", f"({variance**0.5:.4f})"]
        for term, estimate, variance in zip(terms, estimates, variances, strict=True)
    }
    return [cell for term in TERMS for cell in cells.get(term, ["", ""])] + [len(y)]


rows = [label for term in TERMS for label in (term, "")] + ["Observations"]
table = pd.DataFrame({f"({count})": column(TERMS[:count]) for count in (1, 2, 3)}, index=rows)
table.to_csv("output/table2.csv")
