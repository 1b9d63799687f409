qspec: 1
kind: minesweeper
title: Lesson 3, phase is hidden from the clues
description: >
  These three half mines give the same clues, but they are |+>, |-> and |i>. Probe each with h:
  it makes |+> safe, makes |-> a certain mine, and leaves |i> half there. The gates z and s turn
  the phase without moving any clue.

board: {rows: 2, cols: 7}
mines:
  - {cells: [[1, 1]], state: "|->"}
  - {cells: [[1, 4]], state: (|0> + i * |1>) / sqrt(2)}
  - {cells: [[1, 7]], state: "|+>"}
revealed: [[1, 2], [1, 3], [1, 5], [1, 6], [2, 1], [2, 2], [2, 3], [2, 4], [2, 5], [2, 6], [2, 7]]
goal: clear
moves: one_qubit

cases:
  - name: solution
    play:
      - z 1,1
      - h 1,1
      - s 1,4
      - z 1,4
      - h 1,4
      - h 1,7
    expect: P(won) == 1
    expect_noisy: P(won) > 0.6
  - name: h tells them apart
    play:
      - h 1,1
      - h 1,4
      - h 1,7
    expect:
      - clue(2, 1) == 1
      - clue(2, 4) == 1/2
      - clue(2, 7) == 0
    expect_noisy:
      - clue(2, 1) > 3/4
      - clue(2, 4) == 1/2 within 0.2
      - clue(2, 7) < 1/4
