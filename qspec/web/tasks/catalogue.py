"""What there is to choose from: specs and backends."""

import time
from contextlib import suppress
from functools import lru_cache

from qspec.backends.devices.snapshots import fake_names
from qspec.diagnostics import SpecError
from qspec.minesweeper.spec import PARAMS, Minesweeper
from qspec.progress import Progress
from qspec.spec.model import NonlocalGame
from qspec.web import limits
from qspec.web.replies import Json
from qspec.web.served_specs import BUNDLED, ServedSpecs
from qspec.web.tasks.base import SIMULATORS, Task

_SECONDS_FOR_THE_FOLDER = 5  # the specs that are left are listed by name alone


class Catalogue(Task):
    def perform(self, served: ServedSpecs, progress: Progress) -> Json:
        deadline, specs = time.monotonic() + _SECONDS_FOR_THE_FOLDER, []
        for name in served.names():
            entry = {
                "name": name,
                "label": name.removeprefix(BUNDLED).rpartition(".")[0],
                "bundled": name.startswith(BUNDLED),
            }
            with suppress(SpecError):  # a broken spec is listed, to be opened and mended
                if entry["bundled"]:
                    entry |= _bundled_summary(served, name)
                elif time.monotonic() < deadline:
                    entry |= _summary(served, name)
            specs.append(entry)
        return {
            "specs": specs,
            "backends": {"Simulators": SIMULATORS, "Fake devices": fake_names()},
            "board_limits": {"side": limits.BOARD_SIDE, "entanglement": limits.ENTANGLEMENT},
        }


def _summary(served: ServedSpecs, name: str) -> Json:
    spec = served.load(name)
    players = spec.body.players if isinstance(spec.body, NonlocalGame) else ()
    counts = [player.count.span.text if player.count else "1" for player in players]
    summary: Json = {
        "kind": spec.kind,
        "title": spec.title,
        "description": spec.description,
        "two_players": counts in (["1", "1"], ["2"]),
    }
    if isinstance(spec.body, Minesweeper) and not spec.problems:
        summary["board"] = {name: spec.params[name].default for name in PARAMS if name != "seed"}
        summary["laid_by_hand"] = spec.body.groups is not None
    return summary


_bundled_summary = lru_cache(maxsize=None)(_summary)
