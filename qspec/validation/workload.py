"""Inputs, each with the experiment that judges it, and the shots that those need."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from qspec import limits
from qspec.backends.registry import capabilities_of
from qspec.diagnostics import Diagnostic, LimitError, Problems, SpecError
from qspec.options import RunOptions
from qspec.progress import Progress
from qspec.spec.model import Spec
from qspec.validation import decisions
from qspec.validation.entries import Entry, problem_with, tidy
from qspec.validation.experiments import Experiment, Experiments
from qspec.validation.reference import compile_reference


@dataclass(frozen=True)
class Workload:
    spec: Spec
    params: Mapping[str, object]
    alpha: float
    is_noisy: bool
    entries: Sequence[Entry]
    tests: Sequence[Experiment | str]  # for each entry: its experiment, or why it has none
    reference: Experiment | None

    @classmethod
    def gather(
        cls,
        experiments: Experiments,
        entries: Sequence[Entry],
        options: RunOptions,
        progress: Progress,
    ) -> Workload:
        alpha, is_noisy = options.alpha, capabilities_of(options).is_noisy
        tidied = [tidy(entry.text) for entry in entries]
        problems = [
            e.problem or problem_with(text) for e, text in zip(entries, tidied, strict=True)
        ]
        codes = list(map(experiments.compact, tidied))
        wanted = {code: None for code, problem in zip(codes, problems, strict=True) if not problem}
        compiled = experiments.compile_all(wanted, progress)
        tests = [
            problem or _or_reason(compiled[code])
            for code, problem in zip(codes, problems, strict=True)
        ]
        reference = compile_reference(experiments) if is_noisy and experiments.circuits else None
        return cls(experiments.spec, experiments.params, alpha, is_noisy, entries, tests, reference)

    @cached_property
    def experiments(self) -> list[Experiment]:
        return [test for test in dict.fromkeys(self.tests) if isinstance(test, Experiment)]

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return tuple(Problems(found for one in self.experiments for found in one.plan.warnings))

    @property
    def alpha_each(self) -> float:
        """An even share for each input, after the reference has taken half of the budget."""
        return self.alpha / max(1, len(self.entries)) / (2 if self.reference else 1)

    def planned_shots(self) -> int:
        """For each circuit. Every circuit gets the same number, as a hardware job requires."""
        plan = decisions.noisy_shots if self.is_noisy else decisions.noiseless_shots
        needed = (plan(e.false_accept, self.alpha_each) / len(e.trials) for e in self.experiments)
        shots = math.ceil(max(needed, default=1))
        if self.is_noisy:
            least, most = decisions.PLANNED_NOISY_SHOTS
            return min(max(shots, least), most)
        if shots > limits.SHOTS:
            raise LimitError(
                f"this `false_accept` takes {shots:,} shots, over the limit of {limits.SHOTS:,}",
                help="use `--backend exact`, or draw a multiplier as `isbn_noise_proof` does",
            )
        return shots


def _or_reason(compiled: Experiment | SpecError) -> Experiment | str:
    if isinstance(compiled, Experiment):
        return compiled
    first = compiled.diagnostics[0]
    place = f" ({first.span})" if first.span else ""
    return f"the spec cannot take this input: {first.message}{place}"
