qspec: 1
kind: puzzle
registers:
  q: {qubits: 2}
program:
  - rz q
  - h(1) q
  - cx q
  - cnot q[0], q[1]
  - ctrl @ x q
  - rz(i) q
  - ctl @ x q[0], q[1]
  - measure q
  - measure("XQ") q -> m
  - measure("XYZ") q -> n
  - measure q -> k[0]
