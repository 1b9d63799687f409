"""Samples Clifford circuits with Stim.

Stim's flip simulator tracks how each shot differs from a reference run. At a fork, a copy of it
goes down each arm, with a mask of the shots whose own bits chose that arm. So every shot follows
one path, with the right probability, and none is discarded.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
import stim
from numpy.typing import NDArray

from qspec.backends.base import Simulator, batch_sizes
from qspec.backends.costs import two_qubit_gates
from qspec.backends.counts import Counts, shots_at_once, tally_rows
from qspec.backends.stim_program import Branch, as_cliffords, branches
from qspec.ir import BitRows, Circuit, Op
from qspec.noise import Noise
from qspec.seeds import derive_seed

_MOST_SHOTS_AT_ONCE = 1 << 16
_MOST_BITS_AT_ONCE = 1 << 25


class StimBackend(Simulator):
    def check(self, circuit: Circuit) -> None:
        _program(circuit, self.options.noise)

    def two_qubit_gates(self, circuit: Circuit) -> int:
        return two_qubit_gates(_program(circuit, self.options.noise)[0])

    def sample(self, circuit: Circuit, shots: int, seed: int) -> Iterator[Counts]:
        _, root = _program(circuit, self.options.noise)
        size = 2 * circuit.qubit_count + max(leaf.measurements for leaf in root.leaves())
        most = min(_MOST_SHOTS_AT_ONCE, max(256, _MOST_BITS_AT_ONCE // max(1, size)))
        most = shots_at_once(circuit.bit_count, most)
        # One simulator serves every batch: fresh memory costs more than the sampling does.
        simulator = stim.FlipSimulator(
            batch_size=min(shots, most), num_qubits=circuit.qubit_count, seed=seed
        )
        for batch, count in enumerate(batch_sizes(shots, most)):
            simulator.clear()
            paths = _sample_paths(circuit, root, simulator, count, derive_seed(seed, batch))
            yield Counts.total(paths)


@lru_cache(maxsize=16)
def _program(circuit: Circuit, noise: Noise | None) -> tuple[Sequence[Op], Branch]:
    ops = as_cliffords(circuit.ops)
    return ops, branches(ops, noise)


def _sample_paths(
    circuit: Circuit, root: Branch, start: stim.FlipSimulator, shots: int, seed: int
) -> Iterator[Counts]:
    wanted = np.zeros(start.batch_size, bool)
    wanted[:shots] = True
    waiting = [(root, start, wanted)]
    while waiting:
        branch, simulator, taking = waiting.pop()
        simulator.do(branch.circuit)
        if not branch.arms:
            yield _counts(circuit, branch, simulator, taking)
        for arm in branch.arms:
            if arm.condition is not None:
                chose = taking & arm.condition.on(_bits(arm.condition.inputs, branch, simulator))
                if chose.any():
                    seed = derive_seed(seed)
                    waiting.append((arm, simulator.copy(seed=seed), chose))


def _bits(bits: Sequence[int], branch: Branch, simulator: stim.FlipSimulator) -> NDArray[np.bool_]:
    values = np.zeros((len(bits), simulator.batch_size), bool)
    for place, bit in enumerate(bits):
        if (record := branch.records.get(bit)) is not None:
            values[place] = (
                simulator.get_measurement_flips(record_index=record) ^ branch.reference[record]
            )
    return values.T


def _counts(
    circuit: Circuit, leaf: Branch, simulator: stim.FlipSimulator, taking: NDArray[np.bool_]
) -> Counts:
    flips = np.zeros((len(taking), 0), np.uint8)
    if leaf.measurements:
        by_record = simulator.to_numpy(bit_packed=True, output_measure_flips=True)[2]
        flips = _transposed(by_record)[: len(taking)]
    distinct, tallies = tally_rows(flips if taking.all() else flips[taking])
    records = np.unpackbits(distinct, axis=1, count=leaf.measurements, bitorder="little")
    bits = np.zeros((len(records), circuit.bit_count), np.uint8)
    bits[:, list(leaf.records)] = (records ^ leaf.reference)[:, list(leaf.records.values())]
    return Counts.of(circuit.outcomes(bits), tallies)


def _transposed(packed: BitRows) -> BitRows:
    """Transposes a packed bit matrix, ten times as fast as Stim does: each 8 x 8 block is one
    word, in which squares of side 1, 2 and then 4 swap across the diagonal."""
    padded = np.pad(packed, ((0, -len(packed) % 8), (0, 0)))
    blocks = padded.reshape(-1, 8, packed.shape[1]).transpose(2, 0, 1)
    words = np.ascontiguousarray(blocks).view("<u8")
    for shift, mask in ((7, 0x00AA00AA00AA00AA), (14, 0x0000CCCC0000CCCC), (28, 0xF0F0F0F0)):
        differing = (words ^ words >> shift) & mask
        words ^= differing ^ differing << shift
    return words.view(np.uint8).transpose(0, 2, 1).reshape(-1, len(padded) // 8)
