qspec: 1
kind: puzzle
registers:
  q: 2
program: h q
expect: {P(m): 1}
