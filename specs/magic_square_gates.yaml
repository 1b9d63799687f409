qspec: 1
extends: magic_square.yaml
title: Magic square from a listing of gates
description: >-
  The same strategy with each matrix spelt out in elementary gates, several of
  them not Clifford. What the gates measure is still a pair of Pauli
  observables, so this runs on Stim with one two-qubit gate for each player.

unitaries:
  controlled_h:
    on: {c: 1, t: 1}
    do: [h t, sdg t, "cx c, t", h t, t t, "cx c, t", t t, h t, s t, x t, s c]
  controlled_s:
    on: {c: 1, t: 1}
    do: [p(pi/4) c, "cx c, t", p(-pi/4) t, "cx c, t", p(pi/4) t]
  controlled_rx:
    on: {c: 1, t: 1}
    do:
      - p(pi/2) t
      - cx c, t
      - u(-pi/4, 0, 0) t
      - cx c, t
      - u(pi/4, -pi/2, 0) t

  A1:
    on: {q: 2}
    do:
      - x q[1]
      - cx q[1], q[0]
      - controlled_s q[1], q[0]
      - x q
      - controlled_s q[0], q[1]
      - x q[0]
      - controlled_s q[0], q[1]
      - controlled_rx q[0], q[1]
      - x q[0]
      - controlled_h q[0], q[1]
      - x q
      - cx q[1], q[0]
      - x q[1]
  A2:
    on: {q: 2}
    do:
      - x q
      - controlled_s q[0], q[1]
      - x q
      - controlled_s q[0], q[1]
      - x q[0]
      - h q
  A3:
    on: {q: 2}
    do:
      - cz q[0], q[1]
      - swap q[0], q[1]
      - h q
      - x q
      - cz q[0], q[1]
      - x q
  B1:
    on: {q: 2}
    do:
      - x q
      - cz q[0], q[1]
      - x q[1]
      - p(pi/2) q[0]
      - x q[0]
      - z q[0]
      - cx q[0], q[1]
      - cx q[1], q[0]
      - h q
      - x q[1]
      - controlled_s q[0], q[1]
      - x q[0]
      - cz q[0], q[1]
      - x q
  B2:
    on: {q: 2}
    do:
      - x q
      - cz q[0], q[1]
      - x q[1]
      - p(pi/2) q[1]
      - cx q[0], q[1]
      - h q
  B3:
    on: {q: 2}
    do:
      - cx q[1], q[0]
      - x q[1]
      - h q[1]

shared:
  - h qa
  - z qa
  - cx qa, qb
  - x qb
