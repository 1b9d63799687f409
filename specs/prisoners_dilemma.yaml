qspec: 1
kind: puzzle
title: Eisert's prisoner's dilemma
description: >-
  Each prisoner cooperates (C) or defects (D). Defecting always pays more, so
  both defect and get 1, where cooperating would give 3. If the referee entangles
  their choices, a third move Q gives both 3, and neither gains by C or D instead.

params:
  alice: {default: Q, choices: [C, D, Q]}
  bob: {default: Q, choices: [C, D, Q]}
  entangled: {default: true, doc: false gives the ordinary dilemma}
  moves: {default: [C, D, Q], doc: the order of the table of payoffs}

let:
  # By one's own reading and then the other's, where 1 is to defect.
  payoff: [[3, 0], [5, 1]]
  # What the first of two moves earns when they are entangled.
  earnings: [[3, 0, 1], [5, 1, 0], [1, 5, 3]]
  place(move): index(moves, move) % (3 if entangled else 2)
  earns(own, other): earnings[place(own)][place(other)]

registers:
  qa: {qubits: 1}
  qb: {qubits: 1}

unitaries:
  J:
    scale: 1/sqrt(2)
    matrix: [[1, 0, 0, i], [0, 1, -i, 0], [0, -i, 1, 0], [i, 0, 0, 1]]
  D:
    matrix: [[0, 1], [-1, 0]]
  Q:
    matrix: [[i, 0], [0, -i]]

program:
  - if: entangled
    then: J qa, qb
  - match: alice
    with: {C: id qa, D: D qa, Q: Q qa}
  - match: bob
    with: {C: id qb, D: D qb, Q: Q qb}
  - if: entangled
    then: inv @ J qa, qb
  - measure qa -> a
  - measure qb -> b

outputs:
  alice_gets: payoff[a][b]
  bob_gets: payoff[b][a]

expect:
  - mean(alice_gets) == earns(alice, bob)
  - mean(bob_gets) == earns(bob, alice)

expect_noisy:
  - P(alice_gets == earns(alice, bob)) > 2/3

cases:
  - name: classical
    set: {entangled: false, alice: D, bob: D}
    expect:
      - mean(alice_gets) == 1
      - mean(bob_gets) == 1
    expect_noisy: P(a and b) > 2/3
  - name: every pair of moves
    each:
      - alice in moves
      - bob in moves
