"""A solution to start from, with the task and the names that it may use."""

import json
import textwrap
from collections.abc import Iterator

from qspec.expr.syntax import Binding, Expr
from qspec.formatting import one_line
from qspec.grading.grading import require_rules
from qspec.spec import model
from qspec.spec.loader import FORMAT
from qspec.spec.model import Spec
from qspec.spec.sealing import awaited_outputs


def solution_starter(rules: Spec, reference: str) -> str:
    """`reference` is what the solution says under `extends`."""
    require_rules(rules)
    about = [
        rules.title,
        *rules.description.splitlines(),
        "",
        *_task(rules),
        "",
        *_names(rules),
        "",
        "`qspec test` with this file's name tries every case.",
    ]
    comments = [f"# {line}".rstrip() for part in about for line in _wrapped(part)]
    body = [f"qspec: {FORMAT}", f"extends: {json.dumps(reference)}", *_open_parts(rules)]
    return "\n".join([*comments, *body, ""])


def _wrapped(text: str) -> list[str]:
    indent = "    " if text.startswith(" ") else ""
    return textwrap.wrap(one_line(text), 72, subsequent_indent=indent) or [""]


def _written(expr: Expr | Binding) -> str:
    return " ".join(expr.span.text.split())


def _task(rules: Spec) -> Iterator[str]:
    if isinstance(game := rules.body, model.NonlocalGame):
        for player in game.players:
            question, answer = _written(player.question), _written(player.answer)
            yield f"{player.name} is asked {question}, and answers {answer}."
        yield f"{game.payoff_name}: {_written(game.payoff)}"
    if claims := rules.expectations.noiseless:
        yield "It must meet these claims" + ", in every case" * bool(rules.cases) + ":"
        yield from (f"  {claim.text}" for claim in claims)


def _names(rules: Spec) -> Iterator[str]:
    challenge = rules.challenge
    assert challenge
    draws = [name for binding in getattr(rules.body, "draw", ()) for name in binding.names]
    functions = (one.head for one in rules.definitions if one.name not in challenge.hidden)
    groups = {
        "values": [
            *(name for name in (*rules.params, *draws) if name not in challenge.hidden),
            *functions,
        ],
        "registers": [
            f"{name} ({'qubits' if register.holds_qubits else 'bits'}: {_written(register.size)})"
            for name, register in rules.registers.items()
            if name not in challenge.hidden
        ],
        "oracles": [
            f"{name} (qubits: {', '.join(map(_written, oracle.inputs.values()))})"
            for name, oracle in rules.oracles.items()
        ],
        "unitaries": [name for name in rules.unitaries if name not in challenge.hidden_unitaries],
    }
    yield "You may use the built-ins, and `let`, `unitaries` and `circuits` of your own."
    yield from (
        f"  The rules' {group}: {', '.join(names)}" for group, names in groups.items() if names
    )
    if challenge.hidden:
        yield f"  Hidden from you: {', '.join(sorted(challenge.hidden))}"


def _open_parts(rules: Spec) -> Iterator[str]:
    players = getattr(rules.body, "players", ())
    for part in rules.challenge.open if rules.challenge else ():
        if part in rules.circuits:
            yield f"# Write the circuit in {part}.qasm, beside this file, or name a .stim file."
            yield from ("circuits:", f"  {part}: {{file: {part}.qasm}}")
        elif part == "registers":
            yield "registers:" if players else "registers: {}  # such as spare: {qubits: 1}"
            yield from (
                f"  q_{player.name}: {{qubits: 1, owner: {player.name}}}" for player in players
            )
        elif part == "strategy":
            yield "strategy:"
            for player in players:
                first = f"list({_written(player.answer.items)})[0]"
                yield from (f"  {player.name}:", "    do: []", f"    reply: {json.dumps(first)}")
        elif part == "outputs":
            yield "outputs:"
            yield from (f"  {name}: 0" for name in awaited_outputs(rules))
        elif part == "program" and (steps := list(_measurements(rules))):
            yield from ("program:", "  # Your steps go here, one to a line.", *steps)
        else:
            yield f"{part}: []  # steps, such as [h q, measure q -> m]"


def _measurements(rules: Spec) -> Iterator[str]:
    """Steps that fill the rules' bits, without which their claims would be errors."""
    registers = list(rules.registers.values())
    qubits = {_written(one.size): one.name for one in reversed(registers) if one.holds_qubits}
    for bits in registers:
        if not bits.holds_qubits and (source := qubits.get(_written(bits.size))):
            yield f"  - measure {source} -> {bits.name}"
