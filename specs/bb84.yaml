qspec: 1
kind: puzzle
title: BB84, with an eavesdropper
description: >-
  Alice sends a bit in one of two bases, and Bob keeps it if he chose the same one. Eve measures each
  qubit on its way, in a basis that she has to guess, and so spoils a quarter of the kept bits.

params:
  eavesdropping: true

draw:
  - sent in [0, 1]
  - alice in ["Z", "X"]
  - eve in ["Z", "X"]
  - bob in ["Z", "X"]

registers:
  photon: {qubits: 1}

program:
  - {if: sent, then: x photon}
  - {if: alice == "X", then: h photon}
  - barrier
  - {if: eavesdropping, then: measure(eve) photon -> overheard}
  - measure(bob) photon -> got

outputs:
  kept: alice == bob

show: [[kept, sent, got]]

expect:
  - P(kept) == 1/2
  - P(got != sent, given=kept) == (1/4 if eavesdropping else 0)

expect_noisy:
  - P(got != sent, given=kept) == (1/4 if eavesdropping else 0) within 0.11

cases:
  - {name: nobody listens, set: {eavesdropping: false}}
