name: boiling point
data: ../../fixtures/boiling.csv
x: pressure
y: boiling_point
answers:
  - {at: 27, level: 95%, fit: 206.64, ci: [206.37, 206.92]}
  - {at: 27, level: 95%, pi: [205.660, 207.629]}
  - {at: 29, level: 95%, pi: [209.51, 211.39]}
