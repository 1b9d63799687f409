qspec: 1
extends: magic_square.yaml
title: Magic square from a table of Pauli observables
description: >-
  Each cell holds an observable on two qubits. Those in a row or a column
  commute, so a player can measure them together. Every row multiplies to +1
  and every column to -1. Two rows and two columns need no entangling gate,
  which makes this the form that does best on hardware.

params:
  square:
    - [IZ, ZI, ZZ]
    - [XI, IX, XX]
    - [-XZ, -ZX, YY]

unitaries: null

# Two Bell pairs. Both players get the same result for any cell, as each has an even number of Ys.
shared:
  - h qa
  - cx qa, qb

strategy:
  alice:
    do: measure(square[a - 1]) qa -> m
    reply: m
  bob:
    do: measure([line[b - 1] for line in square]) qb -> n
    reply: n
