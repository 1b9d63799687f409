"""The one path from a spec to a plan, and the module that each kind takes on it."""

from collections.abc import Callable
from typing import Any

from qspec.compiler.constants import bind_constants, bind_params, check_assumptions, check_params
from qspec.compiler.context import Context
from qspec.compiler.game import compile_game
from qspec.compiler.plan import Plan, Scoring
from qspec.compiler.puzzle import compile_puzzle
from qspec.compiler.variants import Variant
from qspec.diagnostics import Problems, SpecError
from qspec.expr.evaluator import Evaluator
from qspec.spec.model import Spec

_COMPILERS: dict[str, Callable[[Context, Any], Scoring]] = {
    "puzzle": compile_puzzle,
    "validator": compile_puzzle,
    "game": compile_game,
}


def compile_variant(spec: Spec, variant: Variant, *, optimize: bool = True) -> Plan:
    """Compile, or raise every error that the spec has with these params."""
    problems, evaluator = Problems(spec.problems), Evaluator()
    with problems.collecting(spec.kind.span):
        params = bind_params(spec, variant.settings, problems)
        check_params(spec, variant.settings, params, problems)
        constants = bind_constants(spec, params, evaluator, problems)
        if check_assumptions(spec, constants, evaluator, problems):
            context = Context(spec, variant.case, constants, evaluator, problems, optimize)
            try:
                scoring = _COMPILERS[spec.kind](context, spec.body)
            except RecursionError:
                remedy = "use fewer layers of blocks and unitaries"
                raise SpecError("the steps nest too deeply to compile", help=remedy) from None
            if not problems:
                expectations = (
                    spec.expectations,
                    *([variant.case.expectations] if variant.case else []),
                )
                return Plan(spec, variant.name, params, constants, scoring, expectations)
    raise SpecError.of(problems)
