"""A spec's cases as tests: which there are, where each runs, and with what seed and budget."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from qspec.backends.base import derive_seed
from qspec.compiler.plan import Plan
from qspec.compiler.variants import Variant, expand
from qspec.diagnostics import LimitError, Problems, SpecError
from qspec.judge.report import Report
from qspec.runner import DEFAULT_ALPHA, Run
from qspec.spec.model import Spec
from qspec.suites.quickness import exact_is_quick

DEFAULTS = "defaults"  # the name of the case that sets nothing


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """How tests are run. `alpha` is for all the runs that are made under these conditions."""

    seed: int
    alpha: float = DEFAULT_ALPHA
    backend: str | None = None  # `None` is `exact` where that is quick, and otherwise `auto`
    shots: int | None = None
    noise: str | None = None

    def share(self, parts: int) -> Conditions:
        return replace(self, alpha=self.alpha / parts)

    def prepare(self, plan: Plan) -> Run:
        """The seed depends on no other test, so selection and order change no outcome."""
        backend = self.backend or ("exact" if self._suits_exact(plan) else "auto")
        seed = derive_seed(self.seed, Path(plan.spec.sources[0].name).name, plan.case) % 2**32
        return Run.prepare(
            [plan], backend=backend, shots=self.shots, seed=seed, alpha=self.alpha, noise=self.noise
        )

    def execute(self, run: Run) -> Report:
        try:
            return run.execute()
        except LimitError:
            if self.backend or run.shots:
                raise
        # Measurements split the state into more branches than the estimate foresaw.
        return replace(self, backend="auto").prepare(run.plans[0]).execute()

    def run(self, plan: Plan) -> Report:
        return self.execute(self.prepare(plan))

    def _suits_exact(self, plan: Plan) -> bool:
        circuits = (trial.circuit for trial in plan.trials)
        return self.noise is None and not plan.draws and exact_is_quick(circuits)


def variants_to_test(spec: Spec) -> list[Variant]:
    """The cases, and the defaults if they have claims or there is nothing else to test."""
    problems = Problems()
    found = [Variant()] if spec.expectations.all or not spec.cases else []
    for case in spec.cases:
        with problems.collecting():
            found += expand(spec, case, {})
    problems.raise_any()
    return found


def runs_on_any(plan: Plan, conditions: Conditions, backends: Sequence[str]) -> bool:
    for backend in backends:
        try:
            replace(conditions, backend=backend).prepare(plan)
        except SpecError:
            continue
        return True
    return False
