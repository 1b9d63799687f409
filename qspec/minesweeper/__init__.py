"""Quantum Minesweeper: its rules, its kind of spec, live games, hints, saves and the solver."""

from qspec.minesweeper.game import Game
from qspec.minesweeper.hints import Hint, hint
from qspec.minesweeper.level import Level
from qspec.minesweeper.moves import IllegalMove, Move, parse_move
from qspec.minesweeper.opening import open_level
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
