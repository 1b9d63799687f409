qspec: 1
kind: validator
title: GTIN check digit of a barcode
description: >
  GTIN-8, GTIN-12 (UPC-A), GTIN-13 (EAN-13) and GTIN-14. From the right, the digits weigh
  1, 3, 1, 3 and so on, and their sum is a multiple of ten.

params:
  code: {type: text, default: 036000291452, ignore: " -"}

input: code
lengths: [8, 12, 13, 14]
labels: [GTIN, GTIN-8, GTIN-12, GTIN-13, GTIN-14, EAN, EAN-8, EAN-13, UPC, UPC-A]
reference: 036000291452

let:
  well_formed: len(code) in [8, 12, 13, 14] and all(c in "0123456789" for c in code)
  weight(k): 3 if (len(code) - k) % 2 == 0 else 1

registers:
  q: {qubits: 1}

program:
  - x q
  - h q
  - if: well_formed
    then:
      for: k in range(len(code))
      do: p(2 * pi * weight(k) * int(code[k]) / 10) q
    else: p(pi) q
  - h q
  - measure q -> m

accept: m == 1
false_accept: cos(pi / 10)**2

cases:
  - name: GTIN-8
    set: {code: 73513537}
    expect: P(accept) == 1
    expect_noisy: P(accept) > 0.8
  - name: GTIN-12
    set: {code: 0 36000 29145 2}
    expect: P(accept) == 1
    expect_noisy: P(accept) > 0.8
  - name: GTIN-13
    set: {code: 978-0-471-11709-4}
    expect: P(accept) == 1
    expect_noisy: P(accept) > 0.8
  - name: GTIN-14
    set: {code: 98412345678908}
    expect: P(accept) == 1
    expect_noisy: P(accept) > 0.8
  - name: check digit off by three
    set: {code: 036000291455}
    expect: P(accept) == cos(3 * pi / 10)**2
    expect_noisy: P(accept) < 0.6
  - name: leading zero lost
    set: {code: 36000291452}
    expect: P(accept) == 0
    expect_noisy: P(accept) < 0.2
