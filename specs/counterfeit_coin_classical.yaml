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
  load(pan): sum(pan[coin] * (9 if coin == fake else 10) for coin in range(8))

registers:
  left: {qubits: 8}
  right: {qubits: 8}
  needle: {qubits: 2}

oracles:
  # 10 if the left pan is lighter, 01 if the right one is, and 00 if they are level.
  balance:
    inputs: {left: 8, right: 8}
    value: "[load(left) < load(right), load(right) < load(left)]"

unitaries:
  # Puts coins on the pans, weighs them, and takes them off again.
  weigh:
    args: [on_left, on_right]
    on: {left: 8, right: 8, needle: 2}
    do:
      - x left[on_left]
      - x right[on_right]
      - balance left, right -> needle
      - x left[on_left]
      - x right[on_right]

program:
  - weigh([0, 1, 2], [3, 4, 5]) left, right, needle
  - measure needle -> first
  - reset needle
  - match: first
    with:
      10: weigh(0, 1) left, right, needle
      01: weigh(3, 4) left, right, needle
      00: weigh(6, 7) left, right, needle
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
