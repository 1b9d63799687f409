qspec: 2
kind: puzzle
