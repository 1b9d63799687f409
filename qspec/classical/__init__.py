"""The best that players can do without entanglement."""
