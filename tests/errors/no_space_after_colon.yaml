qspec: 1
kind: puzzle
registers:
  q: {qubits:2}
program: h q
