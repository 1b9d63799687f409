qspec: 1
kind: puzzle
params:
  a: [1, {b: 2}]
  c: [[1, null]]
  d: [1]
program: []
cases:
  - set: {d: [{}, null]}
