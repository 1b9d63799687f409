"""Takes plans through a backend and the judge."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from qspec import limits
from qspec.backends import registry
from qspec.backends.base import Backend, Execution, Progress
from qspec.backends.noise import Noise
from qspec.compiler.plan import Plan
from qspec.diagnostics import SpecError
from qspec.ir import Circuit
from qspec.judge.case import bind_claims, judge_case
from qspec.judge.claims import BoundClaim
from qspec.judge.report import Report

DEFAULT_ALPHA = 1e-6


@dataclass(frozen=True)
class Run:
    """Plans that have passed every check that needs no shots."""

    plans: Sequence[Plan]
    claims: Sequence[Sequence[BoundClaim]]  # for each plan
    backend: Backend
    shots: int | None
    seed: int
    alpha: float

    @classmethod
    def prepare(
        cls,
        plans: Sequence[Plan],
        *,
        backend: str = "auto",
        shots: int | None = None,
        seed: int | None = None,
        alpha: float = DEFAULT_ALPHA,
        noise: Noise | str | None = None,
    ) -> "Run":
        check_sampling(shots, alpha)
        chosen = registry.choose(backend, _circuits(plans), noise=noise)
        shots = chosen.default_shots and (shots or chosen.default_shots)
        claims = [
            bind_claims(p, p.claims(noise=chosen.is_noisy), sampled=bool(shots)) for p in plans
        ]
        return cls(
            plans, claims, chosen, shots, secrets.randbits(32) if seed is None else seed, alpha
        )

    def execute(self, progress: Progress | None = None) -> Report:
        executions = self.backend.run(
            _circuits(self.plans),
            shots=self.shots or 0,
            seed=self.seed,
            progress=progress or (lambda _: None),
        )
        return self.judge(executions)

    def judge(self, executions: Sequence[Execution]) -> Report:
        """Split the error budget evenly among the claims that rest on shots."""
        uncertain = sum(bool(claim.ranges) for claims in self.claims for claim in claims)
        remaining = iter(executions)
        cases = tuple(
            judge_case(
                plan,
                claims,
                list(islice(remaining, len(plan.trials))),
                self.alpha / max(1, uncertain),
            )
            for plan, claims in zip(self.plans, self.claims, strict=True)
        )
        return Report(
            self.plans[0].spec.title,
            self.backend.name,
            self.shots,
            self.seed,
            self.alpha,
            cases,
            self.backend.noise,
            self.plans[0].spec.sources,
        )


def check_sampling(shots: int | None, alpha: float) -> None:
    if shots is not None and not 1 <= shots <= limits.SHOTS:
        raise SpecError(f"cannot take {shots:,} shots", help=f"ask for 1 to {limits.SHOTS:,}")
    if not 1e-100 <= alpha < 1:
        raise SpecError(
            f"alpha cannot be {alpha}", help="it is a small chance of error, such as 1e-6"
        )


def _circuits(plans: Sequence[Plan]) -> list[Circuit]:
    return [trial.circuit for plan in plans for trial in plan.trials]
