qspec: 1
kind: puzzle
params: {n: 3}
assume: n % 2 == 0
registers:
  q: {qubits: 2}
program:
  - h q
