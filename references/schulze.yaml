source: >-
  Wikipedia's two worked examples of the Schulze method (second-hand: the tests of schulze_voting
  and others)
notes: >-
  How many voters prefer the row to the column, and the strength of the strongest path from the row
  to the column. All are exact counts.
run: repro.studies.schulze:elections
params:
  voters:
    "45": {ACBED: 5, ADECB: 5, BEDAC: 8, CABED: 3, CAEBD: 7, CBADE: 2, DCEBA: 7, EBADC: 8}
    "9": {ABCD: 3, DABC: 2, DBCA: 2, CBDA: 2}
tables:
  - text: |
      from, A,  B,  C,  D,  E
      A,    -,  20, 26, 30, 22
      B,    25, -,  16, 33, 18
      C,    19, 29, -,  17, 24
      D,    15, 12, 28, -,  14
      E,    23, 27, 21, 31, -
    prefix: pairwise_45
  - text: |
      from, A,  B,  C,  D,  E
      A,    -,  28, 28, 30, 24
      B,    25, -,  28, 33, 24
      C,    25, 29, -,  29, 24
      D,    25, 28, 28, -,  24
      E,    25, 28, 28, 31, -
    prefix: path_45
  - text: |
      from, A, B, C, D
      A,    -, 5, 5, 3
      B,    4, -, 7, 5
      C,    4, 2, -, 5
      D,    6, 4, 4, -
    prefix: pairwise_9
  - text: |
      from, A, B, C, D
      A,    -, 5, 5, 5
      B,    5, -, 7, 5
      C,    5, 5, -, 5
      D,    6, 5, 5, -
    prefix: path_9
invariants:
  - decreasing(beaten_45["E"], beaten_45["A"], beaten_45["C"], beaten_45["B"], beaten_45["D"])
