qspec: 1
kind: minesweeper
title: Level 3, entangled triples
description: >
  Mines come in entangled groups of three. Free their cells with two-cell gates, then defuse them.

board: {rows: 6, cols: 6}
mines: {count: 6, entanglement: 3}
goal: clear
moves: two_qubit
