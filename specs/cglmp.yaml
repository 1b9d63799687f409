qspec: 1
kind: game
title: The CGLMP inequality, with three outcomes
description: >-
  The inequality of Collins, Gisin, Linden, Massar and Popescu. Each player holds a qutrit in two
  qubits, and the best state is not the most entangled one.

let:
  rewarded: "[[0, 0], [2, 0]]"
  punished: "[[2, 1], [0, 2]]"
  middle: (sqrt(11) - sqrt(3)) / 2
  fourier(j, turn): exp(2i * pi * j * turn / 3) / sqrt(3)

players:
  alice:
    question: x in [0, 1]
    answer: a in range(3)
  bob:
    question: y in [0, 1]
    answer: b in range(3)

score: 4 * ((a - b) % 3 == rewarded[x][y]) - 4 * ((a - b) % 3 == punished[x][y])

registers:
  qa: {qubits: 2, owner: alice}
  qb: {qubits: 2, owner: bob}

unitaries:
  analyser:
    args: [sense, shift]
    matrix: >-
      [[fourier(j, -sense * k - shift) if max(j, k) < 3 else j == k for j in range(4)]
       for k in range(4)]

shared:
  - prepare (|00> + middle * |01> + |10>) / sqrt(2 + middle**2) -> qa
  - cx qa, qb

strategy:
  alice:
    do:
      - analyser(1, x / 2) qa
      - measure qa -> m
    reply: int(m) % 3
  bob:
    do:
      - analyser(-1, 1/4 - y / 2) qb
      - measure qb -> m
    reply: int(m) % 3

expect:
  - mean(score) == 1 + sqrt(11/3)
  - classical_value == 2
  - quantum_value == 1 + sqrt(11/3)
  - nonsignalling_value == 4

expect_noisy:
  - mean(score) > classical_value
