qspec: 1
kind: game
players:
  alice: {question: x in range(2)}
