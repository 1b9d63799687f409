qspec: 1
kind: puzzle
title: Four queens by Grover search
description: >-
  Place four queens on a 4 x 4 board so that none attacks another. Each row's
  queen gets two qubits for its column. Two of the 256 placements work, and
  eight queries find one of them nearly every time.

params:
  rounds: {default: 8, min: 0, doc: Grover iterations}

let:
  columns(board): "[int(board[2 * row : 2 * row + 2]) for row in range(4)]"
  is_peaceful(at): all(abs(at[r] - at[s]) not in [0, s - r] for r, s in combinations(range(4), 2))
  angle: asin(sqrt(2 / 256))

registers:
  board: {qubits: 8}

oracles:
  peaceful:
    inputs: {board: 8}
    value: is_peaceful(columns(board))

program:
  - h board
  - for: round in range(rounds)
    do:
      - peaceful board
      # Reflect about the even superposition.
      - h board
      - x board
      - ctrl @ z board[1:], board[0]
      - x board
      - h board
  - measure board -> m

outputs:
  queens: columns(m) if is_peaceful(columns(m)) else none
  win: queens != none

show: [queens]

expect:
  - P(win) == sin((2 * rounds + 1) * angle)**2
  - P(queens == [1, 3, 0, 2]) == P(queens == [2, 0, 3, 1])
  - queries(peaceful) == rounds

cases:
  - name: the rise and fall
    each: rounds in [0, 2, 4, 17]
