qspec: 1
extends: chsh_inequality
title: The tilted CHSH inequality
description: >-
  CHSH with a reward for one of Alice's averages. The larger the tilt, the less entangled the state
  that does best.

params:
  tilt: {type: real, default: 1, min: 0, max: 2, doc: the weight of Alice's average}

let:
  entanglement: sqrt((4 - tilt**2) / (4 + tilt**2))

score: 4 * (-1)**(x * y) * a * b + 2 * tilt * a * (x == 0)

shared:
  - ry(asin(entanglement)) qa
  - cx qa, qb

strategy:
  alice:
    do:
      - ry(x * pi / 2) qa
      - measure qa -> m
    reply: 1 - 2 * m
  bob:
    do:
      - ry((-1)**y * atan(entanglement)) qb
      - measure qb -> m
    reply: 1 - 2 * m

figures:
  A0: mean(a, given=x == 0)

expect:
  - S + tilt * A0 == sqrt(8 + 2 * tilt**2)
  - classical_value == 2 + tilt
  - quantum_value == sqrt(8 + 2 * tilt**2)

expect_noisy:
  - mean(score) > classical_value

cases:
  - {name: barely entangled, set: {tilt: 1.9}}
