qspec: 1
kind: puzzle
params: {theta: 0.5}
registers:
  q: {qubits: 2}
unitaries:
  bad: {matrix: [[1, 1], [1, -1]]}
progam:
  - hh q
  - x q[2]
  - cx q[0], q[0]
  - rz(thta) q
  - rz(2 ^ 3) q
  - {for: k in range(2)}
  - mesure q -> m
expect:
  - P(m == "00") = 1
  - P(mm == 1) == 1
