"""The minesweeper games in progress, and what the page may know of each."""

import json
import secrets
from collections import OrderedDict
from dataclasses import dataclass

from qspec.diagnostics import SpecError
from qspec.minesweeper import Game, IllegalMove, Turn
from qspec.minesweeper.cases import case_text
from qspec.web import limits
from qspec.web.replies import Json
from qspec.web.served_specs import BUNDLED

_TURNS_SHOWN = 12


@dataclass(frozen=True)
class HostedGame:
    game: Game
    origin: Json  # the spec's `name`, its `params`, and whether it was `edited`

    @property
    def is_open(self) -> bool:
        """Whether there is no secret left to keep."""
        return self.game.status != "playing" or self.game.level.goal == "sandbox"

    def play(self, move: str) -> None:
        if len(self.game.turns) >= limits.GAME_MOVES:
            raise IllegalMove(f"a game in the studio has at most {limits.GAME_MOVES:,} moves")
        self.game.play(move)

    def heading(self) -> Json:
        level = self.game.level
        return {"title": level.title, "description": level.description, **self.origin}

    def position(self) -> Json:
        """Built from the player's view alone, until no secret is left."""
        game, view = self.game, self.game.view()
        position = view.to_json() | {"recent": list(map(_turn, view.turns[-_TURNS_SHOWN:]))}
        if self.is_open:
            position["exposed"] = game.expose().to_json()
        if view.status != "playing":
            position["opening"] = Game(game.level).view().to_json() | {
                "exposed": game.expose(opening=True).to_json()
            }
        return position

    def case(self) -> str:
        """A spec that extends the level by one case. Its seed would give the board away."""
        if not self.is_open:
            raise IllegalMove("the moves can be downloaded once the game is over")
        case = case_text(self.game.level, self.game.standing_moves(), "played in the studio")
        name = self.origin["name"]
        if self.origin["edited"]:
            return f"# Add this to the level as you edited it.\n{case}"
        parent = (
            name.removeprefix(BUNDLED).removesuffix(".yaml") if name.startswith(BUNDLED) else name
        )
        return f"qspec: 1\nextends: {json.dumps(parent, ensure_ascii=False)}\n{case}"


class HostedGames:
    """Past the limit, the game that was left alone longest is forgotten."""

    def __init__(self) -> None:
        self._by_key: OrderedDict[str, HostedGame] = OrderedDict()

    def add(self, hosted: HostedGame) -> str:
        key = secrets.token_urlsafe(12)
        self._by_key[key] = hosted
        if len(self._by_key) > limits.GAMES:
            self._by_key.popitem(last=False)
        return key

    def __getitem__(self, key: str) -> HostedGame:
        if key not in self._by_key:
            raise SpecError(
                "this game is no longer kept",
                help=f"the studio keeps its latest {limits.GAMES} games, until it stops",
            )
        self._by_key.move_to_end(key)
        return self._by_key[key]


def _turn(turn: Turn) -> Json:
    return {
        "action": turn.move.action,
        "cells": turn.move.cells,
        "outcome": turn.outcome,
        "change": turn.change,
        "meter_change": turn.meter_change,
        "undone": turn.undone and str(turn.undone),
    }
