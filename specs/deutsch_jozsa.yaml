qspec: 1
kind: puzzle
title: Deutsch-Jozsa, constant or balanced in one query
description: >-
  A function of n bits is promised to be constant, or to be 1 on exactly half
  of its inputs. To be sure, a classical program needs 2**(n - 1) + 1 queries.

params:
  n: {default: 3, min: 3, doc: input bits}
  hidden: {default: vote, choices: [zero, one, parity, vote], doc: the function in the box}

let:
  is_constant: hidden in ["zero", "one"]

registers:
  x: {qubits: n}

oracles:
  f:
    inputs: {x: n}
    value: >-
      hidden == "one" if is_constant else
      parity(x) if hidden == "parity" else
      sum(x[:3]) >= 2

program:
  - h x
  - f x
  - h x
  - measure x -> m

outputs:
  verdict: '"balanced" if any(m) else "constant"'
  win: (verdict == "constant") == is_constant

show: [verdict, m]

expect:
  - P(win) == 1
  - queries(f) == 1

expect_noisy:
  - P(win) > 3/4

cases:
  - name: every function
    each: hidden in ["zero", "one", "parity", "vote"]
  - name: what the vote leaves behind
    set: {n: 3, hidden: vote}
    expect: P(m == "111") == 1/4
    expect_noisy: P(parity(m) == 1) > 3/4
  - name: twelve bits
    set: {n: 12, hidden: parity}
    expect: P(all(m)) == 1
    expect_noisy: mean(sum(m)) > 9
