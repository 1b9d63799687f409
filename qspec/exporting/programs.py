"""Writes a plan's circuits in another tool's format, with a manifest that says how to read them."""

import io
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from qspec.backends.stim_program import Branch, as_cliffords, branches
from qspec.circuits.esop import cubes
from qspec.compiler.plan import Plan
from qspec.diagnostics import SpecError, suggest
from qspec.exporting.script import qiskit_script
from qspec.expr.values import show
from qspec.files import write_file
from qspec.ir import Circuit, Parity

MANIFEST = "manifest.json"


@dataclass(frozen=True)
class _Program:
    suffix: str
    content: bytes
    records: dict[int, int] | None = (
        None  # where each bit is in the output, if not at its own index
    )
    conditions: list[dict[str, Any]] = field(default_factory=list)


def export(plan: Plan, target: str, folder: Path) -> list[Path]:
    """Write every program and then the manifest. Nothing is written unless all can be."""
    if target not in TARGETS:
        raise SpecError(f"cannot compile to `{target}`", help=suggest(target, TARGETS))
    if not plan.trials:
        raise SpecError(
            "this game has no strategy to compile", plan.spec.kind.span, "add `strategy`"
        )
    files: dict[str, bytes] = {}
    entries = []
    for number, trial in enumerate(plan.trials):
        programs = list(TARGETS[target](trial.circuit, f"{plan.spec.title}: {trial.label}"))
        for branch, program in enumerate(programs):
            stem = f"circuit_{number:0{len(str(len(plan.trials) - 1))}}"
            name = stem + f"_branch_{branch}" * (len(programs) > 1) + program.suffix
            files[name] = program.content
            entries.append(
                {
                    "file": name,
                    "label": trial.label,
                    "weight": float(trial.weight),
                    "qubits": {r.name: r.indices for r in trial.circuit.qubit_registers},
                    "bits": _bit_map(trial.circuit, program.records),
                    "conditions": program.conditions,
                }
            )
    manifest = {
        "format": 1,
        "target": target,
        "title": plan.spec.title,
        "case": plan.case,
        "draws": plan.draws,
        "params": {name: show(value) for name, value in plan.params.items()},
        "circuits": entries,
    }
    files[MANIFEST] = (json.dumps(manifest, indent=1) + "\n").encode()
    return [write_file(folder / name, content) for name, content in files.items()]


def _bit_map(circuit: Circuit, records: dict[int, int] | None) -> dict[str, Any]:
    relabelled = dict(circuit.relabelled)

    def source(bit: int) -> dict[str, Any]:
        parity = relabelled.get(bit, Parity((bit,)))
        read = (
            parity.inputs
            if records is None
            else [records[b] for b in parity.inputs if b in records]
        )
        return {"xor": read, "flip": parity.flip}

    return {
        register.name: list(map(source, register.indices)) for register in circuit.bit_registers
    }


def _stim(circuit: Circuit, title: str) -> Iterator[_Program]:
    for leaf in branches(as_cliffords(circuit.ops)).leaves():
        conditions = [_condition(branch) for branch in leaf.path[1:]]
        yield _Program(".stim", f"{leaf.whole_circuit()}\n".encode(), leaf.records, conditions)


def _condition(branch: Branch) -> dict[str, Any]:
    """An odd number of the terms must hold. A bit that is not measured on this path is 0."""
    records = branch.parent.records if branch.parent else {}
    terms = [
        [{"record": records[bit], "is": int(value)} for bit, value in cube if bit in records]
        for cube in (cubes(branch.condition) if branch.condition else ())
        if not any(value and bit not in records for bit, value in cube)
    ]
    return {"xor": terms}


def _qiskit(circuit: Circuit, title: str) -> Iterator[_Program]:
    yield _Program(".py", qiskit_script(circuit, title).encode())


def _qasm3(circuit: Circuit, title: str) -> Iterator[_Program]:
    from qiskit import qasm3, transpile

    from qspec.backends.qiskit_circuits import to_qiskit

    standard = ["x", "y", "z", "h", "s", "sdg", "t", "tdg", "sx", "p", "rx", "ry", "rz", "u", "id"]
    standard += ["cx", "cy", "cz", "ch", "cp", "crx", "cry", "crz", "swap", "ccx", "cswap"]
    basis = [*standard, "measure", "reset", "if_else"]
    native = transpile(to_qiskit(circuit), basis_gates=basis, optimization_level=0)
    yield _Program(".qasm", qasm3.dumps(native).encode())


def _qpy(circuit: Circuit, title: str) -> Iterator[_Program]:
    from qiskit import qpy

    from qspec.backends.qiskit_circuits import to_qiskit

    built, buffer = to_qiskit(circuit), io.BytesIO()
    built.name = title
    qpy.dump(built, buffer)
    yield _Program(".qpy", buffer.getvalue())


TARGETS: dict[str, Callable[[Circuit, str], Iterator[_Program]]] = {
    "qiskit": _qiskit,
    "stim": _stim,
    "qasm3": _qasm3,
    "qpy": _qpy,
}
