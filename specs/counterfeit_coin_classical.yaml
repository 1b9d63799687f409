qspec: 1
kind: puzzle
title: One light coin of eight, the classical way
description: >-
  Weigh coins 0-2 against 3-5, and then two of the suspects against each
  other. The balance has three outcomes, so two weighings tell apart up to
  nine coins. The qubits here only ever hold 0 or 1.

params:
  fake: {default: 5, min: 0, max: 7, doc: index of the light coin}

let:
  grams(coin): 9 if coin == fake else 10
  # The first half of the chosen coins go in the left pan, and the others in the right.
  pan(chosen, coin): 1 if 2 * sum(chosen[:coin]) < sum(chosen) else -1
  tilt(chosen): sum(chosen[coin] * pan(chosen, coin) * grams(coin) for coin in range(8))

registers:
  chosen: {qubits: 8}
  needle: {qubits: 2}

oracles:
  # 10 if the left pan is lighter, 01 if the right one is, and 00 if they are level.
  balance:
    inputs: {chosen: 8}
    value: "[tilt(chosen) < 0, tilt(chosen) > 0]"

program:
  - x chosen[:6]
  - balance chosen -> needle
  - measure needle -> first
  - reset chosen, needle
  - match: first
    with:
      10: x chosen[0:2]
      01: x chosen[3:5]
      00: x chosen[6:8]
  - balance chosen -> needle
  - measure needle -> second

outputs:
  pick(reading): index(["10", "01", "00"], reading)
  found: 3 * pick(first) + pick(second)

show: [first, second, found]

expect:
  - P(found == fake) == 1
  - queries(balance) == 2

cases:
  - name: every position
    each: fake in range(8)
