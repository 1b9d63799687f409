"""Lays out a level. The result holds the hidden board, so it must not leave the server."""

from qspec.compiler.constants import bind_params
from qspec.diagnostics import LimitError, Problems
from qspec.minesweeper import Game, open_level, saves
from qspec.progress import Progress
from qspec.web import limits
from qspec.web.replies import Json
from qspec.web.served_specs import ServedSpecs
from qspec.web.tasks.base import SpecTask

_CEILINGS = {
    "rows": limits.BOARD_SIDE,
    "cols": limits.BOARD_SIDE,
    "entanglement": limits.ENTANGLEMENT,
}


class Deal(SpecTask):
    params: dict[str, int | str] = {}  # noqa: RUF012 (pydantic copies defaults)

    def perform(self, served: ServedSpecs, progress: Progress) -> Json:
        spec = self.load(served)
        values = bind_params(spec, self.params, Problems())  # `open_level` reports the problems
        for name, most in _CEILINGS.items():
            if isinstance(value := values.get(name), int) and value > most:
                raise LimitError(
                    f"in the studio `{name}` can be at most {most}, not {value:,}",
                    help="`qspec play` takes larger levels",
                )
        return {
            "game": saves.to_json(Game(open_level(spec, params=self.params))),
            "origin": {"name": self.name, "params": self.params, "edited": self.text is not None},
        }
