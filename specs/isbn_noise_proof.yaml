qspec: 1
kind: validator
title: ISBN check digit with a drawn multiplier
description: >
  Each shot multiplies the phase by a random t. A valid code still makes whole turns, and every
  wrong check digit accepts exactly half of the time: a gap that noise does not close.
extends: isbn.yaml

draw: t in range(modulus)

program:
  - x q
  - h q
  - if: isbn10 or isbn13
    then:
      for: k in range(len(code))
      do: p(2 * pi * t * weight(k) * digit(code[k]) / modulus) q
    else: p(pi) q
  - h q
  - measure q -> m

false_accept: 1/2

cases:
  - name: ISBN-13
    set: {code: 978-1-4920-3968-6}
    expect: P(accept) == 1
    expect_noisy: P(accept) > 0.8
  - name: ISBN-10 that ends in X
    set: {code: 0-8044-2957-X}
    expect: P(accept) == 1
    expect_noisy: P(accept) > 0.8
  - name: check digit off by one
    set: {code: 978-1-4920-3968-7}
    expect: P(accept) == 1/2
    expect_noisy: P(accept) == 1/2 within 0.1
  - name: two digits exchanged
    set: {code: 0-8044-2597-X}
    expect: P(accept) == 1/2
    expect_noisy: P(accept) == 1/2 within 0.1
  - name: no ISBN at all
    set: {code: X00000000X}
    expect: P(accept) == 0
    expect_noisy: P(accept) < 0.2
