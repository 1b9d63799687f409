"""What the workbench asks for: errors, a drawing, a run, and a validator's verdict."""

from dataclasses import replace

from pydantic import NonNegativeInt

from qspec import api, pages
from qspec.backends.base import Progress
from qspec.backends.noise import Noise
from qspec.compiler import variants
from qspec.compiler.kinds import compile_variant
from qspec.diagnostics import SpecError, plural
from qspec.spec.model import Validator
from qspec.web.replies import Json
from qspec.web.shelf import Shelf
from qspec.web.tasks.base import SpecTask, on_this_machine

_MOST_LABELS = 1_024


class Check(SpecTask):
    def perform(self, shelf: Shelf, progress: Progress) -> Json:
        spec = self.load(shelf)
        if problems := api.check(spec):
            raise SpecError.of(problems)
        body = spec.body
        return {
            "kind": spec.kind,
            "cases": [case.name for case in spec.cases],
            "example": str(spec.params[body.input].default)
            if isinstance(body, Validator)
            else None,
        }


class Draw(SpecTask):
    case: str | None = None
    circuit: str | None = None  # the first, if the spec has none of this label
    optimize: bool = False

    def perform(self, shelf: Shelf, progress: Progress) -> Json:
        from qspec.exporting import drawing  # loads Qiskit

        spec = self.load(shelf)
        variant = variants.select(spec, self.case, {})[0]
        plan = compile_variant(spec, variant, optimize=self.optimize)
        pairs = zip(plan.trials[:_MOST_LABELS], plan.circuits(), strict=False)
        trials = [replace(trial, circuit=circuit) for trial, circuit in pairs]
        if not trials:
            raise SpecError("this game has no strategy to draw", help="add `strategy`")
        trial = next((trial for trial in trials if trial.label == self.circuit), trials[0])
        circuit = trial.circuit
        return {
            "labels": [trial.label for trial in trials],
            "label": trial.label,
            "description": f"{plural(len(circuit.ops), 'step')} on "
            + plural(circuit.qubit_count, "qubit"),
            "svg": drawing.as_picture([trial], "svg").decode(),
        }


class _Sampling(SpecTask):
    backend: str = "auto"
    shots: int | None = None
    seed: NonNegativeInt | None = None
    noise: float | None = None  # depolarizing

    def settings(self) -> Json:
        return {
            "backend": on_this_machine(self.backend),
            "shots": self.shots,
            "seed": self.seed,
            "noise": Noise(depolarizing=self.noise) if self.noise else None,
        }


class Run(_Sampling):
    case: str | None = None

    def perform(self, shelf: Shelf, progress: Progress) -> Json:
        report = api.run(self.load(shelf), case=self.case, progress=progress, **self.settings())
        return {"verdict": report.verdict, "html": pages.report_view(report)}


class Validate(_Sampling):
    input: str

    def perform(self, shelf: Shelf, progress: Progress) -> Json:
        from qspec.validation.validator import validate

        [result] = validate(self.load(shelf), [self.input], **self.settings()).results
        return result._asdict()
