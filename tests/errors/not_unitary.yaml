qspec: 1
extends: magic_square
unitaries:
  A2:
    scale: 1/2
    matrix: [[i, 1, 1, i], [-i, 1, -1, i], [i, 1, 1, -i], [-i, 1, -1, -i]]
