params: {start: "1963-07", end: "2013-12"}
protocol: in_sample
tier: restricted
code: []
data:
  factors:
    path: french/F-F_Research_Data_5_Factors_2x3.csv
    url: https://mba.tuck.dartmouth.edu/pages/faculty/ken.french/ftp/F-F_Research_Data_5_Factors_2x3_CSV.zip
cases:
  - name: ff2015-table4
    source: Fama and French (2015), Journal of Financial Economics 116, Table 4, 2x3 factors
    notes: >-
      French revises the history with each CRSP release, and any vintage must pass, so no sha256 is
      set. Each band is the largest miss seen in four vintages (0.021, 0.123 and 0.18), rounded up.
    run: repro.studies.fama_french:table4
    tables:
      - text: |
          statistic, Mkt-RF, SMB,  HML,  RMW,  CMA
          mean,      0.50,   0.29, 0.37, 0.25, 0.33
          sd,        4.49,   3.07, 2.88, 2.14, 2.01
          t,         2.74,   2.31, 3.20, 2.92, 4.07
        transpose: true
        bands: {mean: {abs: 0.025}, sd: {abs: 0.13}, t: {abs: 0.2}}

  - name: ff2015-table5
    source: Fama and French (2015), Journal of Financial Economics 116, Table 5 panel A
    notes: >-
      The 25 size and book-to-market portfolios; each model also has Mkt-RF and SMB. The bands come
      from the spread across vintages from 2018 to 2025. GRS moves by 3%, and by 4% for HML RMW,
      which runs from 3.20 to 3.33 and so up to 6.4% above the paper. The mean absolute intercept
      misses by up to 0.006.
    run: repro.studies.fama_french:table5
    params:
      models: [HML, HML RMW, HML CMA, RMW CMA, HML RMW CMA]
    data:
      portfolios:
        path: french/25_Portfolios_5x5.csv
        url: https://mba.tuck.dartmouth.edu/pages/faculty/ken.french/ftp/25_Portfolios_5x5_CSV.zip
    tables:
      - text: |
          model,       grs,  avg_abs_alpha
          HML,         3.62, 0.102
          HML RMW,     3.13, 0.095
          HML CMA,     3.52, 0.101
          RMW CMA,     2.84, 0.100
          HML RMW CMA, 2.84, 0.094
        bands: {grs: {rel: 3%}, avg_abs_alpha: {abs: 0.007}}
    expect:
      grs[HML RMW]: {value: 3.13, rel: 6.5%}
      grs[RMW CMA]:
        value: 2.84
        rel: 5%
        disputed: Every vintage from 2018 to 2025 gives 3.06 to 3.09.
        ours: {value: 3.08, rel: 3%}
      grs[HML RMW CMA]:
        value: 2.84
        rel: 5%
        disputed: Every vintage from 2018 to 2025 gives 3.07 to 3.13.
        ours: {value: 3.10, rel: 3%}
    invariants:
      - grs["HML RMW CMA"] < grs["HML"]
      - grs["HML RMW"] < grs["HML"]
