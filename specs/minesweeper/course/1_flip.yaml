qspec: 1
kind: minesweeper
title: Lesson 1, X defuses a mine
description: >
  A clue is the number of mines around its cell. Find the one mine, and flip it from |1> to |0>
  with the gate x. Take care: x turns a safe cell into a mine.

board: {rows: 3, cols: 4}
mines:
  - {cells: [[1, 3]], state: "|1>"}
revealed: [[3, 1]]
goal: clear
moves: one_qubit

cases:
  - name: solution
    play:
      - x 1,3
    expect: P(won) == 1
    expect_noisy: P(won) > 1/2
  - name: the opening position
    expect:
      - clue(1, 2) == 1
      - clue(3, 3) == 0
      - expected_mines == 1
    expect_noisy: P(mine(1, 3)) > 3/4
  - name: flipping a safe cell lays a mine
    play:
      - x 1,4
    expect: expected_mines == 2
    expect_noisy: P(mine(1, 3) and mine(1, 4)) > 1/2
