source: Lewellen, Nagel and Shanken (2010), Journal of Financial Economics 96, Table 1
notes: >-
  French revises his files, and the paper's vintage is not to be had. Across later vintages the
  CAPM gives -0.028 to -0.022 and the three factors 0.793 to 0.812, always above the printed 0.78.
  Each band is the largest miss across those vintages, 0.008 and 0.032, plus 0.005 for the
  printed rounding.
run: repro.studies.lewellen_nagel_shanken:table1
params:
  start: 1963
  end: 2004
  models:
    CAPM: [Mkt-RF]
    Fama-French: [Mkt-RF, SMB, HML]
protocol: in_sample
tier: restricted
code: []
data:
  factors:
    path: french/F-F_Research_Data_Factors.csv
    url: https://mba.tuck.dartmouth.edu/pages/faculty/ken.french/ftp/F-F_Research_Data_Factors_CSV.zip
  portfolios:
    path: french/25_Portfolios_5x5.csv
    url: https://mba.tuck.dartmouth.edu/pages/faculty/ken.french/ftp/25_Portfolios_5x5_CSV.zip
expect:
  quarters: 168
  adjusted_r2[CAPM]: {value: -0.03, abs: 0.013}
  adjusted_r2[Fama-French]: {value: 0.78, abs: 0.037}
