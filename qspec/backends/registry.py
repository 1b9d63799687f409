"""Backends by name. Each one's libraries are imported only when it is asked for."""

from collections.abc import Sequence

from qspec.backends.base import Backend
from qspec.backends.noise import Noise
from qspec.diagnostics import Problems, SpecError, suggest
from qspec.ir import Circuit

DESCRIPTIONS = {
    "auto": "stim where the program allows, and otherwise aer",
    "stim": "samples Clifford programs, with thousands of qubits",
    "aer": "samples any program, with Qiskit Aer",
    "exact": "gives probabilities, with no sampling",
}


def choose(name: str, circuits: Sequence[Circuit], *, noise: Noise | str | None = None) -> Backend:
    """The backend of that name, once it has checked that it can run the circuits."""
    if name == "auto":
        try:
            return choose("stim", circuits, noise=noise)
        except SpecError:
            return choose("aer", circuits, noise=noise)
    backend, problems = _create(name, None if noise is None else Noise.of(noise)), Problems()
    if noise is not None and backend.noise is None:
        raise SpecError(f"`{name}` takes no added noise", help="use `--backend stim` or `aer`")
    for circuit in circuits:
        with problems.collecting():
            backend.check(circuit)
    problems.raise_any()
    return backend


def _create(name: str, noise: Noise | None) -> Backend:
    match name:
        case "stim":
            from qspec.backends.stim import StimBackend

            return StimBackend(noise)
        case "aer":
            from qspec.backends.aer import AerBackend

            return AerBackend(noise)
        case "exact":
            from qspec.backends.exact import ExactBackend

            return ExactBackend()
    raise SpecError(f"unknown backend `{name}`", help=suggest(name, DESCRIPTIONS))
