"""Rewrites that keep the distribution of outcomes exactly."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from qspec.circuits.clifford import clifford_gates
from qspec.circuits.observables import measure_in_place
from qspec.compiler.passes.final_measurements import simplify_final_measurements
from qspec.compiler.passes.fusion import fuse_into_cliffords
from qspec.compiler.passes.rotations import merge_rotations
from qspec.ir import If, Measure, Op, Parity, Prepare


@dataclass(frozen=True)
class Finished:
    ops: tuple[Op, ...]
    relabelled: tuple[tuple[int, Parity], ...] = ()


def finish(
    ops: Sequence[Op],
    *,
    optimize: bool,
    spare_bit: Callable[[int], int] | None,
    is_local: bool = False,
) -> Finished:
    """Make operations ready for the backends.

    `spare_bit` is `None` if more operations will follow these. `is_local` says that they are all
    one player's, so that any of them may be traded for a cheaper measurement.
    """
    relabelled: dict[int, Parity] = {}
    if optimize:
        ops = _in_every_branch(merge_rotations, ops)
        if spare_bit:
            ops, relabelled = simplify_final_measurements(ops, spare_bit, is_local=is_local)
        ops = _in_every_branch(fuse_into_cliffords, ops)
        ops = _in_every_branch(_prepare_with_gates, ops)
    return Finished(tuple(_in_every_branch(_measure_with_gates, ops)), tuple(relabelled.items()))


def _in_every_branch(rewrite: Callable[[Sequence[Op]], list[Op]], ops: Iterable[Op]) -> list[Op]:
    def inside(op: If) -> If:
        then, otherwise = (tuple(_in_every_branch(rewrite, arm)) for arm in (op.then, op.otherwise))
        return replace(op, then=then, otherwise=otherwise)

    return rewrite([inside(op) if isinstance(op, If) else op for op in ops])


def _prepare_with_gates(ops: Sequence[Op]) -> list[Op]:
    rewritten: list[Op] = []
    for op in ops:
        gates = clifford_gates(op) if isinstance(op, Prepare) else None
        rewritten += [op] if gates is None else gates
    return rewritten


def _measure_with_gates(ops: Sequence[Op]) -> list[Op]:
    rewritten: list[Op] = []
    for op in ops:
        is_pauli = isinstance(op, Measure) and op.observable != "Z"
        rewritten += measure_in_place(op) if isinstance(op, Measure) and is_pauli else [op]
    return rewritten
