source: A paper
cases:
  - {name: random, run: "study:noisy", replicates: 20, expect: {x: {value: 1, abs: 0.9}}}
  - {name: public-data, run: "study:scaled", data: {file: public.txt}, expect: {x: {value: 8, abs: 1}}}
  - name: restricted
    run: study:scaled
    tier: restricted
    protocol: in_sample
    data: {file: prices.txt}
    expect: {x: 3.0}
  - {name: credentialed, run: "study:weighted", tier: credentialed, env: [TOKEN], expect: {x: 3.0}}
  - {name: command, command: [python, program.py], tier: restricted, env: [TOKEN], expect: {x: 2.5}}
