qspec: 1
kind: puzzle
title: Meyer's penny flip
description: >-
  A penny lies heads up in a box. Q moves, then Picard flips it or not at
  random, then Q moves again, and Q wins if it shows heads. Flipping wins half
  the time. With Hadamards, Q leaves it in a state that a flip cannot change.

params:
  quantum: {default: true, doc: whether Q may use Hadamards}
  first: {default: 0, choices: [0, 1], doc: whether a classical Q flips first}
  last: {default: 0, choices: [0, 1], doc: whether a classical Q flips last}

registers:
  penny: {qubits: 1}

unitaries:
  move:
    args: [flips]
    on: {q: 1}
    do:
      if: quantum
      then: h q
      else: pow(flips) @ x q

draw: picard in [0, 1]

program:
  - move(first) penny
  - pow(picard) @ x penny
  - move(last) penny
  - measure penny -> tails

win: tails == 0

expect:
  - P(win) == (1 if quantum else 1/2)

expect_noisy:
  - P(win) == (1 if quantum else 1/2) within 0.15

cases:
  - name: classical
    set: {quantum: false}
    each:
      - first in [0, 1]
      - last in [0, 1]
    expect: P(win, given=picard == first xor last) == 1
    expect_noisy: P(win, given=picard == first xor last) > 0.7
