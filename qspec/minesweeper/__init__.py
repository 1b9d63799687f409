"""Quantum Minesweeper, live: games, hints, saves and the solver. Nothing here prints or draws."""

from qspec.compiler.minesweeper.level import Level
from qspec.compiler.minesweeper.moves import IllegalMove, Move, parse_move
from qspec.minesweeper.game import Game
from qspec.minesweeper.hints import Hint, hint
from qspec.minesweeper.levels import open_level
from qspec.minesweeper.solver import Solution, solve
from qspec.minesweeper.view import Turn, View

__all__ = [
    "Game",
    "Hint",
    "IllegalMove",
    "Level",
    "Move",
    "Solution",
    "Turn",
    "View",
    "hint",
    "open_level",
    "parse_move",
    "solve",
]
