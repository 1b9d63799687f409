from tests.benchmarks.harness import Figure, baseline, qspec, side_by_side

TELEPORT = "tests/inputs/teleport.yaml"
RUNS = {
    "teleportation": [TELEPORT],
    "teleportation under noise": [TELEPORT, "--noise", "depolarizing=0.01,readout=0.01"],
    "CHSH under noise": ["chsh", "--noise", "depolarizing=0.01"],
    "magic square on fake_brisbane": ["magic_square", "--backend", "fake_brisbane"],
}
MILLION = 1_000_000


def figures():
    for name, arguments in RUNS.items():
        commands = (qspec("run", *arguments, "--shots", shots) for shots in (1_000, MILLION))
        # A thousand shots may leave a claim inconclusive.
        few, many = side_by_side(*commands, repeats=3, exit_codes=(0, 3))
        yield Figure(
            f"{name}, 1,000 times the shots, times as long",
            many.seconds / few.seconds,
            at_most=1.5,
            detail=f"{few}; {many}",
        )
        yield Figure(f"{name}, MB", many.megabytes, at_most=250)
    ours, theirs = side_by_side(
        qspec("run", TELEPORT, "--shots", MILLION),
        baseline("teleport_qiskit.py", MILLION),
        repeats=3,
    )
    ratio = theirs.seconds / ours.seconds
    yield Figure("teleportation, times faster", ratio, at_least=15, detail=f"{ours}; {theirs}")
