source: >-
  Hunter (2004), "MM algorithms for generalized Bradley-Terry models", NASCAR 2002
  (second-hand: R package PlackettLuce)
notes: >-
  Plackett-Luce log-worths with driver 1 at 0. Drivers 84 to 87 never beat anyone, so they have no
  finite estimate and are dropped. The bands are the printed precision.
run: repro.studies.hunter:nascar
params: {drop: [84, 85, 86, 87], baseline: 1}
tier: restricted
code: []
data:
  races:
    path: ranking/nascar2002.csv
    sha256: 0e0696c5179ce92a3afc43a276500ed3cce62167cd5c59fda60e1fbf645984db
    obtain: >-
      Take the matrix `nascar` from the R package PlackettLuce (GPL-3): a row for each race, with
      the drivers' numbers in finishing order. Save it as CSV with the header race,place,driver
      and one line for each finisher, sorted by race and then place, with LF line ends.
cases:
  - name: hunter2004-nascar
    expect:
      log_worth[58]: 4.15
      log_worth[68]: 3.62
      log_worth[51]: 2.08
  - name: turner-et-al-nascar
    source: >-
      Turner, van Etten, Firth and Kosmidis, "Introduction to PlackettLuce", the vignette of
      December 2017
    notes: >-
      Three more drivers of Hunter's fit, and a fit of all 87 in which each also beats, and loses
      to, an imagined driver half a time. Its errors use the information of the real races only.
      The bands are the printed precision.
    expect:
      log_worth[15]: 0.03  # Dave Marcis
      log_worth[17]: -0.31  # Dick Trickle
      log_worth[40]: -0.15  # Joe Varde
      pseudo[58]: 3.20  # PJ Jones
      pseudo[68]: 2.77  # Scott Pruett
      pseudo[51]: 1.91  # Mark Martin
      pseudo[15]: 0.02  # Dave Marcis
      pseudo[17]: -0.38  # Dick Trickle
      pseudo[40]: -0.12  # Joe Varde
      pseudo[84]: -2.171065  # Andy Hillenburg
      pseudo[85]: -1.744754  # Gary Bradberry
      pseudo[86]: -1.590764  # Jason Hedlesky
      pseudo[87]: -1.768629  # Randy Renfrow
      pseudo_se[84]: 1.812994
      pseudo_se[85]: 1.855365
      pseudo_se[86]: 1.881708
      pseudo_se[87]: 1.904871
