qspec: 1
kind: game
title: Magic rectangle
description: >-
  The magic square on a larger grid. Alice fills a row with even parity, Bob a
  column, and they must agree where the two cross. Only the first three columns
  are odd, so the square's strategy wins in the corner and zeros win elsewhere.

params:
  rows: {default: 3, min: 3}
  cols: {default: 4, min: 3}
  square:
    default: [[IZ, ZI, ZZ], [XI, IX, XX], [-XZ, -ZX, YY]]
    doc: what is measured for each cell of the corner

let:
  zeros(count): "[0] * count"

players:
  alice:
    question: r in range(rows)
    answer: row in bitstrings(cols)
  bob:
    question: c in range(cols)
    answer: col in bitstrings(rows)

win: parity(row) == 0 and parity(col) == (c < 3) and row[c] == col[r]

registers:
  qa: {qubits: 2, owner: alice}
  qb: {qubits: 2, owner: bob}

shared:
  - h qa
  - cx qa, qb

strategy:
  alice:
    do:
      if: r < 3
      then: measure(square[r][:2]) qa -> m
    reply: m + [parity(m)] + zeros(cols - 3) if r < 3 else zeros(cols)
  bob:
    do:
      if: c < 3
      then: measure(square[0][c], square[1][c]) qb -> n
    reply: n + [1 - parity(n)] + zeros(rows - 3) if c < 3 else zeros(rows)

expect:
  - P(win) == 1
  - classical_value == 1 - 1 / (rows * cols)

expect_noisy:
  - P(win) > classical_value

cases:
  - set: {rows: 4, cols: 5}
