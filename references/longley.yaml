source: >-
  NIST Statistical Reference Datasets, Longley, certified values (second-hand; the 16
  public-domain rows of Longley (1967) as statsmodels ships them)
notes: >-
  The coefficients' band is one part in a billion: a stable solver comes within 1e-11, and the normal
  equations miss by 4e-8. The other values keep 14 digits, and are held to 11.
run: repro.studies.longley:coefficients
params:
  columns: [TOTEMP, GNPDEFL, GNP, UNEMP, ARMED, POP, YEAR]
  rows:
    - [60323, 83, 234289, 2356, 1590, 107608, 1947]
    - [61122, 88.5, 259426, 2325, 1456, 108632, 1948]
    - [60171, 88.2, 258054, 3682, 1616, 109773, 1949]
    - [61187, 89.5, 284599, 3351, 1650, 110929, 1950]
    - [63221, 96.2, 328975, 2099, 3099, 112075, 1951]
    - [63639, 98.1, 346999, 1932, 3594, 113270, 1952]
    - [64989, 99, 365385, 1870, 3547, 115094, 1953]
    - [63761, 100, 363112, 3578, 3350, 116219, 1954]
    - [66019, 101.2, 397469, 2904, 3048, 117388, 1955]
    - [67857, 104.6, 419180, 2822, 2857, 118734, 1956]
    - [68169, 108.4, 442769, 2936, 2798, 120445, 1957]
    - [66513, 110.8, 444546, 4681, 2637, 121950, 1958]
    - [68655, 112.6, 482704, 3813, 2552, 123366, 1959]
    - [69564, 114.2, 502601, 3931, 2514, 125368, 1960]
    - [69331, 115.7, 518173, 4806, 2572, 127852, 1961]
    - [70551, 116.9, 554894, 4007, 2827, 130081, 1962]
expect:
  intercept: {value: -3482258.63459582, digits: 9}
  GNPDEFL: {value: 15.0618722713733, digits: 9}
  GNP: {value: -0.0358191792925910, digits: 9}
  UNEMP: {value: -2.02022980381683, digits: 9}
  ARMED: {value: -1.03322686717359, digits: 9}
  POP: {value: -0.0511041056535807, digits: 9}
  YEAR: {value: 1829.15146461355, digits: 9}
  sd[intercept]: {value: 890420.383607373, digits: 11}
  sd[GNPDEFL]: {value: 84.9149257747669, digits: 11}
  sd[GNP]: {value: 0.334910077722432E-01, digits: 11}
  sd[UNEMP]: {value: 0.488399681651699, digits: 11}
  sd[ARMED]: {value: 0.214274163161675, digits: 11}
  sd[POP]: {value: 0.226073200069370, digits: 11}
  sd[YEAR]: {value: 455.478499142212, digits: 11}
  residual_sd: {value: 304.854073561965, digits: 11}
  r2: {value: 0.995479004577296, digits: 11}
  ss_regression: {value: 184172401.944494, digits: 11}
  ms_regression: {value: 30695400.3240823, digits: 11}
  ss_residual: {value: 836424.055505915, digits: 11}
  ms_residual: {value: 92936.0061673238, digits: 11}
  F: {value: 330.285339234588, digits: 11}
