qspec: 1
kind: puzzle
let:
  a: b + 1
  b: 2
  c: hello
registers:
  q: {qubits: 2}
program:
  - h q
