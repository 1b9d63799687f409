"""Minesweeper in a terminal."""
