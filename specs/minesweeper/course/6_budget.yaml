qspec: 1
kind: minesweeper
title: Lesson 6, not a gate to spare
description: >
  Four gates, and the expected mines are hidden. The board holds a certain mine, a |+> and the Bell
  pair of lesson 4. The pair's cells share a row. Work out from the clues which is where before you
  spend a gate, for undo does not give it back.

board: {rows: 4, cols: 5}
mines:
  - cells: [[1, 1], [1, 5]]
    state: (|00> + |11>) / sqrt(2)
  - {cells: [[4, 1]], state: "|1>"}
  - {cells: [[4, 4]], state: "|+>"}
revealed: [[2, 3], [2, 1], [3, 1], [2, 5], [3, 5], [4, 2]]
goal: clear
moves: two_qubit
budget: 4
counter: false

cases:
  - name: solution
    play:
      - x 4,1
      - h 4,4
      - cx 1,1 1,5
      - h 1,1
    expect: P(won) == 1
    expect_noisy: P(won) > 1/2
  - name: a wasted gate leaves the end to luck
    play:
      - h 1,1
      - x 4,1
      - h 4,4
      - h 1,5
    expect: P(won) == 1/2
    expect_noisy: P(won) == 1/2 within 0.3
