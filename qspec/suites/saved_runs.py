"""Reads what a comparison needs from a run that `qspec run` saved, or printed as JSON."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qspec.backends.counts import Counts
from qspec.diagnostics import Span, SpecError
from qspec.files import read_text, refuse_newer_format
from qspec.judge.report import FORMAT

MOST_BYTES = 500_000_000

_REMEDY = "make one with `qspec run SPEC --save FILE`"


@dataclass(frozen=True)
class SavedCircuit:
    registers: Mapping[str, int]
    counts: Counts
    win_rate: float | None


@dataclass(frozen=True)
class SavedRun:
    name: str
    title: str
    backend: str
    params: Mapping[str | None, Mapping[str, str]]  # by case
    circuits: Mapping[tuple[str | None, str], SavedCircuit]  # by case and label
    drawn: Mapping[str | None, tuple[float, int]]  # by case: a sampled game's win rate and draws


def read_run(path: Path) -> SavedRun:
    document = _document(path)
    refuse_newer_format(document, FORMAT, f"`{path}`")
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise SpecError(f"`{path}` is not a saved run", help=_REMEDY)
    try:
        return _run(str(path), document)
    except KeyError as error:
        fault = f"it lacks `{error.args[0]}`"
    except (TypeError, ValueError, AttributeError, OverflowError) as error:
        fault = str(error)
    raise SpecError(f"the saved run `{path}` is damaged: {fault}", help=_REMEDY)


def _document(path: Path) -> Any:
    source = read_text(path, MOST_BYTES)
    try:
        return json.loads(source.text)
    except json.JSONDecodeError as error:
        place = Span(source, error.pos, error.pos + 1)
        raise SpecError(f"this is not a saved run: {error.msg}", place, _REMEDY) from None
    except (RecursionError, ValueError):
        raise SpecError(f"`{path}` is not a saved run", help=_REMEDY) from None


def _run(name: str, document: Any) -> SavedRun:
    rates = {
        (case["case"], question["label"]): float(question["rate"])
        for case in document["cases"]
        for question in (case["game"] or {}).get("questions", ())
    }
    drawn = {
        case["case"]: (float(case["game"]["overall"]["rate"]), int(case["draws"]))
        for case in document["cases"]
        if case["draws"]
    }
    if not all(0 <= rate <= 1 for rate in [*rates.values(), *(rate for rate, _ in drawn.values())]):
        raise ValueError("a win rate is not between 0 and 1")
    if not all(0 < draws < 2**53 for _, draws in drawn.values()):
        raise ValueError("a number of draws is out of range")
    circuits: dict[tuple[str | None, str], SavedCircuit] = {}
    for entry in document["circuits"]:
        key, counts = (entry["case"], str(entry["label"])), _counts(entry)
        rate = rates.get(key)
        if key in circuits and counts.shots:  # a question that was drawn again
            counts, rate = counts + circuits[key].counts, None
        circuits[key] = SavedCircuit(dict(entry["registers"]), counts, rate)
    return SavedRun(
        name=name,
        title=str(document["title"]),
        backend=str(document["backend"]),
        params={case["case"]: dict(case["params"]) for case in document["cases"]},
        circuits=circuits,
        drawn=drawn,
    )


def _counts(entry: Any) -> Counts:
    tallies, shots, widths = entry["counts"], entry["shots"], entry["registers"].values()
    where = f"the circuit `{entry['label']}`"
    if not all(isinstance(width, int) and width >= 0 for width in widths):
        raise ValueError(f"a register of {where} has no width")
    width = sum(widths)
    if any(len(outcome) != width or outcome.strip("01") for outcome in tallies):
        raise ValueError(f"an outcome of {where} is not {width} bits")
    kind = float if shots is None else int
    tallies = {outcome: kind(tally) for outcome, tally in tallies.items()}
    total = sum(tallies.values())
    if not (abs(total - (shots or 1)) < 1e-6 and min(tallies.values()) >= 0 and total < 2**53):
        raise ValueError(f"the counts of {where} do not add up")
    return Counts.from_text(tallies)
