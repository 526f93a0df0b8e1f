source: A paper, Table 1
run: study:table
params: {scale: 1}
tables:
  - text: |
      term,   coef
      age,    0.52
      income, 1.25
expect:
  n: 606
  grs: {value: 2.84, rel: 1%, disputed: Every vintage gives 3.1., ours: {value: 3.1, abs: 0.04}}
invariants:
  - coef["age"] < coef["income"]
