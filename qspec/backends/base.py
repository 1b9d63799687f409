"""What every backend offers."""

from __future__ import annotations

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from qspec.backends.counts import Counts
from qspec.backends.noise import Noise
from qspec.diagnostics import LimitError, Problems
from qspec.ir import BitRows, Circuit, If, Measure, Reset, qubits_of, walk

Progress = Callable[[float], None]  # told the fraction of the work that is done


class DeviceOptions(NamedTuple):
    decoupling: bool = False
    twirling: bool = False
    instance: str | None = None  # by name or CRN; otherwise the client chooses


class Request(NamedTuple):
    """Why circuits are run. Hardware keeps it on record, so that another process can judge them."""

    kind: str  # the command that asked
    title: str
    details: Mapping[str, Any]  # JSON


class Footprint(NamedTuple):
    """A circuit as compiled for a device."""

    layout: Mapping[str, int]  # where each qubit starts or, in a game, is when the players part
    qubits: Sequence[int]  # all that it touches, with those that it only routes through
    depth: int
    two_qubit_gates: int


class Provenance(NamedTuple):
    """Where on hardware a circuit's shots came from."""

    run: str  # the id of the record
    instance: str
    jobs: Sequence[str]
    decoupling: bool
    twirling: bool
    sequence: BitRows  # each shot's outcome in the order taken, packed like `Counts.packed`


@dataclass(frozen=True)
class Execution:
    """One circuit as it ran."""

    counts: Counts  # over the circuit's outcome bits
    two_qubit_gates: int
    footprint: Footprint | None = None
    provenance: Provenance | None = None


class Backend(ABC):
    name: str
    is_noisy = False  # whether `expect_noisy` applies
    noise: Noise | None = None  # what `--noise` added
    default_shots: int | None = 10_000  # `None` if it gives probabilities, not shots

    @abstractmethod
    def check(self, circuit: Circuit) -> None:
        """Raise a `SpecError` at the line that keeps this backend from running the circuit."""

    @abstractmethod
    def run(
        self, circuits: Sequence[Circuit], *, shots: int, seed: int, progress: Progress
    ) -> list[Execution]: ...

    def check_all(self, circuits: Sequence[Circuit]) -> None:
        problems = Problems()
        for circuit in circuits:
            with problems.collecting():
                self.check(circuit)
        problems.raise_any()

    def run_for(
        self,
        request: Request | None,
        circuits: Sequence[Circuit],
        *,
        shots: int,
        seed: int,
        progress: Progress,
    ) -> list[Execution]:
        """As `run`. On hardware, `qspec resume` can then judge the shots, not just fetch them."""
        return self.run(circuits, shots=shots, seed=seed, progress=progress)


class Simulator(Backend):
    """A backend that runs one circuit at a time, in batches of shots."""

    def __init__(self, noise: Noise | None = None) -> None:
        self.noise = noise
        self.is_noisy = noise is not None

    @abstractmethod
    def sample(self, circuit: Circuit, shots: int, seed: int) -> Iterator[Counts]:
        """Counts that add up to exactly `shots`."""

    @abstractmethod
    def two_qubit_gates(self, circuit: Circuit) -> int: ...

    def run(
        self, circuits: Sequence[Circuit], *, shots: int, seed: int, progress: Progress
    ) -> list[Execution]:
        def batches(place: int, circuit: Circuit) -> Iterator[Counts]:
            done = 0
            for counts in self.sample(circuit, shots, derive_seed(seed, place)):
                done += counts.shots or 0
                progress((place + done / shots) / len(circuits))
                yield counts

        return [
            Execution(Counts.total(batches(place, circuit)), self.two_qubit_gates(circuit))
            for place, circuit in enumerate(circuits)
        ]


def derive_seed(*parts: object) -> int:
    """An independent seed. Counting up from one would not do: Aer's adjacent streams overlap."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=7).digest())


def batch_sizes(shots: int, most: int) -> Iterator[int]:
    return (min(most, shots - done) for done in range(0, shots, most))


def simulated_qubits(circuit: Circuit, backend: str, most: int) -> dict[int, int]:
    """A place for each qubit in use. Those that are only ever measured or reset share one."""
    places: dict[int, int] = {}
    idle: set[int] = set()
    for op in walk(circuit.ops):
        if isinstance(op, Measure | Reset):
            idle.update(op.targets)
        elif not isinstance(op, If):
            for qubit in qubits_of(op):
                places.setdefault(qubit, len(places))
            if len(places) > most:
                raise LimitError(
                    f"this step takes the program past the limit of {most} qubits on `{backend}`",
                    op.span,
                    "use fewer qubits, or only Clifford gates and `--backend stim`",
                )
    return dict.fromkeys(idle, len(places)) | places
