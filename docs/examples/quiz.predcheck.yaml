name: quiz 4
data: ../../fixtures/boiling.csv
x: pressure
y: boiling_point
answers:
  - {at: 27, level: 95%, decimals: 2, ask: {Q1: pi}}
