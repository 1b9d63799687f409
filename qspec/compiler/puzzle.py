"""A puzzle is one circuit for each value of its draws, with outputs computed from each shot."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from qspec import ir, limits
from qspec.compiler.constants import bind_formulas
from qspec.compiler.context import Context, Layout
from qspec.compiler.events import check_puzzle_events
from qspec.compiler.measurements import Memory
from qspec.compiler.operations import Operations
from qspec.compiler.plan import Scoring, Trial
from qspec.compiler.steps import Lowering
from qspec.diagnostics import SpecError
from qspec.expr.rows import RowEvaluator
from qspec.expr.scope import BitRegister
from qspec.expr.values import Value
from qspec.spec.model import Definition, Puzzle, Validator
from qspec.spec.nodes import Text


def compile_puzzle(context: Context, puzzle: Puzzle) -> Scoring:
    layout, operations = Layout.of(context), Operations(context)
    operations.check_matrices()
    draws = _draws(context, puzzle)
    outputs = [output.name for output in puzzle.outputs if output.parameters is None]
    trials = []
    for drawn in context.evaluator.budget.loop(draws):
        memory, scope = Memory(layout, layout.bits), context.constants.child(drawn)
        ops = Lowering(context, operations, layout.qubits, memory).program(puzzle.program, scope)
        scope = bind_formulas(puzzle.outputs, scope.child(memory.names))
        for name in (*outputs, *(puzzle.show or ())):
            with context.problems.collecting(name.span):
                RowEvaluator.empty().resolve(scope.find(name)[0])
        if context.problems:
            continue
        circuit = ir.Circuit(layout.qubit_registers, memory.as_registers(), tuple(ops))
        trials.append(Trial(drawn, Fraction(1, len(draws)), circuit, scope))
    check_puzzle_events(context, puzzle, [trial.scope for trial in trials])
    shown = (outputs or _always_measured(trials)) if puzzle.show is None else puzzle.show
    return Scoring(tuple(trials), tuple(shown))


def compile_validator(context: Context, validator: Validator) -> Scoring:
    bound = Definition(Text.at("false_accept", validator.false_accept.span), validator.false_accept)
    return replace(compile_puzzle(context, validator), for_claims=(bound,))


def _draws(context: Context, puzzle: Puzzle) -> list[dict[str, Value]]:
    every = context.evaluator.assignments(puzzle.draw, context.constants)
    draws = list(islice(every, limits.CIRCUITS + 1))
    if not draws:
        raise SpecError("there is nothing to draw", puzzle.draw[0].span, "list at least one value")
    if len(draws) > limits.CIRCUITS:
        raise SpecError(
            f"this draws more than the limit of {limits.CIRCUITS:,} values",
            puzzle.draw[0].span,
            "each value is one circuit, so draw fewer, or measure qubits for the randomness",
        )
    return draws


def _always_measured(trials: Sequence[Trial]) -> list[str]:
    """The bit registers that every circuit fills."""

    def is_full(trial: Trial, name: str) -> bool:
        register, _ = trial.scope.find(name)
        return isinstance(register, BitRegister) and None not in register.bits

    names = [register.name for trial in trials[:1] for register in trial.circuit.bit_registers]
    return [name for name in names if all(is_full(trial, name) for trial in trials)]
