qspec: 1
kind: puzzle
program: h q
