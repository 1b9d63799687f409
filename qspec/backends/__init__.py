"""Circuits to shots, and to programs for other tools. Knows nothing of games or claims."""
