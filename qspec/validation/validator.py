"""Takes inputs through the compiler, one call to a backend, and the judge."""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from qspec import api
from qspec.backends import registry
from qspec.backends.base import Backend, DeviceOptions, Progress, Request
from qspec.backends.noise import Noise
from qspec.diagnostics import Diagnostic, SpecError, plural
from qspec.ir import Circuit
from qspec.runner import DEFAULT_ALPHA, check_sampling
from qspec.spec.model import Spec
from qspec.validation.entries import Entry
from qspec.validation.experiments import Experiments
from qspec.validation.judging import judge
from qspec.validation.reference import require_valid_reference
from qspec.validation.report import Validation
from qspec.validation.workload import Workload

_COMPILING_SHARE = 0.7  # of the progress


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
    return ValidationRun.prepare(
        spec if isinstance(spec, Spec) else api.load(spec),
        [Entry.of(given) for given in ([inputs] if isinstance(inputs, str) else inputs)],
        backend=backend,
        shots=shots,
        seed=seed,
        alpha=alpha,
        params=params or {},
        noise=noise,
        progress=progress or (lambda _: None),
    ).execute()


@dataclass(frozen=True)
class ValidationRun:
    """Inputs that have passed every check that needs no shots."""

    workload: Workload
    circuits: Sequence[Circuit]
    backend: Backend
    shots: int | None
    seed: int
    progress: Progress
    warnings: tuple[Diagnostic, ...]

    @classmethod
    def prepare(
        cls,
        spec: Spec,
        entries: Sequence[Entry],
        *,
        backend: str,
        shots: int | None,
        seed: int | None,
        alpha: float,
        params: api.Params,
        noise: Noise | str | None,
        progress: Progress,
        device: DeviceOptions | None = None,
        optimize: bool = True,
    ) -> ValidationRun:
        check_sampling(shots, alpha)
        is_noisy = noise is not None or registry.is_device(backend)
        experiments = Experiments(spec, params, optimize=optimize, is_noiseless=not is_noisy)
        workload = Workload.gather(
            experiments,
            entries,
            alpha=alpha,
            is_noisy=is_noisy,
            progress=lambda done: progress(done * _COMPILING_SHARE),
        )
        chosen = registry.choose(backend, experiments.circuits, noise=noise, device=device)
        warnings: tuple[Diagnostic, ...] = ()
        if workload.reference:
            require_valid_reference(spec, params, registry.choose("exact", []))
        elif not (workload.is_noisy or params):  # params may change what is valid
            try:
                require_valid_reference(spec, params, chosen)
            except SpecError as error:  # without noise, no verdict rests on the reference
                warnings = error.diagnostics
        shots = chosen.default_shots and (shots or workload.planned_shots())
        seed = secrets.randbits(32) if seed is None else seed
        return cls(workload, experiments.circuits, chosen, shots, seed, progress, warnings)

    def request(self) -> Request:
        """What `qspec resume` needs to judge the shots."""
        from qspec.validation import records

        title = f"{self.workload.spec.title}, {plural(len(self.workload.entries), 'input')}"
        details = records.store(self.workload, shots=self.shots or 0, seed=self.seed)
        return Request("validate", title, details)

    def labels(self) -> list[str]:
        """For each circuit, one input that it serves."""
        workload, labels = self.workload, {}
        for experiment in filter(None, (workload.reference, *reversed(workload.experiments))):
            for trial, place in zip(experiment.trials, experiment.places, strict=True):
                labels[place] = experiment.example + (f", {trial.label}" if trial.choices else "")
        return [labels[place] for place in range(len(self.circuits))]

    def execute(self) -> Validation:
        backend, executions = self.backend, []
        if self.circuits:
            executions = backend.run_for(
                self.request() if registry.is_hardware(backend.name) else None,
                self.circuits,
                shots=self.shots or 0,
                seed=self.seed,
                progress=lambda done: self.progress(1 - (1 - done) * (1 - _COMPILING_SHARE)),
            )
        validation = judge(
            self.workload,
            executions,
            backend=backend.name,
            noise=backend.noise,
            shots=self.shots,
            seed=self.seed,
        )
        return replace(validation, warnings=(*validation.warnings, *self.warnings))
