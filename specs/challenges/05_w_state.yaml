qspec: 1
kind: puzzle
title: The W state
description: >-
  Write a circuit that shares one excitation evenly among three qubits. No
  Clifford circuit does, so you will need a rotation by an unusual angle.

open: [solution]

circuits:
  solution: {qubits: 3}

registers:
  q: {qubits: 3}

program: solution q

expect: fidelity(q, (|001> + |010> + |100>) / sqrt(3)) == 1
