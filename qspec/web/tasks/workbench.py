"""What the workbench asks for: errors, a drawing, a run, and a validator's verdict."""

from pydantic import NonNegativeInt

from qspec import api
from qspec.compiler import variants
from qspec.compiler.compiling import compile_variant
from qspec.diagnostics import SpecError, plural
from qspec.noise import Noise
from qspec.present.pages import report_view
from qspec.progress import Progress
from qspec.spec.model import Validator
from qspec.web.replies import Json
from qspec.web.served_specs import ServedSpecs
from qspec.web.tasks.base import SpecTask, local_options

_MOST_LABELS = 1_024


class Check(SpecTask):
    def perform(self, served: ServedSpecs, progress: Progress) -> Json:
        spec = self.load(served)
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

    def perform(self, served: ServedSpecs, progress: Progress) -> Json:
        from qspec.exporting import drawing  # loads Qiskit

        spec = self.load(served)
        variant = variants.select(spec, self.case, {})[0]
        plan = compile_variant(spec, variant, optimize=self.optimize)
        trials = drawing.Drawing.of(plan, ()).trials[:_MOST_LABELS]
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

    def options(self) -> Json:
        noise = Noise(depolarizing=self.noise) if self.noise else None
        return vars(local_options(self.backend, shots=self.shots, seed=self.seed, noise=noise))


class RunSpec(_Sampling):
    case: str | None = None

    def perform(self, served: ServedSpecs, progress: Progress) -> Json:
        report = api.run(self.load(served), case=self.case, progress=progress, **self.options())
        return {"verdict": report.verdict, "html": report_view(report)}


class Validate(_Sampling):
    input: str

    def perform(self, served: ServedSpecs, progress: Progress) -> Json:
        validation = api.validate(self.load(served), [self.input], **self.options())
        return validation.results[0]._asdict() | {"notes": validation.notes}
