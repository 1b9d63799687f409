"""The assertion behind the `assert_spec` fixture."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from qspec import api
from qspec.expr.parser import parse_claim
from qspec.judge.report import Report
from qspec.spec.model import Expectations, Spec
from qspec.suites.cases import Conditions
from qspec.suites.evidence import explain, repeat_command


class SpecAssertion:
    """Asserts any number of specs within one error budget."""

    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions
        self._calls = 0

    def __call__(
        self,
        spec: Spec | str | Path,
        *claims: str,
        params: Mapping[str, object] | None = None,
        case: str | None = None,
        backend: str | None = None,
        shots: int | None = None,
        noise: str | None = None,
    ) -> Report:
        """Run a spec, and raise `AssertionError` unless its own claims and `claims` all pass."""
        __tracebackhide__ = True
        plan = api.compile(spec, params=params, case=case)
        added = Expectations(tuple(map(parse_claim, claims)))
        plan = replace(plan, expectations=(*plan.expectations, added))
        self._calls += 1
        suite = self._conditions
        conditions = replace(
            suite.share(self._calls * (self._calls + 1)),  # 1/2 + 1/6 + 1/12 + ... = 1
            seed=suite.seed + self._calls,
            backend=backend or suite.backend,
            shots=suite.shots if shots is None else shots,
            noise=noise or suite.noise,
        )
        report = conditions.run(plan)
        if report.verdict == "unchecked":
            raise AssertionError("nothing was checked: the spec has no claims, and none was given")
        if report.verdict != "pass":
            name = plan.spec.sources[0].name
            raise AssertionError(
                explain(report, repeat_command(name, report, conditions.noise, params))
            )
        return report
