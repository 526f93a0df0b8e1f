tier: restricted
code: []
data:
  test_data:
    path: petersen/test_data.txt
    sha256: 04265f681d39ee8cf775fa9d1d289379a2954868fb38b563da93a0af229b65d3
    obtain: >-
      Mitchell Petersen publishes the file at
      https://www.kellogg.northwestern.edu/faculty/petersen/htm/papers/se/test_data.txt.
      The checksum is that of the copy in statsmodels 0.15.0, which has not been compared
      with his. Save it as petersen/test_data.txt in a data directory.
cases:
  - name: petersen2009-fama-macbeth
    source: >-
      Petersen (2009), Review of Financial Studies 22, test data
      (second-hand: read in another project's documentation)
    notes: >-
      The standard error is Newey-West with 3 lags, Bartlett weights and no small-sample correction.
      Bands are as printed.
    run: repro.studies.petersen:fama_macbeth
    params: {lags: 3}
    expect:
      value: 1.035586
      std_error: 0.025883
    invariants:
      - dropped_periods == 0

  - name: petersen2009-clustered
    source: >-
      Petersen (2009), Review of Financial Studies 22, test data (second-hand: Zeileis, Köll and
      Graham, Various Versatile Variances, the vignette of the R package sandwich 3.1-1)
    notes: >-
      Standard errors of the pooled regression. Those by firm and year add the two scaled one-way
      variances and subtract the unscaled HC0. Driscoll-Kraay has 1 lag and is not scaled. Bands are
      as printed.
    run: repro.studies.petersen:clustered
    params: {lags: 1}
    tables:
      - text: |
          term,  firm,     firm_unadjusted, firm_and_year, driscoll_kraay
          const, 0.067013, 0.066939,        0.065066,      0.024357
          x,     0.050596, 0.050540,        0.053561,      0.028163
