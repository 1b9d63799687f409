qspec: 1
kind: minesweeper
title: Level 4, entangled groups of four
description: >
  Mines come in entangled groups of four. When a gate frees one, fewer cells are entangled.

board: {rows: 8, cols: 8}
mines: {count: 8, entanglement: 4}
goal: clear
moves: two_qubit
