"""Runs circuits on an IBM device."""

from __future__ import annotations

from collections.abc import Sequence

from qspec.backends.base import DeviceOptions, Execution, Progress, Request
from qspec.backends.devices.base import Device
from qspec.backends.ibm import advice
from qspec.backends.ibm.account import Account
from qspec.backends.ibm.batches import least_seconds, plan_jobs
from qspec.backends.ibm.courier import Courier, announce
from qspec.backends.ibm.records import Record
from qspec.diagnostics import BackendError, SpecError, plural
from qspec.ir import Circuit


class IbmBackend(Device):
    def __init__(self, name: str, account: Account, options: DeviceOptions) -> None:
        self.account = account
        self._device, self.instance = account.device(name)
        super().__init__(name, self._device.target, options)

    @classmethod
    def open(cls, name: str, circuits: Sequence[Circuit], options: DeviceOptions) -> IbmBackend:
        """The device of that name or, for `ibm`, the least busy that can run the circuits."""
        account = Account(name, options.instance)
        if name != "ibm":
            return cls(name, account, options)
        if not (devices := account.devices()):
            raise advice.unlisted(name, devices)
        refusals = []
        for device in devices:
            if device.status == "active":
                backend = cls(device.name, account, options)
                try:
                    backend.check_all(circuits)
                except SpecError as refusal:
                    refusals.append(refusal)
                else:
                    return backend
        if refusals:
            raise refusals[0]
        states = ", ".join(f"{device.name} ({device.status})" for device in devices)
        raise BackendError(
            f"no device is taking jobs now: {states}",
            help="try again later, or name one to join its queue",
        )

    def run(
        self, circuits: Sequence[Circuit], *, shots: int, seed: int, progress: Progress
    ) -> list[Execution]:
        return self.run_for(None, circuits, shots=shots, seed=seed, progress=progress)

    def run_for(
        self,
        request: Request | None,
        circuits: Sequence[Circuit],
        *,
        shots: int,
        seed: int,
        progress: Progress,
    ) -> list[Execution]:
        return self.submit(request, circuits, shots=shots, wait=True).executions()

    def submit(
        self, request: Request | None, circuits: Sequence[Circuit], *, shots: int, wait: bool
    ) -> Record:
        compiled = self.compile(circuits)
        record = Record(
            device=self.name,
            instance=self.instance,
            shots=shots,
            decoupling=self.options.decoupling,
            twirling=self.options.twirling,
            request=request,
            readings=[one.reading for one in compiled],
            footprints=[one.footprint for one in compiled],
            jobs=plan_jobs([one.native for one in compiled], shots, twirling=self.options.twirling),
        )
        record.save()
        seconds = least_seconds(sum(job.executions for job in record.jobs))
        announce(
            f"Run {record.id} on {self.name}, instance {self.instance.name} "
            f"({self.instance.plan} plan): {plural(len(circuits), 'circuit')} x "
            f"{plural(shots, 'shot')} in {plural(len(record.jobs), 'job')}, "
            f"at least {seconds:,.1f} s of its time"
        )
        if wait:
            announce(f"It is safe to stop waiting: `qspec resume {record.id}` carries on.")
        return Courier(record, self.account, self._device).follow(wait=wait)
