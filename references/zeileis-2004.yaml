name: zeileis-2004
source: >-
  Zeileis (2004), Econometric computing with HC and HAC covariance matrix estimators (second-hand:
  the saved output of the vignette and examples of the R package sandwich 3.1-1)
notes: >-
  Spending on public schools is regressed on income in $10,000 and its square, with classical, HC0
  and HC4 errors. Real investment is regressed on real GNP and the real interest rate, 1964 to 1982,
  with Newey-West errors: 4 lags, no prewhitening and no small-sample correction. Bands are as
  printed.
run: repro.studies.zeileis:examples
data:
  schools: data/greene-public-schools.csv
  investment: data/greene-investment.csv
tables:
  - text: |
      term,    classical,  classical_se, classical_t, HC0_se,    HC0_t,   HC4_se,  HC4_t
      const,   832.9144,   327.2925,     2.545,       460.8917,  1.8072,  3008.01, 0.2769
      income,  -1834.2029, 828.9855,     -2.213,      1243.0430, -1.4756, 8183.19, -0.2241
      income2, 1587.0423,  519.0768,     3.057,       829.9927,  1.9121,  5488.93, 0.2891
  - text: |
      term,     investment, investment_se, investment_t
      const,    -12.533601, 18.958298,     -0.6611
      gnp,      0.169136,   0.016751,      10.0972
      interest, -1.001438,  3.342375,      -0.2996
expect:
  classical[Residual SD]: 56.68
  classical[R2]: 0.6553
  classical[Adjusted R2]: 0.6407
  classical[F]: 44.68
