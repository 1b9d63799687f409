"""Divides a run into as few jobs as the service's limits allow."""

import base64
import io
import math
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from qiskit import QuantumCircuit, qpy

from qspec.backends.base import batch_sizes
from qspec.backends.devices.chip import uses_of
from qspec.diagnostics import LimitError

MOST_EXECUTIONS = 10_000_000  # circuits times shots, in one job
MOST_BYTES = 50_000_000
MOST_JOBS = 20  # qspec's own limit: hours of a device's time

_LEAST_SECONDS_A_SHOT = 250e-6  # the pause that IBM's devices make between shots
_BYTES_BESIDE_A_CIRCUIT = 400
_BYTES_TO_TWIRL_A_STEP = 6_000  # a two-qubit gate or a measurement: about 4,000 were measured
_RANDOMISATIONS = range(16, 33)


class Portion(NamedTuple):
    """What one of the service's jobs runs."""

    circuits: list[int]  # places among the run's circuits
    shots: int
    program: str


def portions(
    natives: Sequence[QuantumCircuit | None], shots: int, *, twirling: bool
) -> list[Portion]:
    """Every circuit of a job has the same shots, so the shots are divided where that will do."""

    def fitting(places: list[int]) -> Iterator[tuple[list[int], str]]:
        circuits = [natives[place] for place in places]
        program = pack(circuits)
        size = len(program) + _BYTES_BESIDE_A_CIRCUIT * len(places)
        if twirling:
            size += _BYTES_TO_TWIRL_A_STEP * sum(uses_of(one).total() for one in circuits)
        if size <= MOST_BYTES:
            yield places, program
        elif len(places) == 1:
            raise LimitError(
                f"one circuit takes more than the {MOST_BYTES:,} bytes that a job may have",
                help="shorten the program",
            )
        else:
            yield from fitting(places[: len(places) // 2])
            yield from fitting(places[len(places) // 2 :])

    jobs = []
    for places, program in fitting([k for k, one in enumerate(natives) if one is not None]):
        most = MOST_EXECUTIONS // len(places)
        if twirling:
            most -= most % _RANDOMISATIONS[0]  # a whole number of twirls, so none passes the limit
        jobs += [Portion(places, count, program) for count in batch_sizes(shots, most)]
    if len(jobs) > MOST_JOBS:
        raise LimitError(
            f"this run needs {len(jobs):,} jobs of up to {MOST_EXECUTIONS:,} executions, "
            f"over the limit of {MOST_JOBS}",
            help="ask for fewer shots",
        )
    return jobs


def least_seconds(executions: int) -> float:
    """A device takes at least this long, whatever the circuits."""
    return executions * _LEAST_SECONDS_A_SHOT


def twirls(shots: int) -> tuple[int, int]:
    """Randomisations and the shots of each, with as few as possible to spare."""
    count = min(shots, min(reversed(_RANDOMISATIONS), key=lambda count: -shots % count))
    return count, math.ceil(shots / count)


def pack(circuits: Sequence[QuantumCircuit]) -> str:
    data = io.BytesIO()
    qpy.dump(list(circuits), data)
    return base64.b64encode(zlib.compress(data.getvalue())).decode()


def unpack(program: str) -> list[QuantumCircuit]:
    return list(qpy.load(io.BytesIO(zlib.decompress(base64.b64decode(program)))))
