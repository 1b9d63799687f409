qspec: 1
kind: puzzle
params:
  n: {default: 9, max: 4}
  side: {default: up, choices: [left, right]}
  k: {default: 007, type: int}
cases:
  - set: {nn: 2}
registers:
  q: {qubits: 2}
program:
  - h q
