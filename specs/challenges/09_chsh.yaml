qspec: 1
kind: game
title: Beat every classical team at CHSH
description: >-
  Alice and Bob may share any state, but may not talk. Their answers must
  differ exactly when both questions are 1. No classical team wins more than
  three rounds in four. Win 85 in a hundred.

open: [registers, shared, strategy]

players:
  alice:
    question: x in [0, 1]
    answer: a in [0, 1]
  bob:
    question: y in [0, 1]
    answer: b in [0, 1]

win: a xor b == x * y

expect:
  - P(win) > classical_value
  - P(win) >= 0.85
