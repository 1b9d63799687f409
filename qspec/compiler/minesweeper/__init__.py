"""Minesweeper's rules, which the live game shares, and its compiler."""
