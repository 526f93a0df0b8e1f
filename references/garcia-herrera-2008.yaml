source: >-
  García and Herrera's (2008) data; the output is that printed in the vignette of the R package
  scmamp 0.2.55, not the paper's tables
notes: >-
  Friedman's test has no correction for ties, and the pairs' p-values are unadjusted. scmamp's
  critical difference takes 145 degrees of freedom; with Demšar's infinite ones it is 1.1136. The
  bands are the printed precision.
run: repro.studies.garcia_herrera:comparison
data:
  accuracy: data/garcia-herrera-accuracy.csv
expect:
  friedman[mean_rank][C4.5]: 2.1
  friedman[mean_rank][1-NN]: 3.25
  friedman[mean_rank][NaiveBayes]: 2.2
  friedman[mean_rank][Kernel]: 4.333333
  friedman[mean_rank][CN2]: 3.116667
  friedman[statistic]: 39.647
  friedman[p_value]: 5.121e-08
  friedman[f_statistic]: 14.309
  friedman[f_p_value]: 1.593e-09
  cd: 1.1277
  p[C4.5][1-NN]: 4.848763e-03
  p[C4.5][NaiveBayes]: 8.064959e-01
  p[C4.5][Kernel]: 4.486991e-08
  p[C4.5][CN2]: 1.276301e-02
  p[1-NN][NaiveBayes]: 1.011233e-02
  p[1-NN][Kernel]: 7.963489e-03
  p[1-NN][CN2]: 0.743971478
  p[NaiveBayes][Kernel]: 1.736118e-07
  p[NaiveBayes][CN2]: 2.474467e-02
  p[Kernel][CN2]: 2.880485e-03
