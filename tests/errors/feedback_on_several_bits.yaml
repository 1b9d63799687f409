qspec: 1
kind: puzzle
registers:
  q: {qubits: 2}
program:
  - measure q -> m
  - {if: m, then: x q}
  - match: m
    with: {1: x q}
  - if: m == "011"
    then: x q
