"""Fifty players on one real server, each on a connection of their own."""

import asyncio
import json
import random
import statistics
import tempfile
import time

from tests.benchmarks.harness import Figure
from tests.web.studio import serving

GAMES = 50
LEVEL = {
    "name": "bundled:minesweeper/level4.yaml",
    "params": {"rows": 16, "cols": 30, "mines": 72, "entanglement": 4},
}


def figures():
    with tempfile.TemporaryDirectory() as folder, serving(folder) as studio:
        for pace, pause, moves in [("4 moves a second each", 0.25, 60), ("no pause", 0, 150)]:
            games = [deal(studio, seed) for seed in range(GAMES)]
            spent = sum(studio.process.cpu_times()[:2])
            waits = asyncio.run(play_all(studio.http.base_url.port, games, pause, moves))
            spent = sum(studio.process.cpu_times()[:2]) - spent
            yield Figure(
                f"{GAMES} games on 16x30, {pace}, 95th percentile in ms",
                1000 * statistics.quantiles(waits, n=20)[-1],
                at_most=50,
                detail=f"{len(waits):,} moves, median {1000 * statistics.median(waits):.1f} ms, "
                f"{1000 * spent / len(waits):.2f} ms of the server's CPU each",
            )


def deal(studio, seed):
    request = LEVEL | {"params": LEVEL["params"] | {"seed": seed}}
    path = "/api/games/" + studio.http.post("/api/games", json=request).json()["key"]
    return path, studio.http.get(path).json()["position"]


async def play_all(port, games, pause, moves):
    players = (play(port, *game, pause, moves, random.Random(k)) for k, game in enumerate(games))
    return [wait for waits in await asyncio.gather(*players) for wait in waits]


async def play(port, path, position, pause, moves, chance):
    """HTTP by hand: a client library would cost more than the server, and be timed with it."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    waits = []
    for _ in range(moves):
        await asyncio.sleep(chance.uniform(0, 2 * pause))
        body = json.dumps({"move": legal_gate(position, chance)})
        started = time.perf_counter()
        writer.write(
            f"POST {path}/moves HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        head = await reader.readuntil(b"\r\n\r\n")
        reply = await reader.readexactly(int(head.split(b"content-length: ")[1].split()[0]))
        waits.append(time.perf_counter() - started)
        assert head.startswith(b"HTTP/1.1 200"), reply
        position = json.loads(reply)
    writer.close()
    return waits


def legal_gate(position, chance):
    gate, cells = chance.choice(position["gates"]), {}
    while len(cells) < (2 if gate in ("cx", "cy", "cz", "swap") else 1):
        row, col = chance.randrange(position["rows"]), chance.randrange(position["cols"])
        if position["cells"][row][col] == "hidden":
            cells[f"{row + 1},{col + 1}"] = None
    return " ".join([gate, *cells])
