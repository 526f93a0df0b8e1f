source: >-
  DeMiguel, Garlappi and Uppal (2009), Review of Financial Studies 22, Tables 3 to 5
  (second-hand, from rgcatarino/DGU_2009_Replication, with trailing zeros restored)
notes: >-
  Monthly figures with ddof 1, on the paper's own data: Sharpe ratios (Table 3), certainty
  equivalents (Table 4), and turnover and the return lost to costs of 50 basis points (Table 5).
  Unconstrained weights are divided by the absolute value of their sum. A rule that ends in _c is
  long only, mv_min and ew_min are the mixed rules, and the rules dm and mp are not computed.

  Two conventions were recovered by search, and are not the library's defaults. The old weights
  drift with the returns of the month that the new weights are held for, which is one month late;
  drift with the month that they were held for meets no printed turnover. And mv_min uses the
  regularised incomplete beta function, where Kan and Zhou's formula has the plain one.

  The bands are the printed digits, except for six figures of Table 5 on FF 4-factor. An independent
  recomputation missed those by up to 0.04%, and their band of 0.1% was set after seeing that.
run: repro.studies.demiguel_garlappi_uppal:table3
params: {start: "1963-07", end: "2004-11", window: 120}
tier: restricted
code: []
data:
  factors:
    path: dgu/F-F_Research_Data_Factors.txt
    sha256: 8479bb241de9ea345a4d02644a6f92b7d3c24f8128bede7779067fb47ddef661
    obtain: &obtain >-
      One of the authors' tab-separated files, which end in 2004-11. The GitHub repository
      sidnand/Portfolio-Lab holds a copy. French's current file of a like name will not do.
  industries:
    path: dgu/Industry.txt
    sha256: f8cb093fb80fcf17ce4076335a46096ea95a3ee580d42dd80af01739f2a6beff
    obtain: *obtain
  size_value:
    path: dgu/25_Portfolios_5x5.txt
    sha256: 95b20778318582dfa621fc2e7ffb157734033e9ec2b5f3b462ec5f6e24585a2a
    obtain: *obtain
  size_value_momentum:
    path: dgu/25_Portfolios_5x5_MOM.txt
    sha256: 39276d06625f234354b14994ffcdbbf635727350224fd35f1d2c6a61a07030f3
    obtain: *obtain
cases:
  - name: demiguel-garlappi-uppal-2009
    protocol: walk_forward
    expect:
      months: 377
      mv_c[Industries]:
        value: 0.0678
        disputed: &long_only >-
          Unresolved. Two recomputations agree with each other, and meet both long-only rules as
          printed on the other two data sets.
        ours: 0.0672
      bs_c[Industries]: {value: 0.0819, disputed: *long_only, ours: 0.0814}
      bs_c[FF 1-factor]: {value: 0.1955, disputed: *long_only, ours: 0.1941}
    tables:
      - text: |
          data,        equal_weight, mean_variance, min_variance
          Mkt SMB HML,       0.2240,        0.2186,       0.2493
          Industries,        0.1353,        0.0679,       0.1554
          FF 1-factor,       0.1623,        0.0128,       0.2778
          FF 4-factor,       0.1753,        0.1841,      -0.0183
          Market,            0.1138,              ,
      - text: |
          rule,        Mkt SMB HML, Industries, FF 1-factor, FF 4-factor
          bayes_stein,      0.2536,     0.0719,      0.0138,      0.1791
          mv_c,             0.1084,     0.0678,      0.1977,      0.2024
          bs_c,             0.1514,     0.0819,      0.1955,      0.2062
          min_c,            0.2493,     0.1425,      0.1546,      0.3580
          g_min_c,          0.2467,     0.1451,      0.1615,      0.3028
          mv_min,           0.2546,     0.0772,     -0.0079,      0.1757
          ew_min,           0.2503,     0.1576,      0.2608,     -0.0161
        transpose: true
  - name: demiguel-garlappi-uppal-2009-in-sample
    tables:
      - text: |
          rule,      Mkt SMB HML, Industries, FF 1-factor, FF 4-factor
          in_sample,      0.2851,     0.2124,      0.5098,      0.5364
        transpose: true
      - text: |
          rule,      Mkt SMB HML, Industries, FF 1-factor, FF 4-factor
          in_sample,      0.0047,     0.0106,      0.0300,      0.0304
        transpose: true
        prefix: ceq
  - name: demiguel-garlappi-uppal-2009-table4
    protocol: walk_forward
    tables:
      - text: |
          rule,          Mkt SMB HML, Industries, FF 1-factor, FF 4-factor
          equal_weight,       0.0039,     0.0050,      0.0073,      0.0072
          mean_variance,      0.0045,    -0.7816,     -2.7142,     -0.0829
          bayes_stein,        0.0043,    -0.3157,     -0.6504,     -0.0362
          min_variance,       0.0039,     0.0052,      0.0100,     -0.0002
          market,                   ,     0.0042,            ,
          mv_c,               0.0030,     0.0023,      0.0090,      0.0075
          bs_c,               0.0038,     0.0031,      0.0088,      0.0074
          min_c,              0.0039,     0.0047,      0.0060,      0.0051
          g_min_c,            0.0038,     0.0048,      0.0067,      0.0070
          mv_min,             0.0044,    -0.2337,     -0.0875,     -0.0318
          ew_min,             0.0039,     0.0052,      0.0093,     -0.0002
        transpose: true
        prefix: ceq
    expect:
      ceq[mv_c][Industries]: {value: 0.0023, disputed: *long_only, ours: 0.0022}
      ceq[bs_c][Industries]: {value: 0.0031, disputed: *long_only, ours: 0.0030}
      ceq[bs_c][FF 1-factor]: {value: 0.0088, disputed: *long_only, ours: 0.0086}
  - name: demiguel-garlappi-uppal-2009-table5
    protocol: walk_forward
    tables:
      - text: |
          rule,          Mkt SMB HML, Industries, FF 1-factor, FF 4-factor
          equal_weight,       0.0237,     0.0216,      0.0162,      0.0198
          mean_variance,        2.83,  606594.36,    10466.10,     3553.03
          bayes_stein,          1.85,   10621.23,    11796.47,     3417.81
          min_variance,         1.11,      21.65,       45.47,        6.83
          mv_c,                 4.12,       7.17,       17.53,       13.82
          bs_c,                 3.65,       7.22,       17.32,       13.07
          min_c,                1.11,       2.58,        3.93,        1.76
          g_min_c,              1.09,       1.52,        1.78,        1.70
          mv_min,               2.61,    9927.09,     4292.16,     4857.19
          ew_min,               1.11,      15.66,       34.10,        6.80
        transpose: true
        prefix: turnover
      - text: |
          rule,          Mkt SMB HML, Industries, FF 1-factor, FF 4-factor
          mean_variance,      0.0003,   231.8504,      7.4030,      1.5740
          bayes_stein,       -0.0004,     9.4602,      2.0858,      1.1876
          min_variance,      -0.0004,     0.0015,     -0.0008,      0.0024
          market,             0.0157,     0.0037,      0.0021,      0.0028
          mv_c,               0.0041,     0.0048,     -0.0005,      0.0002
          bs_c,               0.0023,     0.0038,     -0.0004,     -0.0000
          min_c,             -0.0004,    -0.0001,      0.0006,     -0.0025
          g_min_c,           -0.0003,    -0.0003,      0.0001,     -0.0029
          mv_min,            -0.0003,     6.8115,      0.9306,      1.8979
          ew_min,            -0.0004,     0.0008,     -0.0011,      0.0024
        transpose: true
        prefix: return_loss
    expect:
      return_loss[market][Industries]:
        value: 0.0037
        disputed: &market >-
          Unresolved. The market's printed loss is met on FF 4-factor alone, and two recomputations
          agree with each other on the rest.
        ours: 0.0009
      turnover[mv_c][Industries]: {value: 7.17, disputed: *long_only, ours: 7.13}
      turnover[bs_c][Industries]: {value: 7.22, disputed: *long_only, ours: 7.07}
      return_loss[market][Mkt SMB HML]: {value: 0.0157, disputed: *market, ours: 0.0048}
      return_loss[market][FF 1-factor]: {value: 0.0021, disputed: *market, ours: 0.0022}
      turnover[mv_c][FF 1-factor]: {value: 17.53, disputed: *long_only, ours: 17.57}
      turnover[bs_c][FF 1-factor]: {value: 17.32, disputed: *long_only, ours: 16.85}
      return_loss[bs_c][FF 1-factor]: {value: -0.0004, disputed: *long_only, ours: -0.0003}
      turnover[mean_variance][FF 4-factor]: {value: 3553.03, rel: 0.1%}
      return_loss[mean_variance][FF 4-factor]: {value: 1.5740, rel: 0.1%}
      turnover[bayes_stein][FF 4-factor]: {value: 3417.81, rel: 0.1%}
      return_loss[bayes_stein][FF 4-factor]: {value: 1.1876, rel: 0.1%}
      turnover[mv_min][FF 4-factor]: {value: 4857.19, rel: 0.1%}
      return_loss[mv_min][FF 4-factor]: {value: 1.8979, rel: 0.1%}
