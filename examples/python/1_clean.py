import os

import pandas as pd

os.chdir("C:\\Users\\ana\\compost")

plots = pd.read_csv("Data\\plots.csv").dropna()
plots.to_csv("output/sample.csv", index=False)
