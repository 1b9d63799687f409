"""From one plan and its shots to that plan's part of a report."""

from collections.abc import Sequence

from qspec.backends.base import Execution
from qspec.compiler.plan import Plan
from qspec.diagnostics import Problems, located
from qspec.expr.syntax import Claim
from qspec.expr.values import show
from qspec.judge.claims import BoundClaim, names_in
from qspec.judge.figures import game_figures, histogram
from qspec.judge.report import CaseResult, CircuitResult
from qspec.judge.shots import Shots
from qspec.judge.verdicts import judge_claim


def bind_claims(plan: Plan, claims: Sequence[Claim], *, sampled: bool) -> list[BoundClaim]:
    """The claims ready to judge, or all of their errors. Call this before spending any shots."""
    problems, bound = Problems(), []
    for claim in claims:
        with problems.collecting(claim.span):
            bound.append(BoundClaim(claim, plan, is_exact=not sampled))
    problems.raise_any()
    return bound


def judge_case(
    plan: Plan, claims: Sequence[BoundClaim], executions: Sequence[Execution], alpha_each: float
) -> CaseResult:
    shots = Shots(plan.trials, [ran.counts for ran in executions], plan.draws)
    rules = plan.scoring.rules
    circuits = tuple(
        CircuitResult(
            label=trial.label,
            choices=trial.choices,
            weight=float(trial.weight),
            two_qubit_gates=ran.two_qubit_gates,
            registers={
                register.name: len(register.indices) for register in trial.circuit.bit_registers
            },
            counts=ran.counts,
        )
        for trial, ran in zip(plan.trials, executions, strict=True)
    )
    read = names_in(*(side for claim in claims for side in claim.sides))
    with located(plan.spec.kind.span):
        return CaseResult(
            case=plan.case,
            params={name: show(value) for name, value in plan.params.items()},
            claims=tuple(judge_claim(claim, shots, alpha_each) for claim in claims),
            circuits=circuits,
            histograms=tuple(histogram(name, shots) for name in plan.scoring.shown),
            game=game_figures(rules, shots, alpha_each, bound_is_claimed="classical_value" in read)
            if rules
            else None,
        )
