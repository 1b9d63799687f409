qspec: 1
extends: counterfeit_coin.yaml
title: One false coin, one weighing, in nearly every shot
description: >-
  The balance needs an even number of coins, and half of all draws are odd.
  Drawing again costs no weighing, so the program repeats until it has an even
  one.

params:
  tries: {default: 10, min: 1, doc: the most draws in one shot}

program:
  - repeat:
      - reset coins, scale
      - h coins
      - cx coins, scale
      - measure scale -> odd
    until: odd == 0
    at_most: tries
  - if: odd == 0
    then:
      - x scale
      - h scale
      - balance coins -> scale
  - h coins
  - measure coins -> seen

expect:
  - P(found == fake) == 1 - 2**-tries
  - P(found == fake, given=odd == 0) == 1
  - P(seen[fake] == 1, given=odd == 0) == 1/2
  - queries(balance) == 1
