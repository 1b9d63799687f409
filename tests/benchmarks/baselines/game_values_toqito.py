"""Prints one value of a two-player game, with toqito: `classical` or an NPA level."""

import resource
import sys

import numpy as np
from toqito.nonlocal_games.nonlocal_game import NonlocalGame

MEMORY_BYTES = 6 * 2**30

resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
wanted, arrays = sys.argv[1], np.load(sys.argv[2])
game = NonlocalGame(arrays["probabilities"], arrays["wins"])
if wanted == "classical":
    print(game.classical_value())
else:
    print(game.commuting_measurement_value_upper_bound(k=wanted))
