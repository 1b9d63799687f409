from tests.benchmarks.harness import Figure, baseline, qspec, side_by_side


def figures():
    run = qspec("run", "specs/counterfeit_coin.yaml", "--set", "n=1000", "--shots")
    ours, theirs, tenfold = side_by_side(
        [*run, "100000"], baseline("counterfeit_coin_stim.py", 1_000, 100_000), [*run, "1000000"]
    )
    both = f"{ours}; {theirs}"
    yield Figure("time against baseline", ours.seconds / theirs.seconds, at_most=2, detail=both)
    yield Figure("memory against baseline", ours.megabytes / theirs.megabytes, at_most=2)
    yield Figure(
        "ten times the shots, time", tenfold.seconds / ours.seconds, at_most=11, detail=str(tenfold)
    )
    # The peak of one command differs by up to 2% from run to run.
    yield Figure("ten times the shots, memory", tenfold.megabytes / ours.megabytes, at_most=1.02)
