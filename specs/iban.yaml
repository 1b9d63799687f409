qspec: 1
kind: validator
title: IBAN check digits of a bank account
description: >
  With its first four characters moved to the end, and each letter written as 10 to 35, an IBAN is
  a number that leaves 1 when divided by 97. This checks that and the general form, in which the
  check digits run from 02 to 98, but not each country's length or its own check digits.

params:
  code: {type: text, default: GB82 WEST 1234 5698 7654 32, ignore: " -."}

input: code
lengths: range(15, 35)
labels: IBAN
reference: GB82 WEST 1234 5698 7654 32

let:
  is_digit(c): c in "0123456789"
  is_letter(c): ("A" <= c <= "Z") or ("a" <= c <= "z")
  value(c): >
    int(c) if is_digit(c)
    else 10 + index("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz", c) % 26
  well_formed: >
    15 <= len(code) <= 34
    and all(is_letter(c) for c in code[:2])
    and all(is_digit(c) for c in code[2:4])
    and not code[2:4] in ["00", "01", "99"]
    and all(is_digit(c) or is_letter(c) for c in code[4:])
  moved: code[4:] + code[:4]
  widths: list(1 if is_digit(c) else 2 for c in moved)
  weight(k): 10**sum(widths[k + 1:])

registers:
  q: {qubits: 1}

program:
  - x q
  - h q
  - if: well_formed
    then:
      - for: k in range(len(code))
        do: p(2 * pi * weight(k) * value(moved[k]) / 97) q
      - p(-2 * pi / 97) q
    else: p(pi) q
  - h q
  - measure q -> m

accept: m == 1
false_accept: cos(pi / 97)**2

cases:
  - name: United Kingdom
    set: {code: GB82 WEST 1234 5698 7654 32}
    expect: P(accept) == 1
    expect_noisy: P(accept) > 0.8
  - name: Greece
    set: {code: GR16 0110 1050 0000 1054 7023 795}
    expect: P(accept) == 1
    expect_noisy: P(accept) > 0.8
  - name: Norway, in lower case
    set: {code: no93 8601 1117 947}
    expect: P(accept) == 1
    expect_noisy: P(accept) > 0.8
  - name: check digits off by thirty
    set: {code: GB52 WEST 1234 5698 7654 32}
    expect: P(accept) == cos(30 * pi / 97)**2
    expect_noisy: P(accept) < 0.6
  - name: no country
    set: {code: 1282 WEST 1234 5698 7654 32}
    expect: P(accept) == 0
    expect_noisy: P(accept) < 0.2
