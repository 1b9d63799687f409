qspec: 1
kind: minesweeper
title: Lesson 5, a GHZ state
description: >
  Three cells are all mines or all safe. Each cx frees one cell and leaves the others entangled,
  so take the group apart a cell at a time.

board: {rows: 4, cols: 5}
mines:
  - cells: [[1, 1], [1, 5], [4, 3]]
    state: (|000> + |111>) / sqrt(2)
revealed: [[2, 3], [4, 1], [4, 5]]
goal: clear
moves: two_qubit

cases:
  - name: solution
    play:
      - cx 1,1 1,5
      - cx 1,1 4,3
      - h 1,1
    expect: P(won) == 1
    expect_noisy: P(won) > 0.6
  - name: the three cells agree
    expect:
      - P(mine(1, 1) == mine(1, 5) == mine(4, 3)) == 1
      - expected_mines == 3/2
    expect_noisy: P(mine(1, 1) == mine(1, 5) == mine(4, 3)) > 0.6
  - name: one cx leaves a Bell pair
    play:
      - cx 1,1 1,5
    expect:
      - clue(2, 5) == 0
      - P(mine(1, 1) and mine(4, 3)) == 1/2
    expect_noisy: clue(2, 5) < 1/4
