"""Takes plans through a backend and the judge."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from qspec import limits
from qspec.backends import registry
from qspec.backends.base import Backend, DeviceOptions, Execution, Progress, Request
from qspec.backends.noise import Noise
from qspec.compiler.plan import SHOTS_PER_DRAW, Plan
from qspec.diagnostics import Diagnostic, Problems, SpecError
from qspec.ir import Circuit
from qspec.judge.case import bind_claims, judge_case
from qspec.judge.claims import BoundClaim
from qspec.judge.report import CaseResult, Report

DEFAULT_ALPHA = 1e-6


@dataclass(frozen=True)
class Run:
    """Plans that have passed every check that needs no shots."""

    plans: Sequence[Plan]
    claims: Sequence[Sequence[BoundClaim]]  # for each plan
    circuits: Sequence[Circuit]
    backend: Backend
    shots: int | None
    seed: int
    alpha: float
    warnings: Sequence[Diagnostic]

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
        draws: int | None = None,
        device: DeviceOptions | None = None,
    ) -> "Run":
        check_sampling(shots, alpha)
        seed = secrets.randbits(32) if seed is None else seed
        plans = [plan.drawn(seed, draws) for plan in plans]
        chosen, circuits, warnings = choose_backend(
            backend,
            lambda is_noiseless: [c for p in plans for c in p.circuits(is_noiseless=is_noiseless)],
            noise,
            device,
        )
        usual = SHOTS_PER_DRAW if any(plan.draws for plan in plans) else chosen.default_shots
        shots = chosen.default_shots and (shots or usual)
        claims = [
            bind_claims(p, p.claims(noise=chosen.is_noisy), sampled=bool(shots)) for p in plans
        ]
        return cls(plans, claims, circuits, chosen, shots, seed, alpha, warnings)

    @property
    def labels(self) -> list[str]:
        """A name for each circuit."""
        prefixes = [f"{plan.case}: " if len(self.plans) > 1 else "" for plan in self.plans]
        pairs = zip(prefixes, self.plans, strict=True)
        return [prefix + trial.label for prefix, plan in pairs for trial in plan.trials]

    @property
    def request(self) -> Request | None:
        """What a job record keeps, so that `qspec resume` can judge this run."""
        if not registry.is_hardware(self.backend.name):
            return None
        from qspec.compiler.stored_plans import store_plans

        details = {"seed": self.seed, "alpha": self.alpha, **store_plans(self.plans)}
        return Request("run", self.plans[0].spec.title, details)

    def execute(self, progress: Progress | None = None) -> Report:
        executions = self.backend.run_for(
            self.request,
            self.circuits,
            shots=self.shots or 0,
            seed=self.seed,
            progress=progress or (lambda _: None),
        )
        return self.judge(executions)

    def judge(self, executions: Sequence[Execution]) -> Report:
        spec, backend = self.plans[0].spec, self.backend
        cases = judge_cases(self.plans, self.claims, executions, self.alpha)
        return Report(
            spec.title,
            backend.name,
            self.shots,
            self.seed,
            self.alpha,
            cases,
            backend.noise,
            spec.sources,
            merge_notes(self.plans, registry.is_device(backend.name)) if backend.is_noisy else (),
            (*warnings_of(self.plans, self.claims), *self.warnings),
        )


def choose_backend(
    name: str,
    circuits: Callable[[bool], list[Circuit]],
    noise: Noise | str | None,
    device: DeviceOptions | None,
) -> tuple[Backend, list[Circuit], list[Diagnostic]]:
    """`circuits` gives them as a noiseless simulator may run them, or as any other backend must."""
    wanted = circuits(noise is None and not registry.is_device(name))
    try:
        return registry.choose(name, wanted, noise=noise, device=device), wanted, []
    except SpecError as error:
        if name != "stim" or noise is None:
            raise
        place, merged = error.diagnostics[0].span, circuits(True)
    warning = Diagnostic(
        "Stim can run this step only merged with others, so noise acts on a different circuit",
        place,
        "use `--backend aer` to run the steps as they are written",
    )
    return registry.choose(name, merged, noise=noise, device=device), merged, [warning]


def merge_notes(plans: Sequence[Plan], on_device: bool) -> tuple[str, ...]:
    notes = (plan.merge_note(on_device=on_device) for plan in plans)
    return tuple(dict.fromkeys(filter(None, notes)))[:3]


def warnings_of(
    plans: Sequence[Plan], claims: Sequence[Sequence[BoundClaim]]
) -> tuple[Diagnostic, ...]:
    warnings = Problems(warning for plan in plans for warning in plan.warnings)
    warnings.extend(w for of_plan in claims for claim in of_plan for w in claim.warnings())
    return tuple(warnings)


def judge_cases(
    plans: Sequence[Plan],
    claims: Sequence[Sequence[BoundClaim]],
    executions: Sequence[Execution],
    alpha: float,
) -> tuple[CaseResult, ...]:
    """Split the error budget evenly among the claims that rest on shots."""
    uncertain = sum(bool(claim.quantities) for of_plan in claims for claim in of_plan)
    remaining, cases = iter(executions), []
    for plan, of_plan in zip(plans, claims, strict=True):
        own = list(islice(remaining, len(plan.trials)))
        case = judge_case(plan, of_plan, own, alpha / max(1, uncertain))
        circuits = tuple(
            replace(circuit, footprint=ran.footprint, provenance=ran.provenance)
            for circuit, ran in zip(case.circuits, own, strict=True)
        )
        cases.append(replace(case, circuits=circuits, draws=plan.draws))
    return tuple(cases)


def check_sampling(shots: int | None, alpha: float) -> None:
    if shots is not None and not 1 <= shots <= limits.SHOTS:
        raise SpecError(f"cannot take {shots:,} shots", help=f"ask for 1 to {limits.SHOTS:,}")
    if not 1e-100 <= alpha < 1:
        raise SpecError(
            f"alpha cannot be {alpha}", help="it is a small chance of error, such as 1e-6"
        )
