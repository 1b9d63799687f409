"""What circuits do: their matrices, Clifford forms, paths and elementary gates."""
