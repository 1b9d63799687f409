"""The magic square as a Qiskit user writes it. Usage: SCRIPT aer|fake_brisbane SHOTS"""

import sys

import numpy as np
from qiskit import QuantumCircuit, transpile

i, r = 1j, np.sqrt(0.5)
A = [
    r * np.array([[i, 0, 0, 1], [0, -i, 1, 0], [0, i, 1, 0], [1, 0, 0, i]]),
    0.5 * np.array([[i, 1, 1, i], [-i, 1, -1, i], [i, 1, -1, -i], [-i, 1, 1, -i]]),
    0.5 * np.array([[-1, -1, -1, 1], [1, 1, -1, 1], [1, -1, 1, 1], [1, -1, -1, -1]]),
]
B = [
    0.5 * np.array([[i, -i, 1, 1], [-i, -i, 1, -1], [1, 1, -i, i], [-i, i, 1, 1]]),
    0.5 * np.array([[-1, i, 1, i], [1, i, 1, -i], [1, -i, 1, i], [-1, -i, 1, -i]]),
    r * np.array([[1, 0, 0, 1], [-1, 0, 0, 1], [0, 1, 1, 0], [0, 1, -1, 0]]),
]
questions = [(a, b) for a in range(3) for b in range(3)]
circuits = []
for a, b in questions:
    circuit = QuantumCircuit(4)
    circuit.h([0, 1])
    circuit.z([0, 1])
    circuit.cx([0, 1], [2, 3])
    circuit.x([2, 3])
    circuit.unitary(A[a], [1, 0])
    circuit.unitary(B[b], [3, 2])
    circuit.measure_all()
    circuits.append(circuit)

shots = int(sys.argv[2])
if sys.argv[1] == "aer":
    from qiskit_aer import AerSimulator

    counts = AerSimulator().run(circuits, shots=shots).result().get_counts()
else:
    from qiskit_ibm_runtime import SamplerV2
    from qiskit_ibm_runtime.fake_provider import FakeBrisbane

    device = FakeBrisbane()
    native = transpile(circuits, device, optimization_level=3, seed_transpiler=1)
    counts = [
        pub.data.meas.get_counts() for pub in SamplerV2(device).run(native, shots=shots).result()
    ]

wins = 0
for (a, b), seen in zip(questions, counts, strict=True):
    for key, times in seen.items():
        a0, a1, b0, b1 = map(int, reversed(key))
        wins += times * ([a0, a1, a0 ^ a1][b] == [b0, b1, 1 ^ b0 ^ b1][a])
print(wins / (9 * shots))
