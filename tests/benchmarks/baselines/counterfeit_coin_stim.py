"""One false coin as a Stim expert writes it: only the even branch is built.

Usage: SCRIPT COINS SHOTS
"""

import sys

import numpy as np
import stim

n, shots, fake = int(sys.argv[1]), int(sys.argv[2]), 6
coins = " ".join(map(str, range(n)))
parity = " ".join(f"{coin} {n}" for coin in range(n))
circuit = stim.Circuit(
    f"H {coins}\nCX {parity}\nM {n}\nX {n}\nH {n}\nCX {fake} {n}\nH {coins}\nM {coins}"
)
bits = circuit.compile_sampler().sample(shots)
seen = bits[~bits[:, 0], 1:]
majority = 2 * seen.sum(axis=1) > n
print(len(seen) / shots, np.mean((seen != majority[:, None]).argmax(axis=1) == fake))
