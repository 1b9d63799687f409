"""Takes inputs through the compiler, one call to a backend, and a decision for each."""

from __future__ import annotations

import math
import secrets
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from qspec import api, limits
from qspec.backends import registry
from qspec.backends.base import Backend, Progress
from qspec.backends.counts import Counts
from qspec.backends.noise import Noise
from qspec.diagnostics import LimitError, SpecError, located
from qspec.runner import DEFAULT_ALPHA, check_sampling
from qspec.spec.model import Spec
from qspec.validation import decisions
from qspec.validation.entries import Entry, problem_with, tidy
from qspec.validation.experiments import Experiment, Experiments
from qspec.validation.report import Reference, Result, Validation

_COMPILING_SHARE = 0.7  # of the progress bar


def validate(
    spec: Spec | str | Path,
    inputs: Iterable[str | Entry],
    *,
    backend: str = "auto",
    shots: int | None = None,
    seed: int | None = None,
    alpha: float = DEFAULT_ALPHA,
    params: api.Params | None = None,
    noise: Noise | str | None = None,
    progress: Progress | None = None,
) -> Validation:
    """Judge inputs with a validator. `alpha` bounds the chance that any verdict is wrong.

    `shots` is for each circuit, and by default is planned from `false_accept` and `alpha`.
    """
    check_sampling(shots, alpha)
    tell = progress or (lambda _: None)
    workload = Workload(spec if isinstance(spec, Spec) else api.load(spec), params or {}, alpha)
    workload.add(inputs, lambda done: tell(done * _COMPILING_SHARE))
    chosen = workload.choose_backend(backend, noise)
    shots = chosen.default_shots and (shots or workload.planned_shots(noisy=chosen.is_noisy))
    seed = secrets.randbits(32) if seed is None else seed
    circuits = workload.experiments.circuits
    executions = (
        chosen.run(
            circuits,
            shots=shots or 0,
            seed=seed,
            progress=lambda done: tell(_COMPILING_SHARE + done * (1 - _COMPILING_SHARE)),
        )
        if circuits
        else []
    )
    sampling = Sampling(chosen.name, chosen.is_noisy, chosen.noise, shots, seed)
    return workload.judge([execution.counts for execution in executions], sampling)


@dataclass(frozen=True)
class Sampling:
    """Where counts came from."""

    backend: str
    is_noisy: bool
    noise: Noise | None
    shots: int | None  # for each circuit
    seed: int
    jobs: tuple[str, ...] = ()


class Workload:
    """Inputs, each with the experiment that judges it or the reason that it has none."""

    def __init__(self, spec: Spec, params: Mapping[str, object], alpha: float) -> None:
        self.experiments = Experiments(spec, params)
        self._alpha = alpha
        self._entries: list[Entry] = []
        self._tests: list[Experiment | str] = []  # for each entry
        self._reference: Experiment | None = None

    def add(self, inputs: Iterable[str | Entry], progress: Progress) -> None:
        entries, codes = list(map(_as_entry, _not_one_text(inputs))), []
        for place, entry in enumerate(entries):
            tidied = tidy(entry.text)
            if problem := entry.problem or problem_with(tidied):
                entries[place] = entry._replace(problem=problem)
            codes.append(None if problem else self.experiments.compact(tidied))
        distinct = {code: None for code in codes if code is not None}
        compiled = self.experiments.compile_all(distinct, progress)
        self._entries += entries
        for entry, code in zip(entries, codes, strict=True):
            found = str(entry.problem) if code is None else compiled[code]
            self._tests.append(_reason(found) if isinstance(found, SpecError) else found)

    def choose_backend(self, name: str, noise: Noise | str | None) -> Backend:
        """The backend, once it has checked every circuit. Under noise the reference joins them."""
        if noise is not None:
            self.add_reference()
        checked = len(self.experiments.circuits)
        chosen = registry.choose(name, self.experiments.circuits, noise=noise)
        if chosen.is_noisy:
            self.add_reference()
        for circuit in self.experiments.circuits[checked:]:
            chosen.check(circuit)
        return chosen

    def add_reference(self) -> None:
        text = self.experiments.validator.reference
        if text is None or self._reference or not self._distinct():
            return
        with located(text.span):
            self._reference = self.experiments.compile(self.experiments.compact(tidy(text)))
            self._require_valid(self._reference)

    def planned_shots(self, *, noisy: bool) -> int:
        plan = decisions.noisy_shots if noisy else decisions.noiseless_shots
        alpha = self._alpha_each(noisy=noisy)
        needed = (math.ceil(plan(e.false_accept, alpha) / len(e.trials)) for e in self._distinct())
        shots = max(needed, default=1)
        if noisy:
            least, most = decisions.PLANNED_NOISY_SHOTS
            return min(max(shots, least), most)
        if shots > limits.SHOTS:
            raise LimitError(
                f"this `false_accept` takes {shots:,} shots, over the limit of {limits.SHOTS:,}",
                self.experiments.validator.false_accept.span,
                "use `--backend exact`, or draw a multiplier as `isbn_noise_proof` does",
            )
        return shots

    def judge(self, counts: Sequence[Counts], sampling: Sampling) -> Validation:
        reference = self._measure_reference(counts, sampling.shots or 0)
        findings = {e: self._find(e, counts, sampling, reference) for e in self._distinct()}
        results = tuple(
            Result(entry.text, "inconclusive", 0, 0, None, None, test, entry.line)
            if isinstance(test, str)
            else Result(entry.text, *findings[test][1:-1], entry.line)
            for entry, test in zip(self._entries, self._tests, strict=True)
        )
        return Validation(
            title=self.experiments.spec.title,
            backend=sampling.backend,
            noise=sampling.noise,
            shots=sampling.shots,
            circuits=len(counts),
            seed=sampling.seed,
            alpha=self._alpha,
            error_bound=self._error_bound(sampling),
            reference=reference,
            results=results,
            jobs=sampling.jobs,
        )

    def _distinct(self) -> list[Experiment]:
        return [test for test in dict.fromkeys(self._tests) if isinstance(test, Experiment)]

    def _alpha_each(self, *, noisy: bool) -> float:
        """An even share for each input. Under noise the reference takes half of the budget."""
        return self._alpha / max(1, len(self._entries)) / (2 if noisy else 1)

    def _require_valid(self, reference: Experiment) -> None:
        """An invalid reference would lower the bar for every input. Simulate it, if it fits."""
        with suppress(LimitError):
            circuits = [trial.circuit for trial in reference.trials]
            ran = registry.choose("exact", circuits).run(
                circuits, shots=0, seed=0, progress=lambda _: None
            )
            counts = {place: e.counts for place, e in zip(reference.places, ran, strict=True)}
            chance = reference.accepted(counts) / len(circuits)
            if decisions.decide_exactly(chance, reference.false_accept).verdict != "valid":
                raise SpecError(
                    f"the reference is not valid: without noise it accepts {chance:.4g} of shots",
                    help="give an input that always accepts",
                )

    def _measure_reference(self, counts: Sequence[Counts], shots_each: int) -> Reference | None:
        if not self._reference:
            return None
        accepted = int(self._reference.accepted(counts))
        shots = shots_each * len(self._reference.trials)
        interval = decisions.rate(accepted, shots, self._alpha / 2)
        return Reference(str(self.experiments.validator.reference), accepted, shots, interval)

    def _find(
        self,
        experiment: Experiment,
        counts: Sequence[Counts],
        sampling: Sampling,
        reference: Reference | None,
    ) -> Result:
        """The result that all the inputs of an experiment share."""
        total, false_accept = experiment.accepted(counts), experiment.false_accept
        if sampling.shots is None:
            chance = min(1.0, total / len(experiment.trials))
            verdict, bound, note = decisions.decide_exactly(chance, false_accept)
            return Result("", verdict, None, None, chance, bound, note, None)
        accepted, shots = int(total), sampling.shots * len(experiment.trials)
        alpha = self._alpha_each(noisy=sampling.is_noisy)
        if sampling.is_noisy:
            verdict, bound, note = decisions.decide_noisy(
                decisions.rate(accepted, shots, alpha),
                false_accept,
                reference.interval if reference else None,
                alpha + self._alpha / 2 if reference else alpha,
            )
        else:
            verdict, bound, note = decisions.decide_noiseless(accepted, shots, false_accept, alpha)
        return Result("", verdict, accepted, shots, accepted / shots, bound, note, None)

    def _error_bound(self, sampling: Sampling) -> float:
        """Adding each input's chance holds however many of them share their shots."""
        if sampling.is_noisy or sampling.shots is None:
            return self._alpha if sampling.is_noisy else 0.0
        alpha = self._alpha_each(noisy=False)
        chances = {e: e.false_accept ** (sampling.shots * len(e.trials)) for e in self._distinct()}
        risks = (chances[test] for test in self._tests if isinstance(test, Experiment))
        return math.fsum(risk for risk in risks if risk <= alpha)


def _not_one_text(inputs: Iterable[str | Entry]) -> Iterable[str | Entry]:
    return [inputs] if isinstance(inputs, str) else inputs


def _as_entry(given: object) -> Entry:
    if isinstance(given, Entry):
        return given
    if isinstance(given, str):
        return Entry(given)
    problem = f"given as {type(given).__name__}, not as text, so leading zeros may be lost"
    return Entry(str(given), None, problem)


def _reason(error: SpecError) -> str:
    first = error.diagnostics[0]
    return f"the spec cannot take this input: {first.message}" + (
        f" ({first.span})" if first.span else ""
    )
