qspec: 1
kind: puzzle
title: The three-qubit repetition code
description: >-
  Two parity checks find one flipped qubit without disturbing the encoded state. The code fails only
  if two or three flip.

params:
  p: {default: 0.1, min: 0, max: 1, doc: the chance that each qubit flips}

registers:
  data: {qubits: 3}

program:
  - sx data[0]
  - cx data[0], data[1:]
  - bit_flip(p) data
  - measure("ZZI", "IZZ") data -> syndrome
  - if: syndrome == "10"
    then: x data[0]
  - if: syndrome == "11"
    then: x data[1]
  - if: syndrome == "01"
    then: x data[2]
  - cx data[0], data[1:]

figures:
  failure: 1 - fidelity(data[0], (|0> - i * |1>) / sqrt(2))

expect:
  - failure == 3 * p**2 - 2 * p**3
  - P(syndrome == "00") == (1 - p)**3 + p**3

cases:
  - each: p in [0, 0.5]
