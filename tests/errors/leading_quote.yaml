qspec: 1
kind: puzzle
registers:
  q: {qubits: 2}
program:
  - h q
let:
  word: "a" if true else "b"
