"""The collectors and tests that a spec turns into."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import pytest

from qspec import api
from qspec.backends.base import derive_seed
from qspec.backends.noise import Noise
from qspec.compiler.kinds import compile_variant
from qspec.compiler.variants import Variant
from qspec.diagnostics import BackendError, QspecError, SpecError
from qspec.formatting import printable
from qspec.judge.report import Report
from qspec.pytest_plugin import RECORD, SEED, SHARES
from qspec.runner import DEFAULT_ALPHA, Run, check_sampling
from qspec.spec.model import Spec
from qspec.suites.assertion import SpecAssertion
from qspec.suites.cases import DEFAULTS, Conditions, runs_on_any, variants_to_test
from qspec.suites.evidence import explain, repeat_command
from qspec.suites.mutation import Mutation, check_mutable

_NO_CLAIMS = "nothing to check: there are no claims; add some under `expect`"

_T = TypeVar("_T")


def suite_conditions(config: pytest.Config) -> Conditions:
    """The conditions of the whole suite, on the first backend that it names."""
    option = config.option
    conditions = Conditions(
        seed=config.stash[SEED],
        alpha=DEFAULT_ALPHA if option.qspec_alpha is None else option.qspec_alpha,
        backend=next(iter(option.qspec_backend), None),
        shots=option.qspec_shots,
        noise=option.qspec_noise,
    )
    check_sampling(conditions.shots, conditions.alpha)
    if conditions.noise is not None:
        Noise.parse(conditions.noise)
    if option.qspec_mutate:
        check_mutable(option.qspec_backend, conditions.noise)
    return conditions


def assertion_for(item: pytest.Function) -> SpecAssertion:
    if "assert_spec" not in item.fixturenames:
        pytest.fail("take `assert_spec` as an argument, so that it gets its share of the budget")
    conditions = suite_conditions(item.config).share(item.session.stash[SHARES])
    return SpecAssertion(replace(conditions, seed=derive_seed(conditions.seed, item.name)))


class OtherFile(pytest.File):
    """A file that was asked for by name, as a shell's `*.yaml` does, but is no spec."""

    def collect(self) -> list[pytest.Item]:
        self.warn(pytest.PytestCollectionWarning("left alone: it has no top-level `qspec:` key"))
        return []


class SpecFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            spec = api.load(_as_typed(self.path))
            variants = variants_to_test(spec)
        except SpecError as error:
            if any(f"{self.path.name}::" in argument for argument in self.config.args):
                raise self.CollectError(printable(str(error))) from None  # or it is "not found"
            # An error in collection would keep every other spec from running.
            yield BrokenSpec.from_parent(self, name="spec", error=error)
            return
        backends = list(dict.fromkeys(self.config.option.qspec_backend)) or [None]
        for backend in backends if self.config.option.qspec_mutate else ():
            name = _name("mutations", backend if len(backends) > 1 else None)
            yield MutationTest.from_parent(self, name=name, spec=spec, backend=backend)
        for variant in () if self.config.option.qspec_mutate else variants:
            for backend in backends:
                name = _name(variant.name or DEFAULTS, backend if len(backends) > 1 else None)
                yield CaseTest.from_parent(
                    self, name=name, spec=spec, variant=variant, backend=backend
                )


class SpecTest(pytest.Item):
    """A fault in a spec shows during set-up where it can, so that pytest calls it an error."""

    line = 1

    def __init__(self, *, backend: str | None = None, **node: Any) -> None:
        super().__init__(**node)
        self.add_marker("qspec")
        self.backend = backend
        self.record = self.stash[RECORD] = {}

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line - 1, f"{self.path.name}: {self.name}"

    def conditions(self) -> Conditions:
        share = suite_conditions(self.config).share(self.session.stash[SHARES])
        return replace(share, backend=self.backend)

    def attempt(self, action: Callable[[], _T]) -> _T:
        try:
            return action()
        except QspecError as error:
            fault = error
        outcome = "unavailable" if isinstance(fault, BackendError) else "error"
        raise self.ending(outcome, str(fault))

    def ending(self, outcome: str, message: str) -> BaseException:
        """What to raise to end the test with this message and no traceback."""
        message = printable(message)
        self.record.update(outcome=outcome, message=message)
        if outcome == "skipped":
            return pytest.skip.Exception(message, _use_item_location=True)
        return pytest.fail.Exception(message, pytrace=False)

    def keep(self, report: Report) -> None:
        self.record.update(
            backend=report.backend, shots=report.shots, seed=report.seed, alpha=report.alpha
        )
        self.record["warnings"] = [warning.to_json() for warning in report.warnings]
        self.user_properties += [(f"qspec_{key}", self.record[key]) for key in ("backend", "seed")]


class BrokenSpec(SpecTest):
    def __init__(self, *, error: SpecError, **node: Any) -> None:
        super().__init__(**node)
        self._message = str(error)

    def setup(self) -> None:
        raise self.ending("error", self._message)

    def runtest(self) -> None:
        self.setup()


class CaseTest(SpecTest):
    def __init__(self, *, spec: Spec, variant: Variant, **node: Any) -> None:
        super().__init__(**node)
        self._spec, self._variant = spec, variant
        self._run: Run | None = None
        if variant.case and variant.case.span.source == spec.sources[0]:
            self.line = variant.case.span.line

    def setup(self) -> None:
        self._run = self.attempt(self._prepare)
        if not any(self._run.claims):
            raise self.ending("skipped", _NO_CLAIMS)

    def runtest(self) -> None:
        conditions, run = self.conditions(), self._run or self._prepare()
        report = self.attempt(lambda: conditions.execute(run))
        self.keep(report)
        self.record.update(outcome="pass")
        if report.verdict != "pass":
            command = repeat_command(self._spec.sources[0].name, report, conditions.noise)
            raise self.ending(report.verdict, explain(report, command))

    def teardown(self) -> None:
        self._run = None  # pytest keeps every test to the end, and plans can be large

    def _prepare(self) -> Run:
        conditions, plan = self.conditions(), compile_variant(self._spec, self._variant)
        try:
            return conditions.prepare(plan)
        except SpecError as error:
            # In a matrix a case may pass over a backend, so long as another one tests it.
            others = [name for name in self.config.option.qspec_backend if name != self.backend]
            refusal = error.diagnostics[0]
            if not refusal.span or not runs_on_any(plan, conditions, others):
                raise
        raise self.ending("skipped", f"not on {self.backend}: {refusal.span}: {refusal.message}")


class MutationTest(SpecTest):
    def __init__(self, *, spec: Spec, **node: Any) -> None:
        super().__init__(**node)
        self._spec = spec
        self._mutation: Mutation | None = None

    def setup(self) -> None:
        self._mutation = self.attempt(self._prepare)
        if not any(report.claims for report in self._mutation.originals):
            raise self.ending("skipped", _NO_CLAIMS)

    def runtest(self) -> None:
        mutation = self._mutation or self._prepare()
        for report in mutation.originals:
            if report.verdict in ("fail", "inconclusive"):
                command = repeat_command(self._spec.sources[0].name, report, None)
                raise self.ending(report.verdict, explain(report, command))
        if not (findings := self.attempt(mutation.findings)):
            raise self.ending("skipped", "nothing to change: there are no steps")
        self.record["shots"] = max(report.shots or 0 for report in mutation.originals) or None
        self.record.update(outcome="pass", changes=[finding.to_json() for finding in findings])
        if gaps := [finding for finding in findings if finding.is_gap]:
            headline = f"no claim notices {len(gaps)} of {len(findings)} changes"
            raise self.ending("fail", "\n\n".join([headline, *(gap.explain() for gap in gaps)]))

    def teardown(self) -> None:
        self._mutation = None

    def _prepare(self) -> Mutation:
        return Mutation(self._spec, self.conditions())


def _name(case: str, backend: str | None) -> str:
    """As pytest names a test with parameters, so that `FILE::CASE` selects all of them."""
    base, _, values = case.partition(" [") if case.endswith("]") else (case, "", "")
    inside = "-".join(filter(None, (values.removesuffix("]"), backend)))
    return " ".join(printable(f"{base}[{inside}]" if inside else base).split())


def _as_typed(path: Path) -> Path:
    """The path for messages and commands: relative, if it lies under the working folder."""
    with suppress(ValueError):
        return path.relative_to(os.getcwd())
    return path
