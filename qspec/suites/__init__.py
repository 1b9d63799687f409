"""Many runs at once: specs as tests, their mutations, sweeps, and two runs compared."""
