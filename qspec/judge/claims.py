"""Reads a claim against a plan: which quantities it needs, and its two sides in terms of them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import takewhile

from qspec.circuits.paths import most_queries
from qspec.classical.value import classical_value
from qspec.compiler.constants import bind_formulas
from qspec.compiler.plan import Plan
from qspec.diagnostics import SpecError, suggest
from qspec.expr import syntax
from qspec.expr.evaluator import Evaluator
from qspec.expr.intervals import EVERYTHING, ZERO_TO_ONE, Interval, IntervalEvaluator, Real
from qspec.expr.numbers import inexact
from qspec.expr.rows import RowEvaluator
from qspec.expr.scope import BUILTIN_SCOPE, Derived, Form, Scope, Unavailable
from qspec.expr.values import Value, real
from qspec.judge.quantities import Quantity

Lookup = Callable[[Quantity], Value]


class BoundClaim:
    """Making one finds every fault of the claim that needs no shots to show."""

    def __init__(self, claim: syntax.Claim, plan: Plan, *, sampled: bool) -> None:
        self.claim = claim
        self.plan = plan
        self.ranges: dict[Quantity, Interval] = {}  # the quantities that it needs
        self._sampled = sampled
        self._queries: dict[str, int] = {}
        self.intervals(self._discover)
        self.margin: Real | None = None
        if claim.within:
            self.margin = Evaluator().evaluate_as(_as_margin, claim.within, plan.constants)

    def values(self, lookup: Lookup) -> tuple[Real, Real]:
        left, right = self._sides(Evaluator(), lambda value: inexact(real(value)), lookup)
        return left, right

    def intervals(self, lookup: Lookup) -> tuple[Interval, Interval]:
        left, right = self._sides(IntervalEvaluator(), Interval.of, lookup)
        return left, right

    def _sides(
        self, evaluator: Evaluator, convert: Callable[[Value], Value], lookup: Lookup
    ) -> list[Value]:
        scope = self._scope(lookup)
        return [
            evaluator.evaluate_as(convert, side, scope)
            for side in (self.claim.left, self.claim.right)
        ]

    def _discover(self, quantity: Quantity) -> Interval:
        trials = self.plan.trials
        if not trials:
            raise SpecError(
                "this game has no strategy to measure", help="add `strategy`, or remove the claim"
            )
        if quantity not in self.ranges:
            quantity.on(trials[0], RowEvaluator.empty())
            # Exact probabilities need no range: any two ends serve to scale by.
            self.ranges[quantity] = quantity.range(trials) if self._sampled else ZERO_TO_ONE
        return self.ranges[quantity] if self._sampled or quantity.is_event else EVERYTHING

    def _scope(self, lookup: Lookup) -> Scope:
        plan, rules = self.plan, self.plan.scoring.rules
        names: dict[str, Value] = {
            "P": Form("P", partial(self._estimator, lookup, True)),
            "mean": Form("mean", partial(self._estimator, lookup, False)),
            "queries": Form("queries", self._count_queries),
        }
        if rules:
            names["classical_value"] = Derived(classical_value, (rules,))
        for frame in takewhile(lambda frame: frame is not BUILTIN_SCOPE, plan.constants.frames()):
            for shadowed in names.keys() & frame.names.keys():
                del names[shadowed]
        for trial in plan.trials[:1]:
            for frame in takewhile(lambda frame: frame is not plan.constants, trial.scope.frames()):
                names |= {name: _per_shot(name) for name in frame.names}
        self._base = bind_formulas(plan.scoring.for_claims, plan.constants.child(names))
        return self._base

    def _estimator(self, lookup: Lookup, is_event: bool, call: syntax.Call, scope: Scope) -> Value:
        if len(call.arguments) != 1 or any(keyword.name != "given" for keyword in call.keywords):
            usage = f"{call.function.name}({'event' if is_event else 'value'}"
            raise SpecError(
                f"these are not the arguments of `{call.function.name}`",
                help=f"write `{usage})` or `{usage}, given=condition)`, and compare with `==`",
            )
        (argument,) = call.arguments
        if isinstance(argument, syntax.Literal) and isinstance(argument.value, str):
            remedy = f"say what it is the value of, as in `m == {argument.span.text}`"
            raise SpecError("text by itself is no event", argument.span, remedy)
        outer = set(self._base.frames())
        inner = [frame for frame in scope.frames() if frame not in outer]
        names = {name: value for frame in reversed(inner) for name, value in frame.names.items()}
        given = call.keywords[0].value if call.keywords else None
        return lookup(Quantity(call.arguments[0], given, is_event, tuple(names.items())))

    def _count_queries(self, call: syntax.Call, scope: Scope) -> int:
        oracles = self.plan.spec.oracles
        name = call.arguments[0].span.text if len(call.arguments) == 1 and not call.keywords else ""
        if name not in oracles:
            remedy = suggest(name, oracles) if oracles else "define one under `oracles`"
            raise SpecError("`queries` takes the name of one oracle", help=remedy)
        if name not in self._queries:
            counts = (most_queries(trial.circuit.ops, name) for trial in self.plan.trials)
            self._queries[name] = max(counts, default=0)
        return self._queries[name]


def _per_shot(name: str) -> Unavailable:
    return Unavailable(
        f"`{name}` differs from shot to shot", "use it inside `P(...)` or `mean(...)`"
    )


def _as_margin(value: Value) -> Value:
    margin = inexact(real(value))
    if margin < 0:
        raise SpecError("a margin cannot be negative", help="write a small positive number")
    return margin
