qspec: 1
kind: puzzle
registers:
  q: {qubits: 2}
  c: {bits: 2}
program:
  - {if: m, then: x q}
  - measure q[0] -> c[0]
  - if: c[1]
    then: x q
  - rx(c[0]) q
  - measure q[0] -> m
