"""Reads the entries under `circuits`, and the files that they name."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from qspec.diagnostics import Source, SpecError, listing, plural, suggest
from qspec.expr.syntax import calls_in, free_names
from qspec.importing.imported import Imported
from qspec.importing.sources import imported, read_circuit_file
from qspec.spec import model
from qspec.spec.reader import Reader, listed

Finder = Callable[[str, Source], Source]  # from a reference, and the spec that holds it


def circuit_on_disk(reference: str, spec: Source) -> Source:
    return read_circuit_file(Path(spec.name).parent / reference)


def no_circuit(reference: str, spec: Source) -> Source:
    raise SpecError(f"the file `{reference}` is out of reach here")


def read_circuits(
    reader: Reader, find: Finder, fills: Sequence[Source]
) -> dict[str, model.Circuit]:
    """A fill takes the place of the file that an entry names. Of several, the last counts."""
    entries, by_name = reader.named("circuits"), {fill.circuit: fill for fill in fills}
    names = [name for name, _ in entries]
    for stranger in by_name.keys() - set(names):
        remedy = suggest(str(stranger), names) if names else "add a slot under `circuits`"
        reader.problems.add(f"the spec has no circuit `{stranger}` to fill", None, remedy)
    circuits = {}
    for name, node in entries:
        circuit = model.Circuit(
            name=name,
            parameters=tuple(map(str, listed(node.get("args")))),
            qubits=reader.optional(node, "qubits"),
            bits=reader.optional(node, "bits"),
        )
        file, source = node.get("file"), by_name.get(name)
        with reader.problems.collecting((file or name).span):
            if file and not source:
                source = replace(find(str(file), file.span.source), circuit=str(name))
            if source:
                _require_bound(circuit, read := imported(source))
                circuit = replace(circuit, source=source, imported=read)
        circuits[str(name)] = circuit
    return circuits


def _require_bound(circuit: model.Circuit, read: Imported) -> None:
    formulas = read.formulas.values()
    functions = {call.function for formula in formulas for call in calls_in(formula)}
    names = (name.name for one in formulas for name in free_names(one) if name not in functions)
    if unbound := sorted(set(names) - set(circuit.parameters)):
        raise SpecError(
            f"`{circuit.name}` has {plural(len(unbound), 'unbound parameter')}: "
            + listing(unbound, 8),
            circuit.name.span,
            f"list each under `args`, and give its value as in `{circuit.name}(pi/4) q`",
        )
