"""Puts circuits that have no players on a device, all with one layout."""

from collections.abc import Sequence

from qiskit import QuantumCircuit

from qspec.backends.devices.chip import Chip, Edge, edges_of, mean_uses
from qspec.backends.devices.rules import native_steps
from qspec.backends.devices.wiring import Placed, empty, rewired, router, used_qubits, wired
from qspec.ir import Circuit, Rewrites


def place_puzzle(circuits: Sequence[Circuit], chip: Chip) -> list[Placed]:
    """One layout makes the circuits comparable: a validator's reference stands for its inputs."""
    qubits, rewrites = used_qubits(circuits), circuits[0].rewrites
    built = [wired(circuit.ops, qubits, circuit.bit_count, rewrites) for circuit in circuits]
    routed, starts = built, list(range(len(qubits)))
    layout = _best_place(built, chip)
    if layout is None:
        routed, starts, found = _routed(built, chip, rewrites)
        layout = _best_place(routed, chip) or found
    places = {qubit: layout[start] for qubit, start in zip(qubits, starts, strict=True)}
    return [
        Placed(circuit, chip.translate(on_wires, layout, rewrites), places)
        for circuit, on_wires in zip(circuits, routed, strict=True)
    ]


def _best_place(circuits: Sequence[QuantumCircuit], chip: Chip) -> list[int] | None:
    uses = mean_uses((circuit, 1 / len(circuits)) for circuit in circuits)
    return chip.place(circuits[0].num_qubits, uses)


def _routed(
    circuits: Sequence[QuantumCircuit], chip: Chip, rewrites: Rewrites
) -> tuple[list[QuantumCircuit], list[int], list[int]]:
    """The circuits with swaps, the wire that each old one starts as, and a qubit for each wire."""
    region = chip.region(circuits[0].num_qubits)
    qubits = sorted({qubit for pair in region for qubit in pair})
    edges = [(qubits.index(first), qubits.index(second)) for first, second in region]
    sample = router(edges, None, rewrites).run(_sample(circuits))
    starts = sample.layout.initial_index_layout(filter_ancillas=True)
    routed = [sample]
    if len(circuits) > 1:
        routed = list(map(router(edges, starts, rewrites).run, circuits))
    touched = {wire for one in routed for _, wires in native_steps(one) for wire in wires}
    kept = sorted(touched.union(starts))
    narrowed = [rewired(circuit, kept) for circuit in routed]
    return narrowed, [kept.index(start) for start in starts], [qubits[wire] for wire in kept]


def _sample(circuits: Sequence[QuantumCircuit]) -> QuantumCircuit:
    """Enough of the circuits, end to end, to show every pair that any of them joins."""
    if len(circuits) == 1:
        return circuits[0]
    sample = empty(circuits[0].num_qubits, max(circuit.num_clbits for circuit in circuits))
    seen: set[Edge] = set()
    for circuit in sorted(circuits, key=len, reverse=True):
        if not seen.issuperset(edges := edges_of(circuit)):
            seen |= edges
            sample.compose(circuit, clbits=range(circuit.num_clbits), inplace=True)
            sample.barrier()
    return sample
