"""Backends by name. Each one's libraries are imported only when it is asked for."""

from collections.abc import Sequence
from dataclasses import replace
from pkgutil import resolve_name
from typing import NamedTuple

from qspec.backends.base import DEVICE, EXACT, HARDWARE, SAMPLER, Backend, Capabilities, with_noise
from qspec.backends.devices.snapshots import fake_names
from qspec.diagnostics import SpecError, nearest, suggest
from qspec.ir import Circuit
from qspec.options import RunOptions


class Family(NamedTuple):
    capabilities: Capabilities
    backend: str  # its class, under `qspec.backends`
    description: str


FAMILIES = {
    "auto": Family(SAMPLER, "", "stim where the program allows, and otherwise aer"),
    "stim": Family(
        SAMPLER, "stim:StimBackend", "samples Clifford programs, with thousands of qubits"
    ),
    "aer": Family(SAMPLER, "aer:AerBackend", "samples any program, with Qiskit Aer"),
    "exact": Family(EXACT, "exact:ExactBackend", "gives probabilities, with no sampling"),
    "fake_DEVICE": Family(
        DEVICE, "devices.fake:FakeBackend", "simulates an IBM device from its calibration, offline"
    ),
    "ibm_DEVICE": Family(
        HARDWARE,
        "ibm.backend:IbmBackend",
        "runs on that IBM device, and spends your account's time",
    ),
    "ibm": Family(
        HARDWARE, "ibm.backend:IbmBackend", "runs on your least busy device that suits the spec"
    ),
}


def capabilities_of(options: RunOptions) -> Capabilities:
    """Those of the backend that the options name, without opening it or logging in."""
    return with_noise(_family(options.backend or "auto").capabilities, options)


def choose(options: RunOptions, circuits: Sequence[Circuit]) -> Backend:
    """The backend that the options name, once it has checked that it can run the circuits."""
    if (name := options.backend or "auto") == "auto":
        try:
            return choose(replace(options, backend="stim"), circuits)
        except SpecError:
            return choose(replace(options, backend="aer"), circuits)
    able, where, _ = _family(name)
    if options.noise is not None and (able.is_exact or able.is_device):
        raise SpecError(f"`{name}` takes no added noise", help="use `--backend stim` or `aer`")
    if options.instance and not able.is_paid:
        raise SpecError("only IBM hardware has instances", help="use `--backend ibm`")
    if (options.decoupling or options.twirling) and not able.is_device:
        raise SpecError("decoupling and twirling are for devices", help="use `--backend ibm`")
    backend: Backend = resolve_name(f"qspec.backends.{where}").open(name, options, circuits)
    backend.check_all(circuits)
    return backend


def _family(name: str) -> Family:
    maker, has_device, _ = name.partition("_")
    if family := FAMILIES.get(f"{maker}_DEVICE" if has_device else name):
        return family
    raise SpecError(f"unknown backend `{name}`", help=_alternatives(name))


def _alternatives(name: str) -> str:
    devices = [fake.removeprefix("fake_") for fake in fake_names()]
    if place := nearest(name.casefold().removeprefix("ibm").removeprefix("fake"), devices):
        return f"did you mean `ibm_{place}`, the device, or `fake_{place}`, its simulation?"
    return suggest(name, FAMILIES)
