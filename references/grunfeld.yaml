run: repro.studies.grunfeld:estimators
data: {firms: data/grunfeld-firms.csv}
cases:
  - name: grunfeld-panel-estimators
    source: >-
      Baltagi, Econometric Analysis of Panel Data, Table 2.1 (second-hand: the vignette of the R
      package plm 2.6-6)
    notes: >-
      Investment on value and capital, for 10 firms and 20 years. The random effects are Swamy and
      Arora's. Bands are as printed.
    tables:
      - text: |
          quantity,   pooled,  between, within,  random
          value,      0.11556, 0.13465, 0.11012, 0.10978
          se_value,   0.00584, 0.02875, 0.01186, 0.01049
          capital,    0.23068, 0.03203, 0.31007, 0.30811
          se_capital, 0.02548, 0.19094, 0.01735, 0.01718
          r2,         0.81241, 0.85777, 0.76676, 0.76950
          adj_r2,     0.81050, 0.81713, 0.75311, 0.76716
    expect:
      random[sd_idiosyncratic]: 52.76797
      random[sd_firm]: 84.20095

  - name: grunfeld-fama-macbeth
    source: >-
      Output of Stata's asreg, in a post of 10 December 2017 on fintechprofessor.com (a peer's
      output, not a publication)
    notes: >-
      A regression for each year, plain errors, and 95% limits on 19 degrees of freedom. Bands are as
      printed, except that the slope on capital, which misses by 5.1e-8, has one printed unit.
    expect:
      fama_macbeth[value]: 0.1306047
      fama_macbeth[se_value]: 0.0093422
      fama_macbeth[t_value]: 13.98
      fama_macbeth[capital]: {value: 0.0729575, abs: 1e-7}
      fama_macbeth[se_capital]: 0.0277398
      fama_macbeth[mean_r2]: 0.8369
      fama_macbeth[low_value]: 0.1110512
      fama_macbeth[high_value]: 0.1501581
