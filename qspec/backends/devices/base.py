"""What fakes and hardware share: the same checks, and the same compiled circuits."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from qiskit import QuantumCircuit
from qiskit.transpiler import Target, TranspilerError

from qspec.backends.base import DEVICE, Backend, Footprint, Order, Rehearsal
from qspec.backends.devices.chip import Chip
from qspec.backends.devices.games import place_game, preparation_of
from qspec.backends.devices.jobs import Portion, least_seconds, portions
from qspec.backends.devices.puzzles import place_puzzle
from qspec.backends.devices.reading import Reading
from qspec.backends.devices.rules import check_program, native_steps, verify_native
from qspec.backends.devices.wiring import Placed
from qspec.diagnostics import BackendError, SpecError
from qspec.ir import Circuit, Measure


class Compiled(NamedTuple):
    native: QuantumCircuit | None  # `None` if it measures nothing, and so need not run
    reading: Reading
    footprint: Footprint


class Device(Backend):
    capabilities = DEVICE
    target: Target

    def check(self, circuit: Circuit) -> None:
        check_program(circuit, self.name, self.target, self.options)

    def compile(self, circuits: Sequence[Circuit]) -> list[Compiled]:
        """Circuits on the same registers get one layout and, in a game, one preparation."""
        groups: dict[object, list[Circuit]] = {}
        for circuit in filter(_measures, dict.fromkeys(circuits)):
            shared = preparation_of(circuit) if circuit.parties else None
            key = circuit.qubit_registers, circuit.rewrites, circuit.parties, shared
            groups.setdefault(key, []).append(circuit)
        if not groups:
            raise SpecError(
                f"no qubit is measured, so `{self.name}` has nothing to do",
                help="leave out `--backend`",
            )
        chip = Chip(self.target)
        compiled: dict[Circuit, Compiled] = {}
        for group in groups.values():
            try:
                placed = (place_game if group[0].parties else place_puzzle)(group, chip)
            except TranspilerError as error:
                raise BackendError(
                    f"Qiskit could not compile for `{self.name}`: {error.message}",
                    help="nothing was run; try another device",
                ) from None
            compiled.update(zip(group, map(self._verified, placed), strict=True))
        return [
            compiled.get(circuit) or Compiled(None, Reading.of(circuit), Footprint({}, (), 0, 0))
            for circuit in circuits
        ]

    def rehearse(self, order: Order) -> Rehearsal:
        compiled = self.compile(order.circuits)
        jobs = self.plan_jobs(compiled, order.shots)
        executions = sum(len(job.circuits) * job.shots for job in jobs)
        footprints = [one.footprint for one in compiled]
        return Rehearsal(footprints, len(jobs), executions, least_seconds(executions))

    def plan_jobs(self, compiled: Sequence[Compiled], shots: int) -> list[Portion]:
        return portions([one.native for one in compiled], shots, twirling=self.options.twirling)

    def _verified(self, placed: Placed) -> Compiled:
        circuit, native, layout = placed
        verify_native(native, self.target)
        steps = native_steps(native)
        footprint = Footprint(
            layout={
                f"{register.name}[{place}]": layout[qubit]
                for register in circuit.qubit_registers
                for place, qubit in enumerate(register.indices)
                if qubit in layout
            },
            qubits=sorted({qubit for _, qubits in steps for qubit in qubits}),
            depth=native.depth(),
            two_qubit_gates=sum(len(qubits) == 2 for _, qubits in steps),
        )
        return Compiled(native, Reading.of(circuit), footprint)


def _measures(circuit: Circuit) -> bool:
    return any(isinstance(op, Measure) for op in circuit.ops)
