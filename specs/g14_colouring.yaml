qspec: 1
kind: game
title: Colouring the graph G14
description: >-
  Alice and Bob are each given a vertex and name one of four colours: the same
  colour for the same vertex, and different ones across an edge. The graph
  needs five colours, yet entangled players are never caught out.

let:
  # The 13 lines through the points of a 3x3x3 cube, and a fourth axis at right
  # angles to them all. Two vertices are joined when they are orthogonal.
  lines: >-
    [[a, b, c, 0] for a in [0, 1] for b in [0, 1, -1] for c in [0, 1, -1]
    if [a, b, c] > [0, 0, 0]]
  vertices: lines + [[0, 0, 0, 1]]
  dot(v, w): sum(s * t for s, t in zip(v, w))

players:
  alice:
    question: x in range(14)
    answer: a in range(4)
  bob:
    question: y in range(14)
    answer: b in range(4)

weight: x == y or dot(vertices[x], vertices[y]) == 0
win: (a == b) == (x == y)

registers:
  qa: {qubits: 2, owner: alice}
  qb: {qubits: 2, owner: bob}

unitaries:
  # The rows are a vector, read as a quaternion, times 1, i, j and k. Orthogonal
  # vectors stay orthogonal row by row, so they never show the same colour.
  frame:
    args: [p, q, r, s]
    scale: 1 / sqrt(p**2 + q**2 + r**2 + s**2)
    matrix: [[p, q, r, s], [-q, p, -s, r], [-r, s, p, -q], [-s, -r, q, p]]

shared:
  - h qa
  - cx qa, qb

strategy:
  alice:
    do:
      - frame(vertices[x][0], vertices[x][1], vertices[x][2], vertices[x][3]) qa
      - measure qa -> m
    reply: int(m)
  bob:
    do:
      - frame(vertices[y][0], vertices[y][1], vertices[y][2], vertices[y][3]) qb
      - measure qb -> n
    reply: int(n)

expect:
  - P(win) == 1
  - classical_value == 86/88

expect_noisy:
  - P(win) > classical_value
