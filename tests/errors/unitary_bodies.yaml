qspec: 1
kind: puzzle
registers:
  q: {qubits: 2}
unitaries:
  loop: {on: {a: 1}, do: loop a}
  peek: {on: {a: 1}, do: measure a -> m}
  reach: {on: {a: 1}, do: h q}
program: [loop q, peek q]
