qspec: 1
kind: puzzle
registers:
  q: {qubits: 2}
program:
  - measure q -> m
outputs:
  both: [m[0], m[1]]
