qspec: 1
kind: minesweeper
title: Lesson 2, H undoes a superposition
description: >
  A clue of 0.5 is half a mine: the cell is |+>, and measuring it is a coin toss. Flipping it
  changes nothing. The gate h turns |+> into |0>.

board: {rows: 3, cols: 3}
mines:
  - {cells: [[1, 3]], state: "|+>"}
revealed: [[3, 1]]
goal: clear
moves: one_qubit

cases:
  - name: solution
    play:
      - h 1,3
    expect: P(won) == 1
    expect_noisy: P(won) > 3/4
  - name: measuring is a coin toss
    play:
      - m 1,3
    expect: P(lost) == 1/2
    expect_noisy: P(lost) == 1/2 within 0.2
  - name: flipping changes nothing
    play:
      - x 1,3
    expect: clue(2, 2) == 1/2
    expect_noisy: clue(2, 2) == 1/2 within 0.2
