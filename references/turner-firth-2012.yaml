source: >-
  Turner and Firth (2012), "Bradley-Terry models in R", as printed in the vignette of the R package
  BradleyTerry2 1.1.3
notes: >-
  Log-strengths with Biometrika or Baltimore at 0; a cited journal beats the one that cites it.
  Deviance and AIC take each pair of journals, and each pair of home and away teams, as one binomial
  count. The six strengths without a home advantage are held by agresti2002-baseball, and are not
  counted again. The bands are the printed precision.
run: repro.studies.turner_firth:examples
data:
  citations: data/journal-citations.csv
  baseball: data/baseball-1987.csv
expect:
  citations[estimate][Comm Statist]: -2.9491
  citations[estimate][JASA]: -0.4796
  citations[estimate][JRSS-B]: 0.2690
  against_jasa[estimate][Comm Statist]: -2.4695
  against_jasa[estimate][JRSS-B]: 0.7485
  citations[deviance]: 4.293
  citations[null_deviance]: {value: 1925, abs: 0.5}
  citations[aic]: 46.39
  baseball[deviance]: 44.053
  baseball[null_deviance]: 78.015
  baseball[aic]: 140.52
  home[deviance]: 38.643
  home[aic]: 137.11
tables:
  - text: |
      team,      se,     z
      Boston,    0.3339, 3.318
      Cleveland, 0.3319, 2.061
      Detroit,   0.3396, 4.230
      Milwaukee, 0.3433, 4.607
      New York,  0.3359, 3.715
      Toronto,   0.3367, 3.845
    prefix: baseball
  - text: |
      term,      estimate, se,     z
      Boston,    1.1438,   0.3378, 3.386
      Cleveland, 0.7047,   0.3350, 2.104
      Detroit,   1.4754,   0.3446, 4.282
      Milwaukee, 1.6196,   0.3474, 4.662
      New York,  1.2813,   0.3404, 3.764
      Toronto,   1.3271,   0.3403, 3.900
      (home),    0.3023,   0.1309, 2.308
    prefix: home
