qspec: 1
kind: validator
title: ISSN check digit of a periodical
description: >
  The eight characters weigh 8 down to 1, and their sum is a multiple of eleven. X is ten, in the
  last place only.

params:
  code: {type: text, default: 0031-9007, ignore: " -"}

input: code
lengths: 8
labels: [ISSN, eISSN, e-ISSN, pISSN, p-ISSN, ISSN-L]
reference: 0031-9007

let:
  digit(c): 10 if c in "Xx" else int(c)
  numeric(s): all(c in "0123456789" for c in s)
  well_formed: len(code) == 8 and numeric(code[:7]) and code[7] in "0123456789Xx"

registers:
  q: {qubits: 1}

program:
  - x q
  - h q
  - if: well_formed
    then:
      for: k in range(8)
      do: p(2 * pi * (8 - k) * digit(code[k]) / 11) q
    else: p(pi) q
  - h q
  - measure q -> m

accept: m == 1
false_accept: cos(pi / 11)**2

cases:
  - name: Physical Review Letters
    set: {code: 0031-9007}
    expect: P(accept) == 1
    expect_noisy: P(accept) > 0.8
  - name: Quantum
    set: {code: 2521-327X}
    expect: P(accept) == 1
    expect_noisy: P(accept) > 0.8
  - name: check digit off by four
    set: {code: 0031-9003}
    expect: P(accept) == cos(4 * pi / 11)**2
    expect_noisy: P(accept) < 0.5
  - name: X in the wrong place
    set: {code: X000-0008}
    expect: P(accept) == 0
    expect_noisy: P(accept) < 0.2
