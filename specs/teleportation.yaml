qspec: 1
kind: puzzle
title: Teleportation
description: >-
  Alice sends a qubit's state with one Bell pair and two classical bits. The bits alone say nothing
  of the state.

params:
  tilt: {default: pi/3, doc: the state's angle from 0}
  turn: {default: pi/5, doc: its phase}

let:
  message: cos(tilt / 2) * |0> + exp(i * turn) * sin(tilt / 2) * |1>

registers:
  source: {qubits: 1}
  alice: {qubits: 1}
  bob: {qubits: 1}

program:
  - prepare message -> source
  - h alice
  - cx alice, bob
  - cx source, alice
  - h source
  - measure source, alice -> m
  - {if: "m[1]", then: x bob}
  - {if: "m[0]", then: z bob}

expect:
  - fidelity(bob, message) == 1
  - P(m == "00") == 1/4
  - P(m == "11") == 1/4

# Measuring the qubit and preparing a copy does no better than 2/3, on average over all states.
expect_noisy:
  - fidelity(bob, message) > 2/3

cases:
  - {name: one, set: {tilt: pi}}
  - {name: on the equator, set: {tilt: pi/2, turn: pi/2}}
