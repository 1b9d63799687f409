"""Scores shots, bounds what they show, and gives each claim its verdict."""
