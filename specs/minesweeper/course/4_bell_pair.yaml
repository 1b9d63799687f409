qspec: 1
kind: minesweeper
title: Lesson 4, a Bell pair
description: >
  Two cells are both mines or both safe. No gate on one of them moves a clue, because neither has
  a state of its own. The gate cx, from one to the other, frees them: watch the entangled cells fall.

board: {rows: 3, cols: 5}
mines:
  - cells: [[1, 1], [1, 5]]
    state: (|00> + |11>) / sqrt(2)
revealed: [[3, 3]]
goal: clear
moves: two_qubit

cases:
  - name: solution
    play:
      - cx 1,1 1,5
      - h 1,1
    expect: P(won) == 1
    expect_noisy: P(won) > 0.7
  - name: the two cells agree
    expect:
      - P(mine(1, 1) == mine(1, 5)) == 1
      - clue(2, 1) == 1/2
    expect_noisy: P(mine(1, 1) == mine(1, 5)) > 0.7
  - name: one cell's gates move no clue
    play:
      - h 1,1
    expect:
      - clue(2, 1) == 1/2
      - P(mine(1, 1) == mine(1, 5)) == 1/2
    expect_noisy: clue(2, 1) == 1/2 within 0.2
  - name: a lucky measurement clears both
    play:
      - m 1,1
    expect:
      - P(lost) == 1/2
      - clue(2, 5) == 0
    expect_noisy: clue(2, 5) < 0.3
