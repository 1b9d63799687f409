qspec: 1
kind: puzzle
registers:
  q: {qubits: 1}
  r: {qubits: 1}
program:
  - match: 1
    with: {1: cx q, r}
  - if: true
    then: [cx q, r]
