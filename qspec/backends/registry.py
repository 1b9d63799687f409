"""Backends by name. Each one's libraries are imported only when it is asked for."""

from collections.abc import Sequence

from qspec.backends.base import Backend, DeviceOptions
from qspec.backends.noise import Noise
from qspec.diagnostics import SpecError, nearest, suggest
from qspec.ir import Circuit

DESCRIPTIONS = {
    "auto": "stim where the program allows, and otherwise aer",
    "stim": "samples Clifford programs, with thousands of qubits",
    "aer": "samples any program, with Qiskit Aer",
    "exact": "gives probabilities, with no sampling",
    "fake_DEVICE": "simulates an IBM device from its calibration, offline",
    "ibm_DEVICE": "runs on that IBM device, and spends your account's time",
    "ibm": "runs on the least busy device of your account that suits the spec",
}


def choose(
    name: str,
    circuits: Sequence[Circuit],
    *,
    noise: Noise | str | None = None,
    device: DeviceOptions | None = None,
) -> Backend:
    """The backend of that name, once it has checked that it can run the circuits."""
    if name == "auto":
        try:
            return choose("stim", circuits, noise=noise, device=device)
        except SpecError:
            return choose("aer", circuits, noise=noise, device=device)
    noise = None if noise is None else Noise.of(noise)
    device = device or DeviceOptions()
    if noise is not None and (name == "exact" or is_device(name)):
        raise SpecError(f"`{name}` takes no added noise", help="use `--backend stim` or `aer`")
    if device.instance and not is_hardware(name):
        raise SpecError("only IBM hardware has instances", help="use `--backend ibm`")
    if (device.decoupling or device.twirling) and not is_device(name):
        raise SpecError("decoupling and twirling are for devices", help="use `--backend ibm`")
    backend = _create(name, circuits, noise, device)
    backend.check_all(circuits)
    return backend


def is_hardware(name: str) -> bool:
    """Whether a run on the backend of that name spends an account's time."""
    return name == "ibm" or name.startswith("ibm_")


def is_device(name: str) -> bool:
    return is_hardware(name) or name.startswith("fake_")


def _create(
    name: str, circuits: Sequence[Circuit], noise: Noise | None, device: DeviceOptions
) -> Backend:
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
        case _ if is_hardware(name):
            from qspec.backends.ibm.backend import IbmBackend

            return IbmBackend.open(name, circuits, device)
        case _ if is_device(name):
            from qspec.backends.devices.fake import FakeBackend

            return FakeBackend(name, device)
    raise SpecError(f"unknown backend `{name}`", help=_alternatives(name))


def _alternatives(name: str) -> str:
    from qspec.backends.devices.snapshots import fake_names

    devices = [fake.removeprefix("fake_") for fake in fake_names()]
    if place := nearest(name.casefold().removeprefix("ibm").removeprefix("fake"), devices):
        return f"did you mean `ibm_{place}`, the device, or `fake_{place}`, its simulation?"
    return suggest(name, DESCRIPTIONS)
