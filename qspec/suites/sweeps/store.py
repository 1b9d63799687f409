"""A sweep on disk, as JSON Lines: what it is, and then each point as it finishes."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from platformdirs import user_state_path

import qspec
from qspec.diagnostics import SpecError, listing
from qspec.files import read_text, refuse_newer_format, write_file
from qspec.suites.sweeps.definition import Point, Reading, Sweep

FORMAT = 1

_ELSEWHERE = "`--save` to another file, or delete this one to start again"


class Store:
    """The points of one sweep. A point is kept once, however often it is added."""

    def __init__(self, path: Path, sweep: Sweep, *, adopt_seed: bool) -> None:
        self.path = path
        self.sweep = sweep
        self.points: dict[int, Point] = {}
        lines = self._lines()
        if lines:
            self._resume(lines, adopt_seed)
        else:
            lines = [json.dumps(_header(sweep))]
        write_file(path, "".join(f"{line}\n" for line in lines).encode())

    @property
    def missing(self) -> list[int]:
        return [index for index in range(len(self.sweep.axis.values)) if index not in self.points]

    def add(self, point: Point) -> None:
        if point.index in self.points:
            return
        try:
            with self.path.open("ab") as file:
                file.write(json.dumps(asdict(point)).encode() + b"\n")
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise SpecError(f"cannot write `{self.path}`: {error.strerror}") from None
        self.points[point.index] = point

    def _lines(self) -> list[str]:
        text = read_text(self.path).text if os.path.exists(self.path) else ""
        lines = text.splitlines()
        if len(lines) > 1 and not text.endswith("\n") and _parsed(lines[-1]) is None:
            lines.pop()  # a crash cut it short, so that point was never finished
        return [line for line in lines if line.strip()]

    def _resume(self, lines: list[str], adopt_seed: bool) -> None:
        stored = _parsed(lines[0])
        refuse_newer_format(stored, FORMAT, f"`{self.path}`")
        if not isinstance(stored, dict) or stored.get("kind") != "sweep":
            raise SpecError(f"`{self.path}` exists, and is not a sweep", help=_ELSEWHERE)
        if adopt_seed and isinstance(stored.get("seed"), int):
            self.sweep = replace(self.sweep, seed=stored["seed"])
        wanted = _identity(self.sweep) | {"seed": self.sweep.seed}
        if changed := [key for key in wanted if stored.get(key) != wanted[key]]:
            raise SpecError(
                f"`{self.path}` holds a sweep that differs in {listing(changed)}", help=_ELSEWHERE
            )
        for number, line in enumerate(lines[1:], start=2):
            if not (point := self._point(_parsed(line))):
                raise SpecError(
                    f"line {number} of `{self.path}` is damaged",
                    help="delete that line, and its point will be run again",
                )
            self.points.setdefault(point.index, point)

    def _point(self, fields: Any) -> Point | None:
        try:
            readings = tuple(Reading(**reading) for reading in fields["readings"])
            point = Point(**fields | {"readings": readings})
        except (KeyError, TypeError):
            return None
        numbers = [point.classical_value, *(n for r in readings for n in asdict(r).values())]
        is_sound = (
            point.index in range(len(self.sweep.axis.values))
            and len(readings) == len(self.sweep.figures)
            and isinstance(point.shots, int | None)
            and all(n is None or (isinstance(n, int | float) and abs(n) < 1e308) for n in numbers)
        )
        return point if is_sound else None


@contextmanager
def open_store(sweep: Sweep, path: Path | None, *, adopt_seed: bool) -> Iterator[Store]:
    """The store at `path`. With no path, one in the user's folder that is deleted once full."""
    name = _digest([_identity(sweep), None if adopt_seed else sweep.seed])
    chosen = path or user_state_path("qspec") / "sweeps" / f"{name}.jsonl"
    if os.path.exists(chosen) and not os.path.isfile(chosen):
        raise SpecError(f"cannot keep a sweep in `{chosen}`", help="name a file")
    with _locked(chosen):
        store = Store(chosen, sweep, adopt_seed=adopt_seed)
        try:
            yield store
        finally:
            if not store.points or (path is None and not store.missing):
                chosen.unlink(missing_ok=True)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    lock = FileLock(path.with_name(f".{path.name}.lock"), blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise SpecError(
            f"another process is running the sweep in `{path}`", help="wait for it, or stop it"
        ) from None
    except OSError as error:
        raise SpecError(f"cannot write `{path}`: {error.strerror}") from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows keeps an open file, and filelock removes it there
            os.unlink(lock.lock_file)
        lock.release()


def _identity(sweep: Sweep) -> dict[str, Any]:
    """What must be the same for stored points to count. Where the spec's files lie need not be."""
    axis = sweep.axis
    return {
        "spec": [source.text for source in sweep.sources],
        "vary": {"name": axis.name, "is_noise": axis.is_noise, "values": list(axis.values)},
        "figures": list(sweep.figures),
        "case": sweep.case,
        "set": dict(sorted(sweep.settings.items())),
        "backend": sweep.backend,
        "noise": sweep.noise and sweep.noise._asdict(),
        "shots": sweep.shots,
        "alpha": sweep.alpha,
    }


def _header(sweep: Sweep) -> dict[str, Any]:
    about = {"format": FORMAT, "kind": "sweep", "qspec": qspec.__version__, "seed": sweep.seed}
    return about | _identity(sweep)


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:24]


def _parsed(line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None
