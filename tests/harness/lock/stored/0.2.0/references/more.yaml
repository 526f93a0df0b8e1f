source: A README
cases:
  - name: matrix
    run: study:table
    matrix:
      solver: [lm, trf, dogbox]
      except: [{solver: dogbox, why: It does not converge.}]
    drift: {abs: 0.001}
    expect: {n: 606}
    invariants: [grs > 3]
  - {name: test, test: "checks.py::test_table", tags: [slow], expect: {grs: {value: 3, abs: 0.2, better: higher}}}
