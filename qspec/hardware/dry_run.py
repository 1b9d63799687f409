"""What a run on a device would be, with no job sent."""

from collections.abc import Sequence
from typing import Any

from qspec.backends.base import Backend
from qspec.backends.devices.base import Device
from qspec.backends.ibm.batches import least_seconds, plan_jobs
from qspec.backends.registry import is_hardware
from qspec.ir import Circuit

FORMAT = 1


def dry_run(
    device: Device, circuits: Sequence[Circuit], labels: Sequence[str], shots: int
) -> dict[str, Any]:
    """The object that `schemas/dry_run.schema.json` describes."""
    compiled = device.compile(circuits)
    jobs = plan_jobs([one.native for one in compiled], shots, twirling=device.options.twirling)
    executions = sum(job.executions for job in jobs)
    return {
        "format": FORMAT,
        "backend": device.name,
        **_account(device),
        "shots": shots,
        "executions": executions,
        "jobs": len(jobs),
        "least_seconds": least_seconds(executions),
        "circuits": [
            {"label": label, **one.footprint._asdict()}
            for label, one in zip(labels, compiled, strict=True)
        ],
    }


def _account(backend: Backend) -> dict[str, Any]:
    if is_hardware(backend.name):
        from qspec.backends.ibm.backend import IbmBackend  # a fake needs no client

        assert isinstance(backend, IbmBackend)
        return {"instance": backend.instance.name, "seconds_left": backend.account.seconds_left()}
    return {"instance": None, "seconds_left": None}
