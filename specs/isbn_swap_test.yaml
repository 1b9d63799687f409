qspec: 1
kind: validator
title: ISBN check digit by a swap test on three qubits
description: >
  One qubit's phase holds the weighted sum of the digits, and another's the negated check digit.
  The two states are the same only for a valid code, and a swap test compares them.
extends: isbn.yaml

let:
  turn: 2 * pi / modulus

registers:
  q: null
  probe: {qubits: 1}
  total: {qubits: 1}
  check: {qubits: 1}

program:
  - h total
  - h check
  - if: isbn10 or isbn13
    then:
      - for: k in range(len(code) - 1)
        do: p(turn * weight(k) * digit(code[k])) total
      - p(-turn * digit(code[-1])) check
    else: z check
  - h probe
  - cswap probe, total, check
  - h probe
  - measure probe -> m

accept: m == 0
false_accept: (1 + cos(pi / modulus)**2) / 2

cases:
  - name: ISBN-13
    set: {code: 978-1-4920-3968-6}
    expect: P(accept) == 1
    expect_noisy: P(accept) > 0.75
  - name: ISBN-10 that ends in X
    set: {code: 0-8044-2957-X}
    expect: P(accept) == 1
    expect_noisy: P(accept) > 0.75
  - name: check digit off by two
    set: {code: 978-1-4920-3968-4}
    expect: P(accept) == (1 + cos(pi / 5)**2) / 2
    expect_noisy: P(accept) < 0.92
  - name: no ISBN at all
    set: {code: X00000000X}
    expect: P(accept) == 1/2
    expect_noisy: P(accept) == 1/2 within 0.2
