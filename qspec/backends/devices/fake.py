"""Simulates an IBM device from its calibration, on only the qubits that each circuit uses."""

from collections.abc import Iterator
from functools import lru_cache, partial

from qiskit import QuantumCircuit
from qiskit_aer import AerSimulator
from qiskit_aer.noise import NoiseModel

from qspec.backends.aer import noisy_method, simulate
from qspec.backends.base import Execution, Footprint, Order, batch_sizes, sampled
from qspec.backends.counts import Counts, shots_at_once
from qspec.backends.devices.base import Compiled
from qspec.backends.devices.calibration import Calibration
from qspec.backends.devices.ibm_device import IbmDevice
from qspec.backends.devices.quick_measurements import with_plain_measurements
from qspec.backends.devices.rules import native_steps
from qspec.backends.devices.snapshots import fake_names
from qspec.backends.devices.wiring import rewired
from qspec.diagnostics import LimitError, SpecError, suggest
from qspec.options import RunOptions
from qspec.seeds import derive_seed

MOST_QUBITS = 20
MOST_WORK = 1 << 25  # two-qubit gates times amplitudes
_MOST_SHOTS_AT_ONCE = 1 << 19
_MOST_AMPLITUDES_AT_ONCE = 1 << 22  # over all shots, where each takes its own course

_calibration = lru_cache(maxsize=4)(Calibration)


class FakeBackend(IbmDevice):
    def __init__(self, name: str, options: RunOptions) -> None:
        super().__init__(name, options)
        if name not in (known := fake_names()):
            remedy = suggest(name, known, "`qspec backends` lists the fakes")
            raise SpecError(f"unknown backend `{name}`", help=remedy)
        self._calibration = _calibration(name)
        self.target, self.pause = self._calibration.target, self._calibration.pause

    def run(self, order: Order) -> list[Execution]:
        compiled = [  # Aer has one kind of measurement
            one if one.native is None else one._replace(native=with_plain_measurements(one.native))
            for one in self.compile(order.circuits)
        ]
        for one in compiled:
            self._check_size(one.footprint)
        used: dict[tuple[int, ...], set[tuple[str, tuple[int, ...]]]] = {}
        for native, _, footprint in compiled:
            if native is not None:
                used.setdefault(tuple(footprint.qubits), set()).update(native_steps(native))
        noises = {qubits: self._calibration.noise(qubits, steps) for qubits, steps in used.items()}
        executions = []
        for place, one in enumerate(compiled):
            total = sampled(
                order, place, partial(_sample, one, noises.get(tuple(one.footprint.qubits)))
            )
            executions.append(Execution(total, one.footprint.two_qubit_gates, one.footprint))
        return executions

    def _check_size(self, footprint: Footprint) -> None:
        qubits, gates = len(footprint.qubits), footprint.two_qubit_gates
        if qubits > MOST_QUBITS:
            size = f"{qubits} qubits, over the limit of {MOST_QUBITS}"
        elif gates > MOST_WORK >> qubits:
            size = f"{gates:,} two-qubit gates on {qubits} qubits, over the {MOST_WORK >> qubits:,}"
        else:
            return
        raise LimitError(
            f"on `{self.name}` this takes {size} that a fake simulates",
            help="`--dry-run` shows the layout; `stim` with `--noise` takes larger Clifford specs",
        )


def _sample(one: Compiled, noise: NoiseModel | None, shots: int, seed: int) -> Iterator[Counts]:
    if one.native is None:
        yield one.unmeasured(shots)
        return
    narrow = rewired(one.native, one.footprint.qubits)
    method = noisy_method(narrow.num_qubits, shots, is_dynamic=_is_dynamic(narrow))
    simulator = AerSimulator(method=method, noise_model=noise)
    most = _MOST_AMPLITUDES_AT_ONCE >> narrow.num_qubits
    most = shots_at_once(
        sum(one.reading.widths.values()),
        _MOST_SHOTS_AT_ONCE if method == "density_matrix" else most,
    )
    for batch, count in enumerate(batch_sizes(shots, most)):
        bits, tallies = simulate(simulator, narrow, count, derive_seed(seed, batch))
        yield one.counts(bits, tallies)


def _is_dynamic(native: QuantumCircuit) -> bool:
    return "measure" in native.remove_final_measurements(inplace=False).count_ops() or (
        native.has_control_flow_op()
    )
