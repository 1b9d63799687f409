qspec: 1
kind: puzzle
registers:
  q: {qubits: 30}
oracles:
  f:
    inputs: {x: 30}
    value: sum(x) > 3
program: f q
