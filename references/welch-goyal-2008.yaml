source: Welch and Goyal (2008), Review of Financial Studies 21, Table 1
notes: >-
  Each R2 is in percent and adjusted for one slope. delta_rmse is 100 times the historical mean's
  RMSE less the model's, and is held to its printed digits. The premium is built from Index and
  D12, since the workbook's CRSP column does not give the table. The R2 bands are the largest gaps
  that an independent recomputation from this workbook found: 0.03, and 0.1 for forecasts from
  1965. They are wider than the printed digits, which 34 of the 47 meet, and far narrower than
  later revisions of the data, which move the oos_r2 of ik from -1.77 to 0.04.
tier: restricted
code: []
data:
  workbook:
    path: goyal/PredictorData.xls
    sha256: 6ebaa7ed0e4a11275baaff1af2e6ae8ed5e988b1ae193bc36f68610ce1639e6b
    obtain: >-
      From Amit Goyal's home page, take the paper's original data, which end in 2005. The updated
      workbooks hold revised values.
params:
  end: 2005
  start:
    dfy: 1919
    infl: 1919
    svar: 1885
    de: 1872
    lty: 1919
    tms: 1920
    tbl: 1920
    dfr: 1926
    dp: 1872
    dy: 1872
    ltr: 1926
    ep: 1872
    b/m: 1921
    ik: 1947
    ntis: 1927
    eqis: 1927
cases:
  - name: welch-goyal-2008-in-sample
    run: repro.studies.welch_goyal:in_sample
    protocol: in_sample
    tables:
      - text: |
          predictor, is_r2
          dfy,       -1.18
          infl,      -1.00
          svar,      -0.76
          de,        -0.75
          lty,       -0.63
          tms,        0.16
          tbl,        0.34
          dfr,        0.40
          dp,         0.49
          dy,         0.91
          ltr,        0.99
          ep,         1.08
          b/m,        3.20
          ik,         6.63
          ntis,       8.15
          eqis,       9.15
        band: {abs: 0.03}
  - name: welch-goyal-2008-out-of-sample
    run: repro.studies.welch_goyal:out_of_sample
    protocol: walk_forward
    tables:
      - text: |
          predictor, oos_r2, delta_rmse, oos_r2_1965
          dfy,        -3.29,      -0.14,       -4.15
          infl,       -4.07,      -0.20,       -3.56
          svar,      -27.14,      -2.33,       -2.44
          de,         -4.33,      -0.31,       -4.99
          lty,        -7.72,      -0.47,      -12.57
          tms,        -2.42,      -0.07,       -2.96
          tbl,        -3.37,      -0.14,       -4.90
          dfr,        -2.16,      -0.03,       -2.82
          dp,         -2.06,      -0.11,       -3.69
          dy,         -1.93,      -0.10,       -6.68
          ltr,       -11.79,      -0.76,      -18.38
          ep,         -1.78,      -0.08,       -1.10
          b/m,        -1.72,      -0.01,      -12.71
          ik,         -1.77,       0.07,
          ntis,       -5.07,      -0.26,       -6.79
          eqis,        2.04,       0.30,       -1.00
        bands: {oos_r2: {abs: 0.03}, oos_r2_1965: {abs: 0.1}}
