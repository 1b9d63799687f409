"""How well a game can be played, and strategies that show it."""
