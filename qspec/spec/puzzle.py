"""Reads and checks the keys of a puzzle, and of a validator, which is one."""

from dataclasses import replace
from itertools import chain

from qspec.diagnostics import suggest
from qspec.expr import syntax
from qspec.spec import model
from qspec.spec.names import NameChecker
from qspec.spec.nodes import Text
from qspec.spec.reader import Reader, listed
from qspec.spec.sealing import awaited_outputs


def read_puzzle(reader: Reader) -> model.Puzzle:
    document = reader.document
    events = [key for key in ("win", "accept") if key in document]
    return model.Puzzle(
        program=reader.steps(document.get("program")),
        draw=reader.bindings(document.get("draw")),
        outputs=(
            *reader.definitions("outputs"),
            *(
                model.Definition(document.key(key), reader.expression(document[key]))
                for key in events
            ),
        ),
        show=tuple(tuple(listed(names)) for names in listed(document["show"]))
        if "show" in document
        else None,
    )


def read_validator(reader: Reader) -> model.Validator:
    document, missing = reader.document, Text.at("", reader.document.span)
    return model.Validator(
        **vars(read_puzzle(reader)),
        input=document.get("input", missing),
        false_accept=reader.optional(document, "false_accept") or syntax.Broken(missing.span),
        reference=document.get("reference"),
        lengths=reader.optional(document, "lengths"),
        labels=tuple(map(str, listed(document.get("labels")))),
    )


def check_puzzle(checker: NameChecker, puzzle: model.Puzzle, *for_claims: str) -> None:
    spec = checker.spec
    view = checker.bindings(puzzle.draw, checker.constants())
    for register in spec.registers.values():
        if register.owner:
            checker.problems.add("only a game has owners", register.owner.span, "remove `owner`")
    bits = [register.name for register in spec.registers.values() if not register.holds_qubits]
    drawn = [Text.at(name, binding.span) for binding in puzzle.draw for name in binding.names]
    outputs = [output.name for output in puzzle.outputs]
    declared = [*drawn, *bits, *checker.measured(puzzle.program), *outputs]
    checker.declare([*checker.constant_names(), *declared])
    view = view.adding([*bits, *checker.maybe_measured(puzzle.program)])
    qubits = frozenset(spec.registers.keys() - bits)
    in_steps = view.barring(
        outputs,
        "`{}` is an output, which steps cannot read",
        "write its expression here, or name it in `let` as a function",
    )
    checker.steps(puzzle.program, replace(in_steps, qubits=qubits))
    awaited = awaited_outputs(spec) if spec.challenge and spec.challenge.awaits_outputs else []
    view, per_shot = view.adding(awaited), [*declared, *awaited]
    checker.claims(
        checker.definitions(puzzle.outputs, view), [*for_claims, *model.STATE_ESTIMATORS]
    )
    showable = [*per_shot, *checker.maybe_measured(puzzle.program)]
    for name in chain.from_iterable(puzzle.show or ()):
        if name not in showable or any(
            o.name == name and o.parameters is not None for o in puzzle.outputs
        ):
            remedy = suggest(name, per_shot, "name it under `outputs`")
            checker.problems.add(f"`{name}` is not an output", name.span, remedy)


def check_validator(checker: NameChecker, validator: model.Validator) -> None:
    check_puzzle(checker, validator, "false_accept")
    checker.expressions(checker.constants(), validator.false_accept, validator.lengths)
    name, params = validator.input, checker.spec.params
    if name not in params:
        remedy = suggest(name, params, "declare it under `params`, with `type: text`")
        checker.problems.add(f"`{name}` is not a param", name.span, remedy)
    elif params[name].type != "text":
        remedy = f"write `{name}: {{type: text, default: ...}}`"
        checker.problems.add(f"the input `{name}` must be a text param", name.span, remedy)
