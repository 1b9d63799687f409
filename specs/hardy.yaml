qspec: 1
kind: puzzle
title: Hardy's paradox
description: >-
  Alice and Bob each measure a qubit in setting 0 or 1. In setting 0 they never
  both read 1. Whoever reads 1 in setting 1 implies a 1 for the other in setting
  0. If the readings existed beforehand, both could never read 1 in setting 1;
  with this entangled state they do in 9% of those rounds.

params:
  entangled: {default: true, doc: false measures the state before the settings are chosen}

let:
  # The best state is sqrt(1 - 2p) |00> + sqrt(p) (|01> + |10>).
  p: (3 - sqrt(5)) / 2
  tilt: 2 * atan(sqrt((1 - 2*p) / p))

registers:
  qa: {qubits: 1}
  qb: {qubits: 1}

draw:
  - x in [0, 1]
  - y in [0, 1]

program:
  - prepare sqrt(1 - 2*p) * |00> + sqrt(p) * (|01> + |10>) -> qa, qb
  - if: not entangled
    then: measure qa, qb -> fixed
  # With no coherence left, setting 1 has to read 0 to keep the three promises.
  - if: x and not entangled
    then: reset qa
    else: ry(x * (tilt - pi)) qa
  - if: y and not entangled
    then: reset qb
    else: ry(y * (tilt - pi)) qb
  - measure qa -> a
  - measure qb -> b

outputs:
  paradox: x and y and a and b

show: [paradox]

expect:
  - P(a and b, given=x == 0 and y == 0) == 0
  - P(a and not b, given=x == 1 and y == 0) == 0
  - P(b and not a, given=x == 0 and y == 1) == 0
  - P(a and b, given=x == 1 and y == 1) == ((5 * sqrt(5) - 11) / 2 if entangled else 0)

# Noise breaks the promises now and then. No classical play meets the paradox
# more often than it breaks them.
expect_noisy:
  - >-
    P(paradox) - P([x, y, a, b] in [[0, 0, 1, 1], [1, 0, 1, 0], [0, 1, 0, 1]])
    > (0 if entangled else -0.1)

cases:
  - name: classical
    set: {entangled: false}
    expect:
      - P(paradox) == 0
      - P(fixed == "00") == 1 - 2*p
    expect_noisy: P(paradox) < 0.01
