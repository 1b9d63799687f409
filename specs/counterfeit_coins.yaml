qspec: 1
kind: puzzle
title: Several false coins, and a balance that is only level or tilted
description: >-
  Finds any set of fewer than half the coins, after Iwama, Nishimura, Raymond
  and Teruyama. An odd number of false coins on the pans never balances. An
  even number balances for some ways to split the coins, and amplitude
  amplification finds those. So "tilted" comes to mean "odd", and one such
  query reveals the whole set. It takes 4 * rounds + 1 weighings for any n.

params:
  n: {default: 6, min: 3, doc: number of coins}
  fakes: {default: [1, 4], doc: indices of the false coins}
  rounds: {default: 1, min: 0, doc: rounds of amplitude amplification}
  w: {default: 1/3, min: 0, max: 1, doc: the least chance of a level split that the rounds amplify}

assume:
  - 2 * len(fakes) < n
  - all(coin in range(n) and index(fakes, coin) == k for k, coin in enumerate(fakes))

let:
  pairs: ceil(n / 2)
  # The chosen coins pair off in order, and each pair puts one coin in each pan: +1 or -1.
  pan(rank, sides): 1 - 2 * (rank % 2 xor sides[rank // 2])
  alpha(j): 2 * atan2(1, tan(2 * pi * j / (2 * rounds + 1)) * sqrt(w))

registers:
  query: {qubits: n}
  sides: {qubits: pairs}

oracles:
  tilted:
    inputs: {query: n, sides: pairs}
    value: sum(query[coin] * pan(sum(query[:coin]), sides) for coin in fakes) != 0

unitaries:
  find_level:
    on: {query: n, sides: pairs}
    do:
      - h sides
      - for: j in range(1, rounds + 1)
        do:
          # Turning the tilted states one way is turning the level ones the other.
          - pow(alpha(rounds + 1 - j) / pi) @ tilted query, sides
          - h sides
          - x sides
          - ctrl @ p(-alpha(j)) sides[1:], sides[0]
          - x sides
          - h sides

program:
  # Every choice of an even number of coins.
  - h query[1:]
  - cx query[1:], query[0]
  - find_level query, sides
  - tilted query, sides
  - inv @ find_level query, sides
  - h query
  - measure query -> seen

outputs:
  majority: 2 * sum(seen) > n
  found: "[coin for coin in range(n) if seen[coin] != majority]"
  win: found == sorted(fakes)

show: [found]

expect:
  - queries(tilted) == 4 * rounds + 1
  - P(win) > 1/3

cases:
  - name: one weighing
    set: {n: 6, fakes: [1, 4], rounds: 0}
    expect: P(win) == 315/512
  - name: every pair of six
    set: {n: 6}
    each: fakes in combinations(range(n), 2)
    expect: P(win) == 1
  - name: three of eight
    set: {n: 8, fakes: [0, 3, 7]}
    expect: P(win) == 1
  - name: two rounds
    set: {n: 6, fakes: [1, 4], rounds: 2}
    expect: P(win) > 0.95
  - name: four of ten
    set: {n: 10, fakes: [1, 2, 6, 9]}
    expect: P(win) > 0.98
