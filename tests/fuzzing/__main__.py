"""A long run: python -m tests.fuzzing TARGET SECONDS [FIRST_SEED]"""

import contextlib
import itertools
import random
import sys
import tempfile
import time
import traceback

from tests.fuzzing.attempts import attempt

target, deadline = sys.argv[1], time.process_time() + float(sys.argv[2])
first = int(sys.argv[3]) if sys.argv[3:] else random.randrange(10**9)
faults, results = set(), 0
with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    for seed in itertools.count(first):
        if time.process_time() > deadline:
            break
        try:
            results += attempt(target, seed)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # a panic in a library's Rust is no `Exception`
            cause = error.__cause__ if isinstance(error, AssertionError) else None
            frames = traceback.extract_tb((cause or error).__traceback__)
            frame = [frame for frame in frames if "site-packages" not in frame.filename][-1]
            if (place := (frame.filename, frame.lineno, type(error))) not in faults:
                faults.add(place)
                print(f"seed {seed}: {frame.filename}:{frame.lineno}: {error!r:.300}", flush=True)
print(f"{target}: {seed - first:,} inputs from seed {first}, {results:,} ran, {len(faults)} faults")
sys.exit(bool(faults))
