"""Takes up a recorded run in a new process."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from qspec.backends.devices.reading import Reading
from qspec.backends.ibm.records import Record
from qspec.compiler.stored_plans import load_plans
from qspec.diagnostics import SpecError
from qspec.ir import Circuit
from qspec.judge.case import bind_claims
from qspec.judge.report import Report
from qspec.runner import judge_cases, merge_notes, warnings_of


def fetch(record: Record, *, wait: bool = True, retry: bool = False) -> Record:
    """The record, brought up to date. One that is done needs neither account nor network."""
    if record.state == "done":
        return record
    from qspec.backends.ibm.courier import Courier

    return Courier.for_record(record).follow(wait=wait, retry=retry)


def judge(record: Record) -> Report:
    """The report of a finished `run`, by the spec as it then stood."""
    if record.request is None or record.request.kind != "run":
        raise SpecError(
            f"run {record.id} was not started by `run`", help="`qspec resume` shows its results"
        )
    details = record.request.details
    with reading(record):
        seed, alpha = int(details["seed"]), float(details["alpha"])
        plans = load_plans(details, seed)
    circuits = [trial.circuit for plan in plans for trial in plan.trials]
    if len(circuits) != len(record.readings):
        raise _mismatch(record)
    readings = [_in_order(record, *pair) for pair in zip(record.readings, circuits, strict=True)]
    claims = [bind_claims(plan, plan.claims(noise=True), sampled=True) for plan in plans]
    executions = replace(record, readings=readings).executions()
    cases = judge_cases(plans, claims, executions, alpha)
    spec = plans[0].spec
    remarks = merge_notes(plans, True), warnings_of(plans, claims)
    return Report(
        spec.title, record.device, record.shots, seed, alpha, cases, None, spec.sources, *remarks
    )


@contextmanager
def reading(record: Record) -> Iterator[None]:
    """Around the use of a request's details, whose shape only their own command knows."""
    try:
        yield
    except (LookupError, TypeError, ValueError):
        raise _mismatch(record) from None


def _in_order(record: Record, stored: Reading, circuit: Circuit) -> Reading:
    """Only the names and widths of registers need agree with what this release compiles."""
    widths = Reading.of(circuit).widths
    if widths != stored.widths:
        raise _mismatch(record)
    return Reading({name: stored.registers[name] for name in widths})


def _mismatch(record: Record) -> SpecError:
    return SpecError(
        f"the spec in the record of run {record.id} does not give the circuits that were run",
        help=f"it is damaged, or needs qspec {record.written_by}; "
        f"`qspec resume {record.id} --counts` still shows the shots",
    )
