source: >-
  Langville and Meyer (2012), Who's #1?; Govan's thesis; Chartier, Langville and Simov (2010) (all
  second-hand: the tests of ratingslib)
notes: >-
  Ratings of five teams, of Govan's six, and of four films. In the Markov method a loser votes its
  margin, or each team votes the points that it conceded. Borda's count and the average rank combine
  Massey's order, Colley's and a third. Each user's pair of rated films is a game. The source lists
  most ratings in falling order without names, so those labels are ours. Where a column's figures
  are cut or rounded the wrong way, such as 3.66 for 11/3, its band is one unit of the last printed
  digit; the other bands are the printed precision.
run: repro.studies.langville_meyer:ratings
params:
  third_order: [VT, Miami, UVA, UNC, Duke]
  movies:  # The stars of six users.
    Movie1: [5, 5, null, null, 4, 1]
    Movie2: [4, 5, null, null, null, null]
    Movie3: [3, 3, null, 2, null, null]
    Movie4: [null, 1, 5, null, 3, 4]
data:
  acc: data/acc-2005.csv
  govan: data/govan-six-teams.csv
tables:
  - text: |
      team,  massey, colley, markov_margins, markov_points, borda, average_rank
      Duke,  -24.8,  0.21,   0.088,          0.095,         0,     5.0
      Miami, 18.2,   0.79,   0.442,          0.296,         11,    1.33
      UNC,   -8.0,   0.50,   0.095,          0.149,         4,     3.66
      UVA,   -3.4,   0.36,   0.110,          0.216,         5,     3.33
      VT,    18.0,   0.65,   0.265,          0.244,         10,    1.66
    bands: {colley: {abs: 0.01}, average_rank: {abs: 0.01}}
  - text: |
      team,         govan
      Washington,   0.3281
      Dallas,       0.2824
      Philadelphia, 0.2289
      Houston,      0.0656
      New Orleans,  0.056
      Carolina,     0.0389
    band: {abs: 0.0001}
  - text: |
      film,   movies_colley, movies_massey
      Movie1, 0.67,          0.65
      Movie2, 0.63,          1.01
      Movie3, 0.34,          -0.55
      Movie4, 0.35,          -1.11
    band: {abs: 0.01}
