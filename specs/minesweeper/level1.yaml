qspec: 1
kind: minesweeper
title: Level 1, superpositions
description: >
  A mine may be half there. Probe with gates, watch the clues, and bring every cell to |0>.

board: {rows: 5, cols: 5}
mines: {count: 4, entanglement: 1}
goal: clear
moves: one_qubit
