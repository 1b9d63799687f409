import statistics
import sys
import time
from random import Random

from qspec.minesweeper import Game, open_level
from tests.benchmarks.harness import Figure, side_by_side

GATES = 2_000


def figures():
    for rows, cols, milliseconds in ((16, 30, 1), (100, 100, 5), (1000, 1000, 50)):
        times = sorted(gate_times(new_game(rows, cols)))
        yield Figure(
            f"{rows}x{cols}, ms for a gate and a new view, 99th percentile",
            times[len(times) * 99 // 100],
            at_most=milliseconds,
            detail=f"median {statistics.median(times):.3f}, slowest {times[-1]:.3f}",
        )
    times = sorted(measurement_times(new_game(1000, 1000)))
    yield Figure(
        "1000x1000, ms for a measurement, its flood and a new view, slowest",
        times[-1],
        at_most=50,
        detail=f"median {statistics.median(times):.3f}",
    )
    (cost,) = side_by_side([sys.executable, "-m", __name__], repeats=3)
    yield Figure("1000x1000, seconds for a process to create it", cost.seconds, at_most=10)
    yield Figure("1000x1000, MB", cost.megabytes, at_most=500)


def new_game(rows, cols):
    params = {"rows": rows, "cols": cols, "mines": rows * cols * 15 // 100, "entanglement": 4}
    return Game(open_level("minesweeper/level4", params=params, seed=1))


def gate_times(game):
    """Random gates of the full set on the mines, which are the costly cells, so groups merge."""
    random = Random(1)
    cells = [cell for group in game.level.groups for cell in group.cells]
    view = game.view()
    for _ in range(GATES):
        gate = random.choice(view.gates)
        while True:
            chosen = random.sample(cells, 2 if gate in ("cx", "cy", "cz", "swap") else 1)
            if all(view.clue(*cell) is None for cell in chosen):
                break
        milliseconds, view = timed(game, " ".join([gate, *(f"{r},{c}" for r, c in chosen)]))
        yield milliseconds


def measurement_times(game):
    random = Random(1)
    mines = {cell for group in game.level.groups for cell in group.cells}
    view = game.view()
    for _ in range(300):
        cell = random.randint(1, view.rows), random.randint(1, view.cols)
        if cell not in mines and view.clue(*cell) is None:
            milliseconds, view = timed(game, f"m {cell[0]},{cell[1]}")
            yield milliseconds


def timed(game, move):
    started = time.perf_counter()
    game.play(move)
    view = game.view()
    return 1000 * (time.perf_counter() - started), view


if __name__ == "__main__":
    new_game(1000, 1000).view()
