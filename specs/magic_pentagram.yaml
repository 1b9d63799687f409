qspec: 1
kind: game
title: Mermin's magic pentagram
description: >-
  Alice fills the four points of one line of a five-pointed star with bits, of
  odd parity on the first line and even on the others. Bob gives the bit of one
  of those points, and must agree with her. Every point is on two lines, so no
  filled-in star has those parities; three shared pairs of qubits always win.

params:
  observables:
    default: [XXX, XZZ, ZXZ, ZZX, XII, IXI, IIX, ZII, IZI, IIZ]
    doc: what is measured for each point

let:
  lines: [[0, 1, 2, 3], [0, 4, 5, 6], [1, 4, 8, 9], [2, 7, 5, 9], [3, 7, 8, 6]]

players:
  alice:
    question: line in range(5)
    answer: marks in bitstrings(4)
  bob:
    question: point in range(10)
    answer: mark in [0, 1]

weight: point in lines[line]
win: parity(marks) == (line == 0) and marks[index(lines[line], point)] == mark

registers:
  qa: {qubits: 3, owner: alice}
  qb: {qubits: 3, owner: bob}

shared:
  - h qa
  - cx qa, qb

strategy:
  alice:
    # The three that she measures fix the fourth.
    do: measure([observables[p] for p in lines[line][:3]]) qa -> m
    reply: m + [parity(m) xor (line == 0)]
  bob:
    do: measure(observables[point]) qb -> n
    reply: n

expect:
  - P(win) == 1
  - classical_value == 19/20

expect_noisy:
  - P(win) > classical_value
