source: >-
  Demšar (2006), Journal of Machine Learning Research 7, Tables 5 and 6 (second-hand: other
  projects' tests)
notes: >-
  Friedman's test has no correction for ties. In the row voting, two AUCs print as 0.975 but are
  ranked 2 and 3. We break that tie the paper's way, so those two ranks are not checked; left tied,
  the statistic is 9.857. The z and Nemenyi's critical values have a band of one unit of the last
  printed digit, which three of them need. The other bands are the printed precision. The 18
  critical values test little beyond scipy.
run: repro.studies.demsar:comparison
data:
  auc: data/demsar-auc.csv
expect:
  friedman[mean_rank][C4.5]: 3.143
  friedman[mean_rank][C4.5+m]: 2.000
  friedman[mean_rank][C4.5+cf]: 2.893
  friedman[mean_rank][C4.5+m+cf]: 1.964
  friedman[statistic]: 9.28
  friedman[f_statistic]: 3.69
  cd[0.05]: 1.25
  cd[0.1]: 1.12
  wilcoxon[r_plus]: 93
  wilcoxon[r_minus]: 12
  bonferroni_dunn[9]:
    value: 2.724
    disputed: The normal quantile at 0.025 / 8 is 2.734, so this looks like a misprint.
    ours: {value: 2.734, abs: 0.0005}
tables:
  - text: |
      data set,                C4.5, C4.5+m, C4.5+cf, C4.5+m+cf
      adult (sample),          4,    3,      2,       1
      breast cancer,           1,    2,      3,       4
      breast cancer wisconsin, 4,    1,      2,       3
      cmc,                     4,    1,      3,       2
      ionosphere,              4,    2,      3,       1
      iris,                    1,    2.5,    4,       2.5
      liver disorders,         3,    2,      4,       1
      lung cancer,             2.5,  2.5,    4,       1
      lymphography,            4,    3,      2,       1
      mushroom,                2.5,  2.5,    2.5,     2.5
      primary tumor,           4,    2.5,    1,       2.5
      rheum,                   3,    2,      4,       1
      voting,                  4,    1,      -,       -
      wine,                    3,    1,      4,       2
    prefix: rank
  - text: |
      method,    z
      C4.5+m,    2.342
      C4.5+cf,   0.512
      C4.5+m+cf, 2.416
    band: {abs: 0.001}
  - text: |
      methods, nemenyi, bonferroni_dunn
      2,       1.960,   1.960
      3,       2.343,   2.241
      4,       2.569,   2.394
      5,       2.728,   2.498
      6,       2.850,   2.576
      7,       2.949,   2.638
      8,       3.031,   2.690
      9,       3.102,   -
      10,      3.164,   2.773
    bands: {nemenyi: {abs: 0.001}}
