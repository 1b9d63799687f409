qspec: 1
kind: minesweeper
title: Level 0, classical mines
description: >
  Every mine is certain and there are no gates. Reveal all the safe cells.

board: {rows: 8, cols: 8}
mines: {count: 10, entanglement: 0}
goal: identify
moves: classic
