qspec: 1
kind: game
title: CHSH, several games at once
description: >-
  The players get n CHSH questions together and must win them all. Classical
  players do better than by playing each alone, as 5/8 exceeds (3/4)**2.
  Quantum players do not.

params:
  n: {default: 2, min: 1, max: 3, doc: number of games}

let:
  best_classical: [3/4, 5/8, 31/64]

players:
  alice:
    question: x in bitstrings(n)
    answer: a in bitstrings(n)
  bob:
    question: y in bitstrings(n)
    answer: b in bitstrings(n)

win: all(a[k] xor b[k] == x[k] * y[k] for k in range(n))

registers:
  qa: {qubits: n, owner: alice}
  qb: {qubits: n, owner: bob}

shared:
  - h qa
  - cx qa, qb

strategy:
  alice:
    do:
      - for: k in range(n)
        do: ry(-x[k] * pi/2) qa[k]
      - measure qa -> m
    reply: m
  bob:
    do:
      - for: k in range(n)
        do: ry(pi/4 if y[k] else -pi/4) qb[k]
      - measure qb -> m
    reply: m

expect:
  - P(win) == cos(pi/8)**(2 * n)
  - classical_value == best_classical[n - 1]

expect_noisy:
  - P(win) > classical_value

cases:
  - name: three games
    set: {n: 3}
