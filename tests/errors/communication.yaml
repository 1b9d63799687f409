qspec: 1
kind: game
title: CHSH

players:
  alice:
    question: x in [0, 1]
    answer: a in [0, 1]
  bob:
    question: y in [0, 1]
    answer: b in [0, 1]

win: a xor b == x * y

registers:
  qa: {qubits: 1, owner: alice}
  qb: {qubits: 1, owner: bob}

shared:
  - rx(x) qa
  - cx qa, qb

strategy:
  alice:
    do:
      - ry(-y * pi/2) qb
      - measure qa -> m
    reply: m
  bob:
    do:
      - ry(pi/4 if y else -pi/4) qb
      - measure qb -> n
    reply: m

expect:
  - P(win) == cos(pi/8)**2
  - classical_value == 3/4

expect_noisy:
  - P(win) > classical_value
