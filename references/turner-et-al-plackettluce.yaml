source: >-
  Turner, van Etten, Firth and Kosmidis, "Introduction to PlackettLuce", the vignette of December
  2017; the puddings are from Davidson (1970)
notes: >-
  Log-worths have brand 1 or item A at 0, or mean 0 (centred); worths sum to 1. The printed pudding
  fit stopped after 7 iterations, before it converged, and ours converges. So its estimates have a
  band of 2e-4, and its z one printed unit. The toy fit with pseudo-rankings is printed to seven
  decimals, and its band is 1e-6. The other bands are the printed precision.
run: repro.studies.turner_et_al:examples
params:
  toy: [[A, B], [C, A], [B, A], [B, C]]
  extra_game: [A, D]
data:
  pudding: data/davidson-pudding.csv
expect:
  pudding[deviance]: 1619.4
  pudding[aic]: 1631.4
  toy[deviance]: 5.1356
  toy[aic]: 9.1356
tables:
  - text: |
      brand, worth
      1,     0.1388005
      2,     0.1729985
      3,     0.1617420
      4,     0.1653930
      5,     0.1586805
      6,     0.2023855
      (tie), 0.7468147
    band: {abs: 2e-4}
  - text: |
      brand, estimate, se,     z
      2,     0.2202,   0.1872, 1.176
      3,     0.1530,   0.1935, 0.790
      4,     0.1753,   0.1882, 0.931
      5,     0.1339,   0.1927, 0.695
      6,     0.3771,   0.1924, 1.960
      (tie), -0.2919,  0.0825, -3.539
    prefix: pudding
    bands: {estimate: {abs: 2e-4}, z: {abs: 0.001}}
  - text: |
      brand, estimate,  se
      1,     -0.176581, 0.121949
      2,     0.043664,  0.121818
      3,     -0.023617, 0.126823
      4,     -0.001295, 0.122003
      5,     -0.042726, 0.127054
      6,     0.200555,  0.126594
    prefix: centred
    bands: {estimate: {abs: 2e-4}}
  - text: |
      item, estimate, se,     z
      B,    0.8392,   1.3596, 0.617
      C,    0.4196,   1.5973, 0.263
    prefix: toy
  - text: |
      item, estimate
      B,    0.5184185
      C,    0.1354708
      D,    -1.1537568
    prefix: pseudo
    band: {abs: 1e-6}
