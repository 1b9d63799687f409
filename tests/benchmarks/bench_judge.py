import random
import tempfile
from pathlib import Path

from tests.benchmarks.harness import Figure, qspec, side_by_side


def write_rounds(path, count):
    """Each row has a time of its own, so no two lines are alike."""
    rng = random.Random(1)
    kinds = [f"{x},{y},{a},{b}" for x in (0, 1) for y in (0, 1) for a in (1, -1) for b in (1, -1)]
    with path.open("w") as file:
        file.write("time,x,y,a,b\n")
        file.writelines(f"{tick},{rng.choice(kinds)}\n" for tick in range(count))
    return path


def figures():
    with tempfile.TemporaryDirectory() as folder:
        tables = [write_rounds(Path(folder, f"{n}.csv"), n) for n in (500_000, 5_000_000)]
        for count in (10, 10**10):
            tables.append(Path(folder, f"counts{count}.csv"))
            rows = (f"{x},{y},1,1,{count}\n" for x in (0, 1) for y in (0, 1))
            tables[-1].write_text("x,y,a,b,count\n" + "".join(rows))
        commands = (qspec("judge", "chsh_inequality", table) for table in tables)
        small, large, few, billions = side_by_side(*commands, repeats=3, exit_codes=(1, 3))
    yield Figure("5,000,000 rounds, seconds", large.seconds, at_most=10)
    yield Figure("5,000,000 rounds, MB", large.megabytes, at_most=300)
    yield Figure("ten times the rows", large.seconds / small.seconds, at_most=10, detail=str(small))
    yield Figure("counts of billions, times as long", billions.seconds / few.seconds, at_most=1.2)
