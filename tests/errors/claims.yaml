qspec: 1
kind: puzzle
registers:
  q: {qubits: 2}
program:
  - measure q -> m
expect:
  - P(m) == 1
  - P(m[5]) == 1
  - m[0] == 1
  - P(m[0], m[1]) == 1
  - queries(m) == 1
  - P("00") == 1
  - P(m in [0, 3]) == 1
