qspec: 1
kind: minesweeper
title: Sandbox
description: >
  Nothing is won or lost here. Gates act on revealed cells too, and hide them again.

board: {rows: 5, cols: 5}
mines: {count: 4, entanglement: 2}
goal: sandbox
moves: two_qubit
