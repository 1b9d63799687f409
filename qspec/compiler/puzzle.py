"""A puzzle is one circuit for each value of its draws, with outputs computed from each shot."""

from fractions import Fraction
from itertools import islice

from qspec import ir, limits
from qspec.compiler.constants import bind_formulas
from qspec.compiler.context import Context, Layout
from qspec.compiler.measurements import Memory
from qspec.compiler.operations import Operations
from qspec.compiler.passes import finish
from qspec.compiler.plan import Scoring, Trial
from qspec.compiler.steps import Lowering
from qspec.diagnostics import SpecError
from qspec.expr.rows import RowEvaluator
from qspec.spec.model import Puzzle


def compile_puzzle(context: Context, puzzle: Puzzle) -> Scoring:
    layout, operations = Layout.of(context), Operations(context)
    operations.check_matrices()
    draws = list(
        islice(context.evaluator.assignments(puzzle.draw, context.constants), limits.CIRCUITS + 1)
    )
    if not 0 < len(draws) <= limits.CIRCUITS:
        raise SpecError(
            "there is nothing to draw"
            if not draws
            else f"this draws more than the limit of {limits.CIRCUITS:,} values",
            puzzle.draw[0].span,
            f"each value is one circuit: give `draw` from 1 to {limits.CIRCUITS:,} of them",
        )
    outputs = [output.name for output in puzzle.outputs if output.parameters is None]
    trials = []
    for drawn in context.evaluator.budget.loop(draws):
        memory, scope = Memory(layout, layout.bits), context.constants.child(drawn)
        ops = Lowering(context, operations, layout.qubits, memory).program(puzzle.program, scope)
        scope = bind_formulas(puzzle.outputs, scope.child(memory.names))
        for name in outputs:
            with context.problems.collecting():
                RowEvaluator.empty().resolve(scope.find(name)[0])
        if context.problems:
            continue
        finished = finish(ops, optimize=context.optimize, spare_bit=layout.spare_bit)
        circuit = ir.Circuit(
            layout.qubit_registers, memory.as_registers(), finished.ops, finished.relabelled
        )
        trials.append(Trial(drawn, Fraction(1, len(draws)), circuit, scope))
    if puzzle.show is not None:
        return Scoring(tuple(trials), puzzle.show)
    measured = [{register.name for register in trial.circuit.bit_registers} for trial in trials]
    everywhere = [
        r.name
        for trial in trials[:1]
        for r in trial.circuit.bit_registers
        if all(r.name in m for m in measured)
    ]
    return Scoring(tuple(trials), tuple(outputs or everywhere))
