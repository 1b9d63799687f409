"""A spec's valid input. If it is not valid, the spec is wrong, and so may be every verdict."""

from dataclasses import replace

from qspec.backends import registry
from qspec.backends.base import Order
from qspec.compiler.variants import Params
from qspec.diagnostics import SpecError, located
from qspec.formatting import percent
from qspec.options import RunOptions
from qspec.spec.model import Spec
from qspec.tables.cells import tidy_cell
from qspec.validation import decisions
from qspec.validation.experiments import Experiment, Experiments

_SHOTS = 1_000


def compile_reference(experiments: Experiments) -> Experiment | None:
    text = experiments.validator.reference
    if text is None:
        return None
    code = experiments.scheme.compact(tidy_cell(text))
    with located(text.span):
        return replace(experiments.compile(code), example=code)


def require_valid_reference(spec: Spec, params: Params | None, simulator: str) -> None:
    """Where the backend cannot run the reference, the author's word stands."""
    experiments = Experiments(spec, params)
    text, reference = experiments.validator.reference, compile_reference(experiments)
    if text is None or reference is None:
        return
    try:
        backend = registry.choose(RunOptions(backend=simulator), experiments.circuits)
        shots = backend.capabilities.shots(_SHOTS) or 1
        ran = backend.run(Order(experiments.circuits, shots, seed=0))
    except SpecError:
        return
    share = reference.accepted([each.counts for each in ran]) / (shots * len(reference.trials))
    if decisions.decide_exactly(share, reference.false_accept).verdict != "valid":
        raise SpecError(
            f"the reference is not valid: without noise, it accepts {percent(share)} of its shots",
            text.span,
            "a valid input must always accept: check `accept`, the program and this input",
        )
