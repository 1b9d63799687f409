"""The user's account, as the client finds it. The client's errors end here, without the token."""

from __future__ import annotations

import json
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ibm_cloud_sdk_core import ApiException  # type: ignore[import-untyped]
from qiskit.providers.exceptions import QiskitBackendNotFoundError
from qiskit_ibm_runtime import IBMBackend, IBMInputValueError, QiskitRuntimeService
from qiskit_ibm_runtime.accounts import AccountNotFoundError
from requests import RequestException

from qspec.backends.ibm import advice
from qspec.backends.ibm.advice import Listing
from qspec.backends.ibm.records import Instance
from qspec.diagnostics import BackendError

TOO_MANY_REQUESTS = 429
_FREE = ("free", "trial")
_MOST_QUOTED = 400


class ServiceError(BackendError):
    """A call to the client failed."""

    status: int | None = None  # of the HTTP reply, if there was one
    is_transient = False


class Account:
    def __init__(self, backend: str = "ibm", instance: str | None = None) -> None:
        """Log in. `backend` is what was asked for, for the advice if that fails."""
        try:
            with _quiet():
                self.service = QiskitRuntimeService(instance=instance)
                self._instances = list(self.service.instances())
        except Exception as error:
            raise _login_error(error, backend, instance) from None
        saved = self.service.active_account()
        self._token = saved["token"]
        self._chose_who_pays = bool(saved.get("instance") or saved.get("plans_preference"))

    @contextmanager
    def calling(self, purpose: str) -> Iterator[None]:
        """Around any use of the client, which raises errors of many libraries' kinds."""
        try:
            with _quiet():
                yield
        except BackendError:
            raise
        except Exception as error:
            request = _cause(error, RequestException)
            reply = None if request is None else request.response
            if reply is not None:
                reason = f"it answered {reply.status_code} {reply.reason}: {_explanation(reply)}"
            elif request is not None:
                reason = "the connection failed, or the service kept answering with errors"
            else:
                reason = f"{type(error).__name__}: {getattr(error, 'message', error)}"
            failure = ServiceError(f"could not {purpose} at IBM: {self.quoted(reason)}")
            failure.status = status = None if reply is None else reply.status_code
            failure.is_transient = request is not None and (
                status is None or status == TOO_MANY_REQUESTS or status >= 500
            )
            raise failure from None

    def quoted(self, text: str) -> str:
        """The service's words, fit to print and to store."""
        return " ".join(text.replace(self._token, "[API key]").split())[:_MOST_QUOTED]

    def device(self, name: str) -> tuple[IBMBackend, Instance]:
        """The device, and the instance that its jobs are charged to."""
        with self.calling(f"look up `{name}`"):
            try:
                device = self.service.backend(name)
            except QiskitBackendNotFoundError:
                raise advice.unlisted(name, self.devices()) from None
            crn = self.service.active_instance()
            device.target  # noqa: B018 (fetches the calibration while errors are still caught)
        facts = next(known for known in self._instances if known["crn"] == crn)
        instance = Instance(facts["name"], crn, facts["plan"])
        if (free := self._free_instances()) and crn not in free:
            raise BackendError(
                f"only the paid instance `{instance.name}` has `{name}`, and you did not choose it",
                help=f"to pay for this run, add `--instance '{instance.name}'`; "
                "`--backend ibm` takes a free device",
            )
        return device, instance

    def devices(self) -> list[Listing]:
        """Least busy first. Paid instances count only if chosen, or if there is no free one."""
        with self.calling("list the devices"):
            crns: list[Any] = self._free_instances() or [None]
            found = {d.name: d for crn in crns for d in self.service.backends(instance=crn)}
            listings = [self.listing(device) for device in found.values()]
        return sorted(listings, key=lambda one: (one.status != "active", one.waiting, one.name))

    def listing(self, device: IBMBackend) -> Listing:
        with self.calling(f"ask after `{device.name}`"):
            status = device.status()
        state = status.status_msg if status.operational else "offline"
        return Listing(device.name, device.configuration().n_qubits, status.pending_jobs, state)

    def seconds_left(self) -> float | None:
        """Of the quota of the instance last used, or `None` if it has no limit."""
        with self.calling("read the quota"):
            usage = self.service.usage()
        return 0 if usage.get("usage_limit_reached") else usage.get("usage_remaining_seconds")

    def _free_instances(self) -> list[str]:
        free = [known["crn"] for known in self._instances if known["pricing_type"] in _FREE]
        return [] if self._chose_who_pays else free


def _login_error(error: Exception, backend: str, instance: str | None) -> BackendError:
    """In our own words: the client's may quote what was saved, which may be the key."""
    refusal = _cause(error, ApiException)
    if isinstance(error, AccountNotFoundError):
        return advice.no_account(backend)
    if refusal is not None and refusal.status_code in (400, 401, 403):
        return advice.bad_key(backend)
    if refusal is not None or _cause(error, RequestException) is not None:
        return BackendError(
            "could not reach IBM to log in", help="check the network and any proxy, and try again"
        )
    if isinstance(error, IBMInputValueError):
        which = f"the instance `{instance}`" if instance else "the instance that is set for it"
        return BackendError(
            f"this IBM Quantum account has no access to {which}",
            help="https://quantum.cloud.ibm.com/instances lists yours: pass one to `--instance`",
        )
    if isinstance(error, json.JSONDecodeError):
        return advice.bad_account(f"line {error.lineno} of ~/.qiskit/qiskit-ibm.json is not JSON")
    return advice.bad_account(f"a setting or the key is malformed ({type(error).__name__})")


def _cause(error: BaseException | None, kind: type[Exception]) -> Any:
    """The client hides causes with `from None`, which leaves them as context."""
    while error is not None and not isinstance(error, kind):
        error = error.__cause__ or error.__context__
    return error


def _explanation(reply: Any) -> str:
    try:
        return "; ".join(error["message"] for error in reply.json()["errors"])
    except (ValueError, KeyError, TypeError):
        return str(reply.text)


@contextmanager
def _quiet() -> Iterator[None]:
    """What the client warns of, such as a spent quota, qspec checks and words itself."""
    logger = logging.getLogger("qiskit_ibm_runtime")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logger.setLevel(level)
