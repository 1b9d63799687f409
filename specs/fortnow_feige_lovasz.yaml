qspec: 1
kind: game
title: The Fortnow-Feige-Lovász game
description: >-
  A game that entanglement does not help with. Its classical, quantum and
  no-signalling values are all 2/3, so the strategy here needs no qubits.

players:
  alice:
    question: x in [0, 1]
    answer: a in [0, 1]
  bob:
    question: y in [0, 1]
    answer: b in [0, 1]

weight: not (x and y)
win: (x or a) != (y or b)

strategy:
  alice:
    reply: 0
  bob:
    reply: 0

expect:
  - P(win) == 2/3
  - P(win, given=x != y) == 1
  - classical_value == 2/3
