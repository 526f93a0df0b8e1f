run: repro.studies.nist:all_sets
data: {folder: data/nist}
cases:
  - name: nist-strd-linear
    source: NIST Statistical Reference Datasets, linear regression, certified values
    notes: >-
      Each set is a polynomial in raw powers of x. NoInt1 and NoInt2 have no intercept, so their R²
      and regression sum of squares are not centred. A band leaves at least 0.8 of a digit below the
      worst of 200 row orders, and is absolute where the certified value is 0. F is infinite for
      Wampler1 and Wampler2, and is left out. Longley is a case of its own.
    tables:
      - text: |
          quantity,      Norris
          B0,            -0.262323073774029
          B1,            1.00211681802045
          sd_B0,         0.232818234301152
          sd_B1,         0.429796848199937E-03
          residual_sd,   0.884796396144373
          r2,            0.999993745883712
          ss_regression, 4255954.13232369
          ms_regression, 4255954.13232369
          ss_residual,   26.6173985294224
          ms_residual,   0.782864662630069
          F,             5436385.54079785
        band: {digits: 11}
      - text: |
          quantity,      Pontius
          B0,            0.673565789473684E-03
          B1,            0.732059160401003E-06
          B2,            -0.316081871345029E-14
          sd_B0,         0.107938612033077E-03
          sd_B1,         0.157817399981659E-09
          sd_B2,         0.486652849992036E-16
          residual_sd,   0.205177424076185E-03
          r2,            0.999999900178537
          ss_regression, 15.6040343244198
          ms_regression, 7.80201716220991
          ss_residual,   0.155761768796992E-05
          ms_residual,   0.420977753505385E-07
          F,             185330865.995752
        band: {digits: 10}
      - text: |
          quantity,      NoInt1
          B1,            2.07438016528926
          sd_B1,         0.165289256198347E-01
          residual_sd,   3.56753034006338
          r2,            0.999365492298663
          ss_regression, 200457.727272727
          ms_regression, 200457.727272727
          ss_residual,   127.272727272727
          ms_residual,   12.7272727272727
          F,             15750.2500000000
        band: {digits: 13}
      - text: |
          quantity,      NoInt2
          B1,            0.727272727272727
          sd_B1,         0.420827318078432E-01
          residual_sd,   0.369274472937998
          r2,            0.993348115299335
          ss_regression, 40.7272727272727
          ms_regression, 40.7272727272727
          ss_residual,   0.272727272727273
          ms_residual,   0.136363636363636
          F,             298.6666666666667
        band: {digits: 13}
      - text: |
          quantity,      Filip
          B0,            -1467.48961422980
          B1,            -2772.17959193342
          B2,            -2316.37108160893
          B3,            -1127.97394098372
          B4,            -354.478233703349
          B5,            -75.1242017393757
          B6,            -10.8753180355343
          B7,            -1.06221498588947
          B8,            -0.670191154593408E-01
          B9,            -0.246781078275479E-02
          B10,           -0.402962525080404E-04
          sd_B0,         298.084530995537
          sd_B1,         559.779865474950
          sd_B2,         466.477572127796
          sd_B3,         227.204274477751
          sd_B4,         71.6478660875927
          sd_B5,         15.2897178747400
          sd_B6,         2.23691159816033
          sd_B7,         0.221624321934227
          sd_B8,         0.142363763154724E-01
          sd_B9,         0.535617408889821E-03
          sd_B10,        0.896632837373868E-05
          residual_sd,   0.334801051324544E-02
          r2,            0.996727416185620
          ss_regression, 0.242391619837339
          ms_regression, 0.242391619837339E-01
          ss_residual,   0.795851382172941E-03
          ms_residual,   0.112091743968020E-04
          F,             2162.43954511489
        band: {digits: 6}
      - text: |
          quantity,      Wampler1
          B0,            1.00000000000000
          B1,            1.00000000000000
          B2,            1.00000000000000
          B3,            1.00000000000000
          B4,            1.00000000000000
          B5,            1.00000000000000
          r2,            1.00000000000000
          ss_regression, 18814317208116.7
          ms_regression, 3762863441623.33
        band: {digits: 8}
      - text: |
          quantity,      Wampler2
          B0,            1.00000000000000
          B1,            0.100000000000000
          B2,            0.100000000000000E-01
          B3,            0.100000000000000E-02
          B4,            0.100000000000000E-03
          B5,            0.100000000000000E-04
          r2,            1.00000000000000
          ss_regression, 6602.91858365167
          ms_regression, 1320.58371673033
        band: {digits: 11}
      - text: |
          quantity,      Wampler3
          B0,            1.00000000000000
          B1,            1.00000000000000
          B2,            1.00000000000000
          B3,            1.00000000000000
          B4,            1.00000000000000
          B5,            1.00000000000000
          sd_B0,         2152.32624678170
          sd_B1,         2363.55173469681
          sd_B2,         779.343524331583
          sd_B3,         101.475507550350
          sd_B4,         5.64566512170752
          sd_B5,         0.112324854679312
          residual_sd,   2360.14502379268
          r2,            0.999995559025820
          ss_regression, 18814317208116.7
          ms_regression, 3762863441623.33
          ss_residual,   83554268.0000000
          ms_residual,   5570284.53333333
          F,             675524.458240122
        band: {digits: 8}
      - text: |
          quantity,      Wampler4
          B0,            1.00000000000000
          B1,            1.00000000000000
          B2,            1.00000000000000
          B3,            1.00000000000000
          B4,            1.00000000000000
          B5,            1.00000000000000
          sd_B0,         215232.624678170
          sd_B1,         236355.173469681
          sd_B2,         77934.3524331583
          sd_B3,         10147.5507550350
          sd_B4,         564.566512170752
          sd_B5,         11.2324854679312
          residual_sd,   236014.502379268
          r2,            0.957478440825662
          ss_regression, 18814317208116.7
          ms_regression, 3762863441623.33
          ss_residual,   835542680000.000
          ms_residual,   55702845333.3333
          F,             67.5524458240122
        band: {digits: 6}
      - text: |
          quantity,      Wampler5
          B0,            1.00000000000000
          B1,            1.00000000000000
          B2,            1.00000000000000
          B3,            1.00000000000000
          B4,            1.00000000000000
          B5,            1.00000000000000
          sd_B0,         21523262.4678170
          sd_B1,         23635517.3469681
          sd_B2,         7793435.24331583
          sd_B3,         1014755.07550350
          sd_B4,         56456.6512170752
          sd_B5,         1123.24854679312
          residual_sd,   23601450.2379268
          r2,            0.224668921574940E-02
          ss_regression, 18814317208116.7
          ms_regression, 3762863441623.33
          ss_residual,   0.835542680000000E+16
          ms_residual,   557028453333333.
          F,             6.7552445824012241E-03
        band: {digits: 4}
    expect:
      Wampler1[sd_B0]: {value: 0, digits: 8}
      Wampler1[sd_B1]: {value: 0, digits: 8}
      Wampler1[sd_B2]: {value: 0, digits: 8}
      Wampler1[sd_B3]: {value: 0, digits: 8}
      Wampler1[sd_B4]: {value: 0, digits: 8}
      Wampler1[sd_B5]: {value: 0, digits: 8}
      Wampler1[residual_sd]: {value: 0, digits: 8}
      Wampler1[ss_residual]: {value: 0, digits: 8}
      Wampler1[ms_residual]: {value: 0, digits: 8}
      Wampler2[sd_B0]: {value: 0, digits: 11}
      Wampler2[sd_B1]: {value: 0, digits: 11}
      Wampler2[sd_B2]: {value: 0, digits: 11}
      Wampler2[sd_B3]: {value: 0, digits: 11}
      Wampler2[sd_B4]: {value: 0, digits: 11}
      Wampler2[sd_B5]: {value: 0, digits: 11}
      Wampler2[residual_sd]: {value: 0, digits: 11}
      Wampler2[ss_residual]: {value: 0, digits: 11}
      Wampler2[ms_residual]: {value: 0, digits: 11}

  - name: nist-strd-anova
    source: NIST Statistical Reference Datasets, analysis of variance, certified values
    notes: >-
      A regression on group indicators. The nine SmLs sets are generated by their rule. Each band
      leaves about a digit below what a stable solver reaches. SmLs07 to SmLs09 keep only four
      digits, because a double cannot hold 1000000000000.4.
    tables:
      - text: |
          quantity,    AtmWtAg
          ss_between,  3.63834187500000E-09
          ms_between,  3.63834187500000E-09
          ss_within,   1.04951729166667E-08
          ms_within,   2.28155932971014E-10
          F,           1.59467335677930E+01
          r2,          2.57426544538321E-01
          residual_sd, 1.51048314446410E-05
        band: {digits: 9}
      - text: |
          quantity,    SiRstv
          ss_between,  5.11462616000000E-02
          ms_between,  1.27865654000000E-02
          ss_within,   2.16636560000000E-01
          ms_within,   1.08318280000000E-02
          F,           1.18046237440255E+00
          r2,          1.90999039051129E-01
          residual_sd, 1.04076068334656E-01
        band: {digits: 12}
      - text: |
          quantity,    SmLs01
          ss_between,  1.68000000000000E+00
          ms_between,  2.10000000000000E-01
          ss_within,   1.80000000000000E+00
          ms_within,   1.00000000000000E-02
          F,           2.10000000000000E+01
          r2,          4.82758620689655E-01
          residual_sd, 1.00000000000000E-01
        band: {digits: 12}
      - text: |
          quantity,    SmLs02
          ss_between,  1.60800000000000E+01
          ms_between,  2.01000000000000E+00
          ss_within,   1.80000000000000E+01
          ms_within,   1.00000000000000E-02
          F,           2.01000000000000E+02
          r2,          4.71830985915493E-01
          residual_sd, 1.00000000000000E-01
        band: {digits: 12}
      - text: |
          quantity,    SmLs03
          ss_between,  1.60080000000000E+02
          ms_between,  2.00100000000000E+01
          ss_within,   1.80000000000000E+02
          ms_within,   1.00000000000000E-02
          F,           2.00100000000000E+03
          r2,          4.70712773465067E-01
          residual_sd, 1.00000000000000E-01
        band: {digits: 12}
      - text: |
          quantity,    SmLs04
          ss_between,  1.68000000000000E+00
          ms_between,  2.10000000000000E-01
          ss_within,   1.80000000000000E+00
          ms_within,   1.00000000000000E-02
          F,           2.10000000000000E+01
          r2,          4.82758620689655E-01
          residual_sd, 1.00000000000000E-01
        band: {digits: 9}
      - text: |
          quantity,    SmLs05
          ss_between,  1.60800000000000E+01
          ms_between,  2.01000000000000E+00
          ss_within,   1.80000000000000E+01
          ms_within,   1.00000000000000E-02
          F,           2.01000000000000E+02
          r2,          4.71830985915493E-01
          residual_sd, 1.00000000000000E-01
        band: {digits: 9}
      - text: |
          quantity,    SmLs06
          ss_between,  1.60080000000000E+02
          ms_between,  2.00100000000000E+01
          ss_within,   1.80000000000000E+02
          ms_within,   1.00000000000000E-02
          F,           2.00100000000000E+03
          r2,          4.70712773465067E-01
          residual_sd, 1.00000000000000E-01
        band: {digits: 9}
      - text: |
          quantity,    SmLs07
          ss_between,  1.68000000000000E+00
          ms_between,  2.10000000000000E-01
          ss_within,   1.80000000000000E+00
          ms_within,   1.00000000000000E-02
          F,           2.10000000000000E+01
          r2,          4.82758620689655E-01
          residual_sd, 1.00000000000000E-01
        band: {digits: 3}
      - text: |
          quantity,    SmLs08
          ss_between,  1.60800000000000E+01
          ms_between,  2.01000000000000E+00
          ss_within,   1.80000000000000E+01
          ms_within,   1.00000000000000E-02
          F,           2.01000000000000E+02
          r2,          4.71830985915493E-01
          residual_sd, 1.00000000000000E-01
        band: {digits: 3}
      - text: |
          quantity,    SmLs09
          ss_between,  1.60080000000000E+02
          ms_between,  2.00100000000000E+01
          ss_within,   1.80000000000000E+02
          ms_within,   1.00000000000000E-02
          F,           2.00100000000000E+03
          r2,          4.70712773465067E-01
          residual_sd, 1.00000000000000E-01
        band: {digits: 3}

  - name: nist-strd-univariate
    source: NIST Statistical Reference Datasets, univariate summary statistics, certified values
    notes: >-
      The mean, the standard deviation (ddof 1) and the autocorrelation at lag 1. NumAcc2 to NumAcc4
      are generated by their rule. Each band leaves a digit or more below what doubles reach.
    tables:
      - text: |
          quantity, Lew
          mean,     -177.435000000000
          sd,       277.332168044316
          r1,       -0.307304800605679
        band: {digits: 12}
      - text: |
          quantity, Lottery
          mean,     518.958715596330
          sd,       291.699727470969
          r1,       -0.120948622967393
        band: {digits: 12}
      - text: |
          quantity, Mavro
          mean,     2.00185600000000
          sd,       0.000429123454003053
          r1,       0.937989183438248
        band: {digits: 12}
      - text: |
          quantity, Michelso
          mean,     299.852400000000
          sd,       0.0790105478190518
          r1,       0.535199668621283
        band: {digits: 12}
      - text: |
          quantity, NumAcc1
          mean,     10000002
          sd,       1
          r1,       -0.5
        band: {digits: 12}
      - text: |
          quantity, NumAcc2
          mean,     1.2
          sd,       0.1
          r1,       -0.999
        band: {digits: 12}
      - text: |
          quantity, NumAcc3
          mean,     1000000.2
          sd,       0.1
          r1,       -0.999
        band: {digits: 7}
      - text: |
          quantity, NumAcc4
          mean,     10000000.2
          sd,       0.1
          r1,       -0.999
        band: {digits: 7}
      - text: |
          quantity, PiDigits
          mean,     4.53480000000000
          sd,       2.86733906028871
          r1,       -0.00355099287237972
        band: {digits: 12}
