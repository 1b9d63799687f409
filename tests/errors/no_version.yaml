kind: puzzle
program: h q
