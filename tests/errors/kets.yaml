qspec: 1
kind: puzzle
registers:
  q: {qubits: 2}
program:
  - prepare |00> + |11> -> q
  - prepare |0> -> q
  - h q
  - prepare |00> -> q
  - prepare (|0> + |11>) -> q
