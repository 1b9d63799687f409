"""What a device and IBM's service accept. The client checks none of it before it sends a job."""

from collections.abc import Iterator, Sequence
from typing import NoReturn

from qiskit import QuantumCircuit
from qiskit.transpiler import Target

from qspec.backends.aer import first_dynamic
from qspec.backends.costs import two_qubit_gates
from qspec.backends.devices.feedback import flattened
from qspec.diagnostics import BackendError, SpecError, plural
from qspec.ir import Circuit, If, Measure, Op, Reset, qubits_of, walk
from qspec.options import RunOptions

PARTING = "parting"  # labels the barrier at which a game's players part
MOST_CONDITION_BITS = 32
MOST_TWO_QUBIT_GATES = 20_000  # before routing. qspec's own limit: long before it, all is noise


def check_program(circuit: Circuit, name: str, target: Target, options: RunOptions) -> None:
    """Raise a `SpecError` at the first step that the device cannot take."""

    def refuse(op: Op, reason: str, remedy: str = "") -> NoReturn:
        remedy = remedy or "use another device, or `--backend aer`, perhaps with `--noise`"
        raise SpecError(f"`{name}` cannot run this step: {reason}", op.span, remedy)

    used: set[int] = set()
    gates = 0
    for op in walk(circuit.ops):
        used.update(qubits_of(op))
        if len(used) > target.num_qubits:
            refuse(op, f"it has only {plural(target.num_qubits, 'qubit')}")
        if isinstance(op, Reset) and "reset" not in target:
            refuse(op, "it has no `reset`")
        if not isinstance(op, If):
            width = len(qubits_of(op))
            gates += two_qubit_gates([op]) if width > 2 else width == 2
            if gates > MOST_TWO_QUBIT_GATES:
                refuse(
                    op,
                    f"it takes the circuit past {MOST_TWO_QUBIT_GATES:,} two-qubit gates",
                    "a device would give only noise: lower the params, or use `--backend aer`",
                )
            continue
        if "if_else" not in target:
            refuse(op, "it has no feedback on measured bits")
        if len(op.condition.inputs) > MOST_CONDITION_BITS:
            refuse(
                op,
                f"a condition may read {MOST_CONDITION_BITS} bits, not {len(op.condition.inputs)}",
                "xor the qubits onto one with `cx`, and measure that",
            )
        for inner in walk((*op.then, *op.otherwise)):
            if isinstance(inner, Measure | Reset):
                refuse(
                    inner,
                    "IBM's devices neither measure nor reset under feedback",
                    "do this outside the `if` or `repeat`, and pick the shots with `given=`",
                )
        if options.decoupling:
            refuse(op, "feedback rules out decoupling", "leave out `--decoupling`")
    if options.twirling and (late := first_dynamic(circuit.ops)):
        refuse(late, "twirling needs every measurement to be final", "leave out `--twirling`")
    flattened(circuit.ops)


def verify_native(native: QuantumCircuit, target: Target) -> None:
    """A last look at what will be sent, which relies on nothing that the transpiler promised."""
    for name, qubits, depth in _steps(native, range(native.num_qubits), 0):
        is_allowed = not depth or name not in ("if_else", "measure", "reset")
        is_offered = name == "barrier" or target.instruction_supported(name, qubits)
        if not (is_allowed and is_offered):
            raise _miscompiled(f"the device does not take `{name}` on qubits {list(qubits)} there")


def verify_game(natives: Sequence[QuantumCircuit], seats: Sequence[Sequence[int]]) -> None:
    """Every question has the same preparation, and nothing passes between players after it."""
    seat_of = {qubit: seat for seat, qubits in enumerate(seats) for qubit in qubits}
    preparations = []
    for native in natives:
        parting = next(k for k, step in enumerate(native.data) if step.label == PARTING)
        preparations.append(native.data[: parting + 1])
        measured_by: dict[object, int | None] = {}
        for step in native.data[parting + 1 :]:
            owners = {seat_of.get(native.find_bit(qubit).index) for qubit in step.qubits}
            owners |= {measured_by[bit] for bit in step.clbits if bit in measured_by}
            if len(owners) > 1 or None in owners:
                raise _miscompiled(f"a `{step.name}` is not one player's own")
            if step.name == "measure":
                measured_by[step.clbits[0]] = owners.pop()
    if any(preparation != preparations[0] for preparation in preparations):
        raise _miscompiled("the preparation depends on the questions")


def native_steps(native: QuantumCircuit) -> list[tuple[str, tuple[int, ...]]]:
    """The name and qubits of each gate, measurement and reset, in every branch."""
    steps = _steps(native, range(native.num_qubits), 0)
    return [(name, qubits) for name, qubits, _ in steps if name not in ("barrier", "if_else")]


def _steps(
    circuit: QuantumCircuit, places: Sequence[int], depth: int
) -> Iterator[tuple[str, tuple[int, ...], int]]:
    place_of = dict(zip(circuit.qubits, places, strict=True))
    for step in circuit.data:
        qubits = tuple(place_of[qubit] for qubit in step.qubits)
        yield step.name, qubits, depth
        for block in step.operation.blocks if step.is_control_flow() else ():
            yield from _steps(block, qubits, depth + 1)


def _miscompiled(fault: str) -> BackendError:
    return BackendError(
        f"the circuits did not compile soundly for this device: {fault}",
        help="nothing was run; try another device, and please report this with the spec",
    )
