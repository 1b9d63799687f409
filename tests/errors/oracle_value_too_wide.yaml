qspec: 1
kind: puzzle
registers:
  q: {qubits: 3}
oracles:
  f:
    inputs: {x: 2}
    value: x
program: f q[:2] -> q[2]
