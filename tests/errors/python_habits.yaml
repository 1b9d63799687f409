qspec: 1
kind: puzzle
params:
  s: "110"
  word: {type: text, default: 10}
  flip: no
  basis: X
registers:
  q: {qubits: 2}
  t: {qubits: 1}
oracles:
  f: {inputs: {x: 2}, value: all(x)}
program:
  - rx(np.pi) q
  - rx(len(s)) q
  - rx(pi * word[0]) q
  - {if: flip, then: x q}
  - {if: i == 0, then: x q}
  - {if: word.isdigit(), then: x q}
  - {match: basis, with: {x: h q, z: []}}
  - f q, t
  - qc.cx(0, 1)
  - for k in range(2): h q
  - {repeat: 3}
  - h q
    x q
  - measure q -> m
expect:
  - P(m == "00" or "11") == 1
  - P(m[0]) == 0.5 +- 0.01
  - P(m[0] | m[1]) == 1
shots: 100
name: Habits
