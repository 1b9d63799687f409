"""From one plan and its shots to that plan's part of a report."""

from collections.abc import Iterable, Sequence

from qspec.backends.base import Execution
from qspec.compiler.plan import Plan
from qspec.diagnostics import Problems, SpecError, located
from qspec.expr.syntax import Claim, free_names
from qspec.expr.values import show
from qspec.judge.claims import BoundClaim
from qspec.judge.figures import game_figures, histogram
from qspec.judge.report import CaseResult, CircuitResult
from qspec.judge.shots import Shots
from qspec.judge.verdicts import judge_claim


def bind_claims(plan: Plan, claims: Sequence[Claim], *, sampled: bool) -> list[BoundClaim]:
    """The claims ready to judge, or all of their errors. Call this before spending any shots."""
    problems, bound = Problems(), []
    for claim in claims:
        with problems.collecting(claim.span):
            bound.append(_bind(claim, plan, sampled=sampled))
    problems.raise_any()
    return bound


def _bind(claim: Claim, plan: Plan, *, sampled: bool) -> BoundClaim:
    """Where questions are drawn, what is known before the shots must hold for any other draw."""
    if not (sampler := plan.scoring.sampler):
        return BoundClaim(claim, plan, sampled=sampled)
    if "queries" in _names_read([claim]) and plan.spec.oracles:
        raise SpecError(
            "`queries` cannot be counted over a sample of the questions",
            help="claim it in a case with fewer players or questions",
        )
    bound, anything = BoundClaim(claim, plan, sampled=False), sampler.blurred(plan.trials[0])
    bound.ranges = {quantity: quantity.range([anything]) for quantity in bound.ranges}
    return bound


def _names_read(claims: Iterable[Claim]) -> set[str]:
    return {
        name.name for claim in claims for side in claim.expressions for name in free_names(side)
    }


def judge_case(
    plan: Plan, claims: Sequence[BoundClaim], executions: Sequence[Execution], alpha_each: float
) -> CaseResult:
    shots = Shots(plan.trials, [ran.counts for ran in executions], plan.draws)
    rules = plan.scoring.rules
    circuits = tuple(
        CircuitResult(
            label=trial.label,
            weight=float(trial.weight),
            two_qubit_gates=ran.two_qubit_gates,
            registers={
                register.name: len(register.indices) for register in trial.circuit.bit_registers
            },
            counts=ran.counts,
        )
        for trial, ran in zip(plan.trials, executions, strict=True)
    )
    read = _names_read(bound.claim for bound in claims)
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
