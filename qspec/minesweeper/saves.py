"""Saved games: the opening board, the moves and their outcomes. They need no spec to resume."""

import json
import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from qspec.compiler.minesweeper.groups import SAFE, Group, halves
from qspec.compiler.minesweeper.level import Level
from qspec.compiler.minesweeper.moves import MEASURE, Cell, IllegalMove, parse_move
from qspec.diagnostics import SpecError
from qspec.files import read_text, refuse_newer_format, write_file
from qspec.minesweeper.game import Game
from qspec.minesweeper.view import UNDO
from qspec.outputs import guard_outputs
from qspec.spec.library import SCHEMAS

FORMAT = 1
KIND = "minesweeper game"
MOST_BYTES = 200_000_000

_PLAIN_FIELDS = (
    "title",
    "description",
    "rows",
    "cols",
    "entanglement",
    "goal",
    "moves",
    "budget",
    "counter",
)


class _Damaged(Exception):
    pass


def to_json(game: Game) -> dict[str, Any]:
    """The whole game, hidden state included."""
    level = game.level
    return {
        "format": FORMAT,
        "kind": KIND,
        "level": {
            **{name: getattr(level, name) for name in _PLAIN_FIELDS},
            "seed": level.seed,
            "settings": dict(level.settings),
            "groups": [
                {"cells": list(map(list, group.cells)), "stabilizers": list(group.stabilizers)}
                for group in level.groups
            ],
            "opened": list(map(list, level.opened)),
        },
        "seed": game.seed,
        "turns": [
            {"move": str(turn.move)} | ({} if turn.outcome is None else {"outcome": turn.outcome})
            for turn in game.turns
        ],
    }


def from_json(saved: Any, *, engine: str = "stim", name: str = "this") -> Game:
    """Replay a saved game, with the outcomes that it had."""
    if not _is_marked(saved):
        raise SpecError(f"{name} is not a saved game", help="`qspec play --save FILE` writes one")
    refuse_newer_format(saved, FORMAT, name)
    try:
        if fault := best_match(_validator().iter_errors(saved)):
            raise _Damaged(f"at {fault.json_path}, {fault.message[:200]}")
        game = Game(_level(saved["level"]), engine=engine, seed=int(saved["seed"]))
        for number, turn in enumerate(saved["turns"], start=1):
            _replay(game, number, turn)
    except _Damaged as damage:
        raise SpecError(f"{name} is damaged: {damage}", help="use another copy of it") from None
    return game


def save(game: Game, path: Path) -> None:
    """Replaces an earlier save, but no other file."""
    if os.path.isfile(path) and os.path.getsize(path) and not is_saved_game(path):
        raise SpecError(
            f"`{path}` is not a saved game, so it is left as it is", help="name another"
        )
    guard_outputs(path)
    write_file(path, json.dumps(to_json(game)).encode() + b"\n")


def resume(path: Path, *, engine: str = "stim") -> Game:
    return from_json(_read(path), engine=engine, name=f"`{path}`")


def is_saved_game(path: Path) -> bool:
    with suppress(SpecError):
        return os.path.isfile(path) and _is_marked(_read(path))
    return False


def _is_marked(saved: Any) -> bool:
    return isinstance(saved, dict) and saved.get("kind") == KIND


def _read(path: Path) -> Any:
    try:
        return json.loads(read_text(path, MOST_BYTES).text)
    except (ValueError, RecursionError) as error:
        raise SpecError(
            f"`{path}` is damaged, or is not a saved game: {error}",
            help="`qspec play --save FILE` writes one",
        ) from None


@cache
def _validator() -> Draft202012Validator:
    return Draft202012Validator(json.loads((SCHEMAS / "saved_game.schema.json").read_bytes()))


def _level(saved: dict[str, Any]) -> Level:
    rows, cols = int(saved["rows"]), int(saved["cols"])

    def cells(pairs: list[list[int]]) -> tuple[Cell, ...]:
        if any(row > rows or col > cols for row, col in pairs):
            raise _Damaged("a cell is off the board")
        return tuple((int(row), int(col)) for row, col in pairs)

    groups = tuple(_group(cells(group["cells"]), group["stabilizers"]) for group in saved["groups"])
    states = {c: s for group in groups for c, s in zip(group.cells, group.states, strict=True)}
    opened = tuple(dict.fromkeys(cells(saved["opened"])))
    if len(states) < sum(len(group.cells) for group in groups):
        raise _Damaged("a cell is in two groups")
    if any(halves(states.get(cell, "+Z")) != SAFE for cell in opened):
        raise _Damaged("a mine starts revealed")
    if not saved["entanglement"] and set(states.values()) - {"-Z"}:
        raise _Damaged("a classical level has a quantum mine")
    plain: dict[str, Any] = {name: saved[name] for name in (*_PLAIN_FIELDS, "seed")}
    plain |= {"rows": rows, "cols": cols}
    return Level(**plain, settings=tuple(saved["settings"].items()), groups=groups, opened=opened)


def _group(cells: tuple[Cell, ...], stabilizers: list[str]) -> Group:
    if len(stabilizers) == len(cells) and {len(s) - 1 for s in stabilizers} == {len(cells)}:
        try:
            return Group.of(cells, stabilizers)
        except ValueError:
            pass
    raise _Damaged(f"the stabilizers of the group at {list(cells[0])} describe no state")


def _replay(game: Game, number: int, turn: dict[str, Any]) -> None:
    try:
        if turn["move"] == str(UNDO):
            game.undo()
        elif (parse_move(turn["move"]).action == MEASURE) != ("outcome" in turn):
            raise IllegalMove("every measurement has an outcome, and nothing else does")
        else:
            game.replay(turn["move"], int(turn.get("outcome", 0)))
    except IllegalMove as illegal:
        raise _Damaged(f"at move {number}, {illegal.reason}") from None
