qspec: 1
extends: magic_square.yaml
title: Magic square played classically
description: >-
  The players agree on a filled-in square beforehand. Its rows are even and
  all its columns but the last are odd, so Bob must change one cell, and they
  lose the one round in nine that asks for it.

params:
  square:
    - [0, 0, 0]
    - [0, 0, 0]
    - [1, 1, 0]

registers: null
unitaries: null
shared: null

strategy:
  alice:
    reply: square[a - 1]
  bob:
    reply: "[square[0][b - 1], square[1][b - 1], 1 xor square[0][b - 1] xor square[1][b - 1]]"

expect:
  - P(win) == 8/9
  - P(win) == classical_value
  - P(win, given=a == 3 and b == 3) == 0

expect_noisy: null
