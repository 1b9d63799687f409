"""What the compiler hands on."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from qspec.compiler.rules import Rules
from qspec.expr.scope import Scope
from qspec.expr.syntax import Claim
from qspec.expr.values import Value, show
from qspec.ir import Circuit
from qspec.spec.model import Definition, Expectations, Spec


@dataclass(frozen=True)
class Trial:
    """One circuit: a game's questions, or one value of each of a puzzle's draws."""

    choices: Mapping[str, Value]
    weight: Fraction
    circuit: Circuit
    scope: Scope  # every name that a claim may read of one shot

    @property
    def label(self) -> str:
        return ", ".join(f"{name}={show(value)}" for name, value in self.choices.items()) or "main"


@dataclass(frozen=True)
class Scoring:
    """What one kind of spec makes of its body."""

    trials: tuple[Trial, ...]
    shown: tuple[str, ...] = ()  # the names that the report tabulates
    rules: Rules | None = None
    for_claims: tuple[Definition, ...] = ()  # names that claims get, in terms of `P` and `mean`


@dataclass(frozen=True, repr=False)
class Plan:
    spec: Spec
    case: str | None
    params: Mapping[str, Value]
    constants: Scope
    scoring: Scoring
    expectations: tuple[Expectations, ...] = field(default=())

    @property
    def trials(self) -> tuple[Trial, ...]:
        return self.scoring.trials

    def claims(self, *, noise: bool) -> tuple[Claim, ...]:
        return tuple(claim for part in self.expectations for claim in part.under(noise=noise))

    def __repr__(self) -> str:
        return f"<plan for {self.spec.title!r}, circuits: {len(self.trials)}>"
