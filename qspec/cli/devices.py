"""Runs that end before their shots are in: dry runs, and hardware runs that are left to wait."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

import typer

from qspec.backends.base import Backend, Request
from qspec.backends.registry import is_device, is_hardware
from qspec.cli.terminal import console, plain, print_json, table
from qspec.diagnostics import SpecError, plural
from qspec.ir import Circuit

if TYPE_CHECKING:
    from qspec.backends.ibm.records import Record

FORMAT = 1
_MOST_CIRCUITS_SHOWN = 36


def stop_short(
    backend: Backend,
    request: Request | None,
    circuits: Sequence[Circuit],
    labels: Sequence[str],
    *,
    shots: int,
    dry_run: bool,
    as_json: bool,
) -> NoReturn:
    """Carry out `--dry-run`, or else `--no-wait`, and exit."""
    if not (is_device if dry_run else is_hardware)(backend.name):
        flag, where = ("--dry-run", "a device") if dry_run else ("--no-wait", "IBM hardware")
        raise SpecError(
            f"`{flag}` is for {where}, not `{backend.name}`",
            help="leave it out, or use `--backend ibm`" + " or `fake_brisbane`" * dry_run,
        )
    if dry_run:
        from qspec.backends.devices.base import Device
        from qspec.hardware.dry_run import dry_run as rehearse

        assert isinstance(backend, Device)
        (print_json if as_json else _print_dry_run)(rehearse(backend, circuits, labels, shots))
    else:
        from qspec.backends.ibm.backend import IbmBackend

        assert isinstance(backend, IbmBackend)
        print_pending(backend.submit(request, circuits, shots=shots, wait=False), as_json=as_json)
    raise typer.Exit


def print_pending(record: Record, *, as_json: bool) -> None:
    if as_json:
        print_json(runs_json([record]))
    else:
        print(
            f"Run {record.id} is {record.state}. `qspec resume {record.id}` fetches and judges it."
        )


def print_counts(record: Record, *, as_json: bool) -> None:
    """The shots of a finished run, by register, with nothing judged."""
    circuits: list[dict[str, Any]] = [
        {"registers": reading.widths, "counts": ran.counts.as_text()}
        for reading, ran in zip(record.readings, record.executions(), strict=True)
    ]
    if as_json:
        (run,) = (document := runs_json([record]))["runs"]
        run["results"] = circuits
        print_json(document)
        return
    for number, circuit in enumerate(circuits, start=1):
        tallies = table(f"circuit {number}", ">shots")
        tallies.add_row(plain(" ".join(circuit["registers"]), "dim"))
        for outcome, shots in circuit["counts"].items():
            tallies.add_row(outcome, f"{shots:,}")
        console().print(tallies)


def runs_json(records: Sequence[Record]) -> dict[str, Any]:
    """The object that `schemas/jobs.schema.json` describes."""
    runs = [
        {
            "id": record.id,
            "created": record.created,
            "title": record.request and record.request.title,
            "backend": record.device,
            "instance": record.instance.name,
            "state": record.state,
            "circuits": len(record.readings),
            "shots": record.shots,
            "jobs": [{"id": job.id, "tag": job.tag, "state": job.state} for job in record.jobs],
        }
        for record in records
    ]
    return {"format": FORMAT, "runs": runs}


def _print_dry_run(rehearsal: Mapping[str, Any]) -> None:
    out, circuits = console(), rehearsal["circuits"]
    instance = f", instance {rehearsal['instance']}" if rehearsal["instance"] else ""
    out.print(plain(f"Dry run for {rehearsal['backend']}{instance}: no job was sent", "bold"))
    for layout in dict.fromkeys(tuple(one["layout"].items()) for one in circuits if one["layout"]):
        out.print(plain("layout: " + ", ".join(f"{name} on {qubit}" for name, qubit in layout)))
    costs = table("circuit", ">qubits", ">depth", ">two-qubit gates")
    shown = circuits
    if len(circuits) > _MOST_CIRCUITS_SHOWN:
        shown = sorted(circuits, key=lambda one: -one["depth"])[: _MOST_CIRCUITS_SHOWN // 2]
    for one in shown:
        figures = len(one["qubits"]), one["depth"], one["two_qubit_gates"]
        costs.add_row(plain(one["label"]), *(f"{figure:,}" for figure in figures))
    if len(shown) < len(circuits):
        costs.add_row(plain(f"and {len(circuits) - len(shown):,} more, none deeper", "dim"))
    left = rehearsal["seconds_left"]
    for block in (
        costs,
        f"{plural(len(circuits), 'circuit')} x {plural(rehearsal['shots'], 'shot')}: "
        f"{plural(rehearsal['executions'], 'execution')} in {plural(rehearsal['jobs'], 'job')}, "
        f"at least {rehearsal['least_seconds']:,.1f} s of a device's time"
        + ("" if left is None else f"; the quota has {left:g} s left"),
    ):
        out.print()
        out.print(block)
