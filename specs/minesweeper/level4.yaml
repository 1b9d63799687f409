qspec: 1
kind: minesweeper
title: Level 4, entangled groups of four
description: >
  Mines come in entangled groups of four. The entanglement meter shows when a gate frees a cell.

board: {rows: 8, cols: 8}
mines: {count: 8, entanglement: 4}
goal: clear
moves: two_qubit
