"""A figure against a param or a strength of noise."""
