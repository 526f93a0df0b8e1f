name: mankiw-romer-weil-1992
source: Mankiw, Romer and Weil (1992), Quarterly Journal of Economics 107, Tables I to VI
notes: >-
  A name is table[sample][quantity]. s, n and h are the logs of the investment share, of population
  growth plus 0.05 and of schooling; y60 is log income in 1960; see is the residual SD; p tests the
  restriction. The data are those of the paper's appendix, which rounds the three rates to 0.1. So a
  band is half a printed unit plus three SDs of the change when those rates are jittered uniformly
  by 0.05 (150 draws), or one printed unit where the rates do not enter. `ours` is the delta
  method's figure from an independent computation.
run: repro.studies.mankiw_romer_weil:tables
data: {countries: data/mankiw-romer-weil-countries.csv}
expect:
  I[non-oil][const]: {value: 5.48, abs: 0.18}
  I[non-oil][se_const]: {value: 1.59, abs: 0.022}
  I[non-oil][s]: {value: 1.42, abs: 0.013}
  I[non-oil][se_s]: {value: 0.14, abs: 0.0057}
  I[non-oil][n]: {value: -1.97, abs: 0.069}
  I[non-oil][se_n]: {value: 0.56, abs: 0.011}
  I[non-oil][adj_r2]: {value: 0.59, abs: 0.0081}
  I[non-oil][see]: {value: 0.69, abs: 0.0077}

  I[intermediate][const]: {value: 5.36, abs: 0.17}
  I[intermediate][se_const]: {value: 1.55, abs: 0.023}
  I[intermediate][s]: {value: 1.31, abs: 0.015}
  I[intermediate][se_s]: {value: 0.17, abs: 0.0061}
  I[intermediate][n]: {value: -2.01, abs: 0.061}
  I[intermediate][se_n]: {value: 0.53, abs: 0.011}
  I[intermediate][adj_r2]: {value: 0.59, abs: 0.0088}
  I[intermediate][see]: {value: 0.61, abs: 0.0078}

  I[oecd][const]: {value: 7.97, abs: 0.39}
  I[oecd][se_const]: {value: 2.48, abs: 0.079}
  I[oecd][s]: {value: 0.50, abs: 0.021}
  I[oecd][se_s]: {value: 0.43, abs: 0.0089}
  I[oecd][n]: {value: -0.76, abs: 0.14}
  I[oecd][se_n]: {value: 0.84, abs: 0.031}
  I[oecd][adj_r2]: {value: 0.01, abs: 0.019, why: The printed value is one unit from zero.}
  I[oecd][see]: {value: 0.38, abs: 0.0077}

  I restricted[non-oil][const]: {value: 6.87, abs: 0.0097}
  I restricted[non-oil][se_const]: {value: 0.12, abs: 0.0054}
  I restricted[non-oil][s-n]: {value: 1.48, abs: 0.01}
  I restricted[non-oil][se_s-n]: {value: 0.12, abs: 0.0055}
  I restricted[non-oil][adj_r2]: {value: 0.59, abs: 0.0074}
  I restricted[non-oil][see]: {value: 0.69, abs: 0.007}
  I restricted[non-oil][p]: {value: 0.38, abs: 0.063}
  I restricted[non-oil][alpha]: {value: 0.60, abs: 0.0058}
  I restricted[non-oil][se_alpha]: {value: 0.02, abs: 0.0051}

  I restricted[intermediate][const]: {value: 7.10, abs: 0.011}
  I restricted[intermediate][se_const]: {value: 0.15, abs: 0.0056}
  I restricted[intermediate][s-n]: {value: 1.43, abs: 0.011}
  I restricted[intermediate][se_s-n]: {value: 0.14, abs: 0.0057}
  I restricted[intermediate][adj_r2]: {value: 0.59, abs: 0.0078}
  I restricted[intermediate][see]: {value: 0.61, abs: 0.0071}
  I restricted[intermediate][p]: {value: 0.26, abs: 0.047}
  I restricted[intermediate][alpha]: {value: 0.59, abs: 0.006}
  I restricted[intermediate][se_alpha]: {value: 0.02, abs: 0.0051}

  I restricted[oecd][const]: {value: 8.62, abs: 0.046}
  I restricted[oecd][se_const]: {value: 0.53, abs: 0.013}
  I restricted[oecd][s-n]: {value: 0.56, abs: 0.033}
  I restricted[oecd][se_s-n]: {value: 0.36, abs: 0.01}
  I restricted[oecd][adj_r2]: {value: 0.06, abs: 0.015}
  I restricted[oecd][see]: {value: 0.37, abs: 0.007}
  I restricted[oecd][p]: {value: 0.79, abs: 0.11}
  I restricted[oecd][alpha]: {value: 0.36, abs: 0.017}
  I restricted[oecd][se_alpha]: {value: 0.15, abs: 0.011}

  II[non-oil][const]: {value: 6.89, abs: 0.18}
  II[non-oil][se_const]: {value: 1.17, abs: 0.02}
  II[non-oil][s]: {value: 0.69, abs: 0.019}
  II[non-oil][se_s]: {value: 0.13, abs: 0.0065}
  II[non-oil][n]: {value: -1.73, abs: 0.062}
  II[non-oil][se_n]: {value: 0.41, abs: 0.011}
  II[non-oil][h]: {value: 0.66, abs: 0.021}
  II[non-oil][se_h]: {value: 0.07, abs: 0.0063}
  II[non-oil][adj_r2]: {value: 0.78, abs: 0.0087}
  II[non-oil][see]: {value: 0.51, abs: 0.0092}

  II[intermediate][const]: {value: 7.81, abs: 0.14}
  II[intermediate][se_const]: {value: 1.19, abs: 0.021}
  II[intermediate][s]: {value: 0.70, abs: 0.022}
  II[intermediate][se_s]: {value: 0.15, abs: 0.0063}
  II[intermediate][n]: {value: -1.50, abs: 0.05}
  II[intermediate][se_n]: {value: 0.40, abs: 0.01}
  II[intermediate][h]: {value: 0.73, abs: 0.022}
  II[intermediate][se_h]: {value: 0.10, abs: 0.0069}
  II[intermediate][adj_r2]: {value: 0.77, abs: 0.0079}
  II[intermediate][see]: {value: 0.45, abs: 0.0079}

  II[oecd][const]: {value: 8.63, abs: 0.34}
  II[oecd][se_const]: {value: 2.19, abs: 0.073}
  II[oecd][s]: {value: 0.28, abs: 0.028}
  II[oecd][se_s]: {value: 0.39, abs: 0.011}
  II[oecd][n]: {value: -1.07, abs: 0.12}
  II[oecd][se_n]: {value: 0.75, abs: 0.028}
  II[oecd][h]: {value: 0.76, abs: 0.028}
  II[oecd][se_h]: {value: 0.29, abs: 0.011}
  II[oecd][adj_r2]: {value: 0.24, abs: 0.025}
  II[oecd][see]: {value: 0.33, abs: 0.0094}

  II restricted[non-oil][const]: {value: 7.86, abs: 0.022}
  II restricted[non-oil][se_const]: {value: 0.14, abs: 0.0066}
  II restricted[non-oil][s-n]: {value: 0.73, abs: 0.02}
  II restricted[non-oil][se_s-n]: {value: 0.12, abs: 0.0064}
  II restricted[non-oil][h-n]: {value: 0.67, abs: 0.021}
  II restricted[non-oil][se_h-n]: {value: 0.07, abs: 0.0062}
  II restricted[non-oil][adj_r2]: {value: 0.78, abs: 0.0087}
  II restricted[non-oil][see]: {value: 0.51, abs: 0.0092}
  II restricted[non-oil][p]: {value: 0.41, abs: 0.081}
  II restricted[non-oil][alpha]: {value: 0.31, abs: 0.011}
  II restricted[non-oil][se_alpha]: {value: 0.04, abs: 0.0057}
  II restricted[non-oil][beta]: {value: 0.28, abs: 0.011}
  II restricted[non-oil][se_beta]: {value: 0.03, abs: 0.0056}

  II restricted[intermediate][const]: {value: 7.97, abs: 0.023}
  II restricted[intermediate][se_const]: {value: 0.15, abs: 0.0066}
  II restricted[intermediate][s-n]: {value: 0.71, abs: 0.021}
  II restricted[intermediate][se_s-n]: {value: 0.14, abs: 0.0064}
  II restricted[intermediate][h-n]: {value: 0.74, abs: 0.022}
  II restricted[intermediate][se_h-n]: {value: 0.09, abs: 0.0069}
  II restricted[intermediate][adj_r2]: {value: 0.77, abs: 0.0078}
  II restricted[intermediate][see]: {value: 0.45, abs: 0.0078}
  II restricted[intermediate][p]: {value: 0.89, abs: 0.095}
  II restricted[intermediate][alpha]: {value: 0.29, abs: 0.012}
  II restricted[intermediate][se_alpha]: {value: 0.05, abs: 0.0057}
  II restricted[intermediate][beta]: {value: 0.30, abs: 0.012}
  II restricted[intermediate][se_beta]: {value: 0.04, abs: 0.0058}

  II restricted[oecd][const]: {value: 8.71, abs: 0.044}
  II restricted[oecd][se_const]: {value: 0.47, abs: 0.013}
  II restricted[oecd][s-n]: {value: 0.29, abs: 0.032}
  II restricted[oecd][se_s-n]: {value: 0.33, abs: 0.011}
  II restricted[oecd][h-n]: {value: 0.76, abs: 0.028}
  II restricted[oecd][se_h-n]: {value: 0.28, abs: 0.011}
  II restricted[oecd][adj_r2]: {value: 0.28, abs: 0.024}
  II restricted[oecd][see]: {value: 0.32, abs: 0.0092}
  II restricted[oecd][p]: {value: 0.97, abs: 0.091}
  II restricted[oecd][alpha]: {value: 0.14, abs: 0.016}
  II restricted[oecd][se_alpha]: {value: 0.15, abs: 0.0096}
  II restricted[oecd][beta]: {value: 0.37, abs: 0.014}
  II restricted[oecd][se_beta]: {value: 0.12, abs: 0.0084}

  III[non-oil][const]: {value: -0.266, abs: 0.001}
  III[non-oil][se_const]: {value: 0.380, abs: 0.001}
  III[non-oil][y60]: {value: 0.0943, abs: 0.0001}
  III[non-oil][se_y60]: {value: 0.0496, abs: 0.0001}
  III[non-oil][adj_r2]: {value: 0.03, abs: 0.01}
  III[non-oil][see]: {value: 0.44, abs: 0.01}
  III[non-oil][lambda]: {value: -0.00360, abs: 0.00001}
  III[non-oil][se_lambda]:
    value: 0.00219
    abs: 0.00001
    disputed: &sign_slip >-
      The delta method gives se(b) / (25 (1 + b)), for the slope b on y60. All 12 printed errors of
      lambda equal se(b) / (25 (1 - b)), which suggests a slip of sign.
    ours: {value: 0.001814, abs: 0.0000005}

  III[intermediate][const]: {value: 0.587, abs: 0.001}
  III[intermediate][se_const]: {value: 0.433, abs: 0.001}
  III[intermediate][y60]: {value: -0.00423, abs: 0.00001}
  III[intermediate][se_y60]: {value: 0.05484, abs: 0.00001}
  III[intermediate][adj_r2]: {value: -0.01, abs: 0.01, why: The printed value is one unit from zero.}
  III[intermediate][see]: {value: 0.41, abs: 0.01}
  III[intermediate][lambda]: {value: 0.00017, abs: 0.00001}
  III[intermediate][se_lambda]:
    value: 0.00218
    abs: 0.00001
    disputed: *sign_slip
    ours: {value: 0.002203, abs: 0.0000005}

  III[oecd][const]: {value: 3.69, abs: 0.01}
  III[oecd][se_const]: {value: 0.68, abs: 0.01}
  III[oecd][y60]: {value: -0.341, abs: 0.001}
  III[oecd][se_y60]: {value: 0.079, abs: 0.001}
  III[oecd][adj_r2]: {value: 0.46, abs: 0.01}
  III[oecd][see]: {value: 0.18, abs: 0.01}
  III[oecd][lambda]: {value: 0.0167, abs: 0.0001}
  III[oecd][se_lambda]:
    value: 0.0023
    abs: 0.0001
    disputed: *sign_slip
    ours: {value: 0.004767, abs: 0.0000005}

  IV[non-oil][const]: {value: 1.93, abs: 0.075}
  IV[non-oil][se_const]: {value: 0.83, abs: 0.012}
  IV[non-oil][y60]: {value: -0.141, abs: 0.0024}
  IV[non-oil][se_y60]: {value: 0.052, abs: 0.00072}
  IV[non-oil][s]: {value: 0.647, abs: 0.0029}
  IV[non-oil][se_s]: {value: 0.087, abs: 0.00075}
  IV[non-oil][n]: {value: -0.299, abs: 0.031}
  IV[non-oil][se_n]: {value: 0.304, abs: 0.0042}
  IV[non-oil][adj_r2]: {value: 0.38, abs: 0.0069}
  IV[non-oil][see]: {value: 0.35, abs: 0.0055}
  IV[non-oil][lambda]: {value: 0.00606, abs: 0.000094}
  IV[non-oil][se_lambda]:
    value: 0.00182
    abs: 0.000017
    disputed: *sign_slip
    ours: {value: 0.002422, abs: 0.0000005}

  IV[intermediate][const]: {value: 2.23, abs: 0.064}
  IV[intermediate][se_const]: {value: 0.86, abs: 0.013}
  IV[intermediate][y60]: {value: -0.228, abs: 0.0026}
  IV[intermediate][se_y60]: {value: 0.057, abs: 0.00078}
  IV[intermediate][s]: {value: 0.644, abs: 0.0033}
  IV[intermediate][se_s]: {value: 0.104, abs: 0.00088}
  IV[intermediate][n]: {value: -0.464, abs: 0.027}
  IV[intermediate][se_n]: {value: 0.307, abs: 0.0046}
  IV[intermediate][adj_r2]: {value: 0.35, abs: 0.0077}
  IV[intermediate][see]: {value: 0.33, abs: 0.0057}
  IV[intermediate][lambda]: {value: 0.0104, abs: 0.00016}
  IV[intermediate][se_lambda]:
    value: 0.0019
    abs: 0.000067
    disputed: *sign_slip
    ours: {value: 0.002966, abs: 0.0000005}

  IV[oecd][const]: {value: 2.19, abs: 0.17}
  IV[oecd][se_const]: {value: 1.17, abs: 0.039}
  IV[oecd][y60]: {value: -0.351, abs: 0.0056}
  IV[oecd][se_y60]: {value: 0.066, abs: 0.0017}
  IV[oecd][s]: {value: 0.392, abs: 0.014}
  IV[oecd][se_s]: {value: 0.176, abs: 0.0037}
  IV[oecd][n]: {value: -0.753, abs: 0.056}
  IV[oecd][se_n]: {value: 0.341, abs: 0.012}
  IV[oecd][adj_r2]: {value: 0.62, abs: 0.018}
  IV[oecd][see]: {value: 0.15, abs: 0.0077}
  IV[oecd][lambda]: {value: 0.0173, abs: 0.00037}
  IV[oecd][se_lambda]:
    value: 0.0019
    abs: 0.00013
    disputed: *sign_slip
    ours: {value: 0.004045, abs: 0.0000005}

  V[non-oil][const]: {value: 3.04, abs: 0.087}
  V[non-oil][se_const]: {value: 0.83, abs: 0.013}
  V[non-oil][y60]: {value: -0.289, abs: 0.0058}
  V[non-oil][se_y60]: {value: 0.062, abs: 0.001}
  V[non-oil][s]: {value: 0.524, abs: 0.0072}
  V[non-oil][se_s]: {value: 0.087, abs: 0.0011}
  V[non-oil][n]: {value: -0.505, abs: 0.032}
  V[non-oil][se_n]: {value: 0.288, abs: 0.0043}
  V[non-oil][h]: {value: 0.233, abs: 0.01}
  V[non-oil][se_h]: {value: 0.060, abs: 0.0017}
  V[non-oil][adj_r2]: {value: 0.46, abs: 0.01}
  V[non-oil][see]: {value: 0.33, abs: 0.0066}
  V[non-oil][lambda]: {value: 0.0137, abs: 0.00035}
  V[non-oil][se_lambda]:
    value: 0.0019
    abs: 0.000087
    disputed: *sign_slip
    ours: {value: 0.003461, abs: 0.0000005}

  V[intermediate][const]: {value: 3.69, abs: 0.066}
  V[intermediate][se_const]: {value: 0.91, abs: 0.013}
  V[intermediate][y60]: {value: -0.366, abs: 0.0041}
  V[intermediate][se_y60]: {value: 0.067, abs: 0.00093}
  V[intermediate][s]: {value: 0.538, abs: 0.0073}
  V[intermediate][se_s]: {value: 0.102, abs: 0.0011}
  V[intermediate][n]: {value: -0.551, abs: 0.027}
  V[intermediate][se_n]: {value: 0.288, abs: 0.0045}
  V[intermediate][h]: {value: 0.271, abs: 0.0091}
  V[intermediate][se_h]: {value: 0.081, abs: 0.0022}
  V[intermediate][adj_r2]: {value: 0.43, abs: 0.0091}
  V[intermediate][see]: {value: 0.30, abs: 0.0061}
  V[intermediate][lambda]: {value: 0.0182, abs: 0.00028}
  V[intermediate][se_lambda]:
    value: 0.0020
    abs: 0.000086
    disputed: *sign_slip
    ours: {value: 0.004254, abs: 0.0000005}

  V[oecd][const]: {value: 2.81, abs: 0.16}
  V[oecd][se_const]: {value: 1.19, abs: 0.04}
  V[oecd][y60]: {value: -0.398, abs: 0.0069}
  V[oecd][se_y60]: {value: 0.070, abs: 0.002}
  V[oecd][s]: {value: 0.335, abs: 0.016}
  V[oecd][se_s]: {value: 0.174, abs: 0.0043}
  V[oecd][n]: {value: -0.844, abs: 0.055}
  V[oecd][se_n]: {value: 0.334, abs: 0.013}
  V[oecd][h]: {value: 0.223, abs: 0.015}
  V[oecd][se_h]: {value: 0.144, abs: 0.0044}
  V[oecd][adj_r2]: {value: 0.65, abs: 0.02}
  V[oecd][see]: {value: 0.15, abs: 0.0081}
  V[oecd][lambda]: {value: 0.0203, abs: 0.00047}
  V[oecd][se_lambda]:
    value: 0.0020
    abs: 0.00017
    disputed: *sign_slip
    ours: {value: 0.004659, abs: 0.0000005}

  VI[non-oil][const]: {value: 2.46, abs: 0.049}
  VI[non-oil][se_const]: {value: 0.48, abs: 0.0094}
  VI[non-oil][y60]: {value: -0.299, abs: 0.0055}
  VI[non-oil][se_y60]: {value: 0.061, abs: 0.001}
  VI[non-oil][s-n]: {value: 0.500, abs: 0.0074}
  VI[non-oil][se_s-n]: {value: 0.082, abs: 0.0011}
  VI[non-oil][h-n]: {value: 0.238, abs: 0.0099}
  VI[non-oil][se_h-n]: {value: 0.060, abs: 0.0018}
  VI[non-oil][adj_r2]: {value: 0.46, abs: 0.011}
  VI[non-oil][see]: {value: 0.33, abs: 0.0068}
  VI[non-oil][p]: {value: 0.40, abs: 0.066}
  VI[non-oil][lambda]: {value: 0.0142, abs: 0.00034}
  VI[non-oil][se_lambda]:
    value: 0.0019
    abs: 0.000088
    disputed: *sign_slip
    ours: {value: 0.003442, abs: 0.0000005}
  VI[non-oil][alpha]: {value: 0.48, abs: 0.014}
  VI[non-oil][se_alpha]: {value: 0.07, abs: 0.0062}
  VI[non-oil][beta]: {value: 0.23, abs: 0.012}
  VI[non-oil][se_beta]: {value: 0.05, abs: 0.006}

  VI[intermediate][const]: {value: 3.09, abs: 0.037}
  VI[intermediate][se_const]: {value: 0.53, abs: 0.0084}
  VI[intermediate][y60]: {value: -0.372, abs: 0.0041}
  VI[intermediate][se_y60]: {value: 0.067, abs: 0.00091}
  VI[intermediate][s-n]: {value: 0.506, abs: 0.0073}
  VI[intermediate][se_s-n]: {value: 0.095, abs: 0.0012}
  VI[intermediate][h-n]: {value: 0.266, abs: 0.0092}
  VI[intermediate][se_h-n]: {value: 0.080, abs: 0.0022}
  VI[intermediate][adj_r2]: {value: 0.44, abs: 0.0098}
  VI[intermediate][see]: {value: 0.30, abs: 0.0063}
  VI[intermediate][p]: {value: 0.42, abs: 0.055}
  VI[intermediate][lambda]: {value: 0.0186, abs: 0.00028}
  VI[intermediate][se_lambda]:
    value: 0.0019
    abs: 0.000085
    disputed: *sign_slip
    ours: {value: 0.004261, abs: 0.0000005}
  VI[intermediate][alpha]: {value: 0.44, abs: 0.012}
  VI[intermediate][se_alpha]: {value: 0.07, abs: 0.0061}
  VI[intermediate][beta]: {value: 0.23, abs: 0.012}
  VI[intermediate][se_beta]: {value: 0.06, abs: 0.0061}

  VI[oecd][const]: {value: 3.55, abs: 0.049}
  VI[oecd][se_const]: {value: 0.63, abs: 0.016}
  VI[oecd][y60]: {value: -0.402, abs: 0.0056}
  VI[oecd][se_y60]: {value: 0.069, abs: 0.0017}
  VI[oecd][s-n]: {value: 0.396, abs: 0.013}
  VI[oecd][se_s-n]: {value: 0.152, abs: 0.0035}
  VI[oecd][h-n]: {value: 0.236, abs: 0.013}
  VI[oecd][se_h-n]: {value: 0.141, abs: 0.0038}
  VI[oecd][adj_r2]: {value: 0.66, abs: 0.016}
  VI[oecd][see]: {value: 0.15, abs: 0.0073}
  VI[oecd][p]: {value: 0.47, abs: 0.091}
  VI[oecd][lambda]: {value: 0.0206, abs: 0.00039}
  VI[oecd][se_lambda]:
    value: 0.0020
    abs: 0.00014
    disputed: *sign_slip
    ours: {value: 0.004629, abs: 0.0000005}
  VI[oecd][alpha]: {value: 0.38, abs: 0.015}
  VI[oecd][se_alpha]: {value: 0.13, abs: 0.0092}
  VI[oecd][beta]: {value: 0.23, abs: 0.015}
  VI[oecd][se_beta]: {value: 0.11, abs: 0.0092}
