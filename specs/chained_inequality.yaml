qspec: 1
kind: game
title: The chained inequality
description: >-
  Braunstein and Caves's chain of settings. Each must agree with the next, except that the last must
  disagree with the first.

params:
  n: {default: 3, min: 2, doc: the settings of each player}

players:
  alice:
    question: x in range(n)
    answer: a in [1, -1]
  bob:
    question: y in range(n)
    answer: b in [1, -1]

# Each of the 2n links is asked equally often, so the mean score is the sum of their correlators.
weight: x == y or x == (y + 1) % n
score: 2 * n * a * b * (-1 if x < y else 1)

registers:
  qa: {qubits: 1, owner: alice}
  qb: {qubits: 1, owner: bob}

shared:
  - h qa
  - cx qa, qb

strategy:
  alice:
    do:
      - ry(x * pi / n) qa
      - measure qa -> m
    reply: 1 - 2 * m
  bob:
    do:
      - ry((y + 1/2) * pi / n) qb
      - measure qb -> m
    reply: 1 - 2 * m

expect:
  - mean(score) == 2 * n * cos(pi / (2 * n))
  - classical_value == 2 * n - 2
  - quantum_value == 2 * n * cos(pi / (2 * n))
  - nonsignalling_value == 2 * n

expect_noisy:
  - mean(score) > classical_value

cases:
  - {each: "n in [2, 6]"}
